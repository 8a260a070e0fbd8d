"""What earlier sessions came to. A subagent has a task of its own, and is spared it."""

from hotstove.memory.opening import block
from hotstove.model.moment import Answer, Moment
from hotstove.store import Store


def opening(store: Store, moment: Moment, now: float, room: int) -> Answer | None:
    return None if moment.agent else Answer(block(store, moment.session, store.project.branch, now, room))
