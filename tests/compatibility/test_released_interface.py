"""Every released command, flag, JSON key, route, MCP tool and setting is still there. More may be added."""

import json

from tests.compatibility.record import RELEASED, interface, outputs


def test_nothing_that_was_released_is_missing(project):
    now, faults = interface(outputs(project)), {}
    for use, (exit_code, keys) in json.loads(RELEASED.read_text()).items():
        if use not in now:
            faults[use] = "is gone"
        elif missing := set(keys.split()) - now[use]["keys"]:
            faults[use] = f"lacks {sorted(missing)}"
        elif now[use]["exit"] != exit_code:
            faults[use] = f"ends with {now[use]['exit']}, not {exit_code}"
    assert faults == {}
