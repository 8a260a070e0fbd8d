"""Telling the person that the team's lessons file has changed."""

from hotstove.model.moment import Answer, Moment
from hotstove.sharing.receipts import notice
from hotstove.store import Store


def opening(store: Store, moment: Moment, now: float, room: int) -> Answer | None:
    line = "" if moment.agent else notice(store, room)
    return Answer(message=line) if line else None
