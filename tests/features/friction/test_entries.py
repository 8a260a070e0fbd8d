import json

import pytest

from hotstove.features.friction.entries import canonical


@pytest.mark.parametrize(
    "category, body, id",
    [
        ("conflict_event", {"file": "src/lib.rs", "agents": ["feat-a", "feat-b"]}, "351c85e586ece5f0"),
        ("tooling_friction", {"occurrences": 3, "friction": "git commit re-prompts"}, "715f835228fc0891"),
    ],
)
def test_ids_match_git_paws(cli, publish, category, body, id):
    publish("learning", "a", category=category, title="Any", body=body, timestamp="2026-01-01T14:59:00+01:00")
    assert json.loads(cli("friction", "--json").stdout)["payload"] == {
        "id": id,
        "agent_id": "a",
        "category": category,
        "title": "Any",
        "body": body,
        "timestamp": "2026-01-01T13:59:00Z",
    }


def test_keys_sort_by_code_point_and_other_scripts_stay():
    body = {"é": "日本\n", "b": [True, None], "Z": {"y": 2**64 - 1, "x": -(2**63)}}
    assert canonical(body) == '{Z:{x:-9223372036854775808,y:18446744073709551615},b:[true,null],é:"日本\\n"}'
