"""Repeating the weekly notice of a proposal once: a client that is closing may not show it."""

from hotstove.model.moment import Answer, Moment
from hotstove.store import Store


def opening(store: Store, moment: Moment, now: float, room: int) -> Answer | None:
    line = store.history.get("optimize-notice", str)
    if moment.agent or not line or len(line) > room:
        return None
    store.history.put("optimize-notice", "")
    return Answer(message=line)
