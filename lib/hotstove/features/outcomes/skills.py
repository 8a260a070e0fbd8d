"""Which skills each session loaded."""

from hotstove.base import paths
from hotstove.base.text import one_line
from hotstove.core.events import AnyEvent, Call, SlashCommand
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import tables
from hotstove.features.outcomes.runs import NAME_CHARS

SWITCH = "HOTSTOVE_SKILL_TELEMETRY"
# The client's own commands, which a transcript writes as it does a skill's.
_BUILT_IN = (
    "add-dir agents btw bug clear color compact config context copy cost diff doctor effort exit export fast "
    "feedback fork help hooks ide init install-github-app keybindings login logout mcp memory model "
    "output-style permissions plan plugin plugins quit release-notes reload-plugins rename resume rewind "
    "sandbox skills stats status statusline tasks terminal-setup theme todos upgrade usage vim"
)


def observe(store: Store, events: list[AnyEvent]) -> None:
    loads = [(event.session, name, event.time) for event in events if (name := _skill(event))]
    if loads and not paths.switched_off(SWITCH):
        tables.add_skill_loads(store, loads)


def _skill(event: AnyEvent) -> str:
    if (isinstance(event, Call) and event.kind == "skill" and event.status == "ok") or (
        isinstance(event, SlashCommand) and event.name not in _BUILT_IN.split()
    ):
        return one_line(event.name).lstrip("/")[:NAME_CHARS]
    return ""
