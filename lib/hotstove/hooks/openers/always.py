"""Remembered facts. They are promised to every session, so this file's name puts them first."""

from hotstove.model.moment import Answer, Moment
from hotstove.store import DECISIONS, Store


def opening(store: Store, moment: Moment, now: float, room: int) -> Answer | None:
    if b'"remember"' not in (store.folder.read(DECISIONS) or b""):
        return None
    from hotstove.curation.remember import block

    return Answer(block(store, room))
