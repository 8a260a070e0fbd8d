"""Telling the person which tools their agents keep calling in vain."""

from hotstove.model.moment import Answer, Moment
from hotstove.store import Store

_ANY = "SELECT 1 FROM tool_misses WHERE intended = ''"


def opening(store: Store, moment: Moment, now: float, room: int) -> Answer | None:
    if moment.agent or moment.source == "compact" or not store.history.value(_ANY):
        return None
    from hotstove.outcomes.misses import notice

    line = notice(store, now)
    return Answer(message=f"hotstove: {line}") if line else None
