"""Subagent runs, skill loads, and calls that missed or failed."""

from hotstove.model.events import SlashCommand, TaskEnd
from hotstove.model.stretch import Stretch
from hotstove.store import Store

_AMISS = ("failed", "timeout", "invalid", "unknown-tool")
_WATCHING = "SELECT 1 FROM tool_misses WHERE session = ? AND agent = ? AND watch > 0"


def record(store: Store, stretch: Stretch, now: float) -> None:
    calls = stretch.calls
    kinds = {call.kind for call in calls} | {type(event) for event in stretch.events}
    if stretch.agent or "agent" in kinds or TaskEnd in kinds:
        from hotstove.outcomes.observe import observe

        observe(store, stretch)
    if "skill" in kinds or SlashCommand in kinds:
        from hotstove.outcomes import skills

        skills.observe(store, stretch.events)
    amiss = any(call.status in _AMISS for call in calls)
    if amiss or (calls and store.history.value(_WATCHING, stretch.session, stretch.agent)):
        from hotstove.outcomes import misses

        misses.observe(store, stretch)
