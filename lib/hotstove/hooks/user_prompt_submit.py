"""Lessons that a prompt calls for."""

from hotstove.model.moment import PROMPT_SUBMIT, Answer, Moment
from hotstove.recall.delivery import as_context, deliver
from hotstove.recall.index import load_index
from hotstove.store import Store


def handle(store: Store, moment: Moment, now: float) -> Answer | None:
    if moment.event != PROMPT_SUBMIT or not moment.human:
        return None
    return Answer(as_context(deliver(store, load_index(store), moment, now)))
