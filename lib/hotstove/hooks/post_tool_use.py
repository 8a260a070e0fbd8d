"""Lessons that a tool call, or its failure, calls for; and edits, while a session is watched."""

from hotstove.model.moment import POST_TOOL, Answer, Moment
from hotstove.recall.delivery import as_context, deliver
from hotstove.recall.index import load_index
from hotstove.store import Store


def handle(store: Store, moment: Moment, now: float) -> Answer | None:
    if moment.event != POST_TOOL:
        return None
    index = load_index(store)
    if index.watched and index.settings["learn.enabled"]:
        from hotstove.base.faults import Isolated
        from hotstove.watch.recording import record

        with Isolated("watch"):
            record(store, moment, index.settings, now)
    elif not index.families(POST_TOOL):
        from hotstove.hooks import idle

        idle.mark(store, moment.client, now)
    return Answer(as_context(deliver(store, index, moment, now)))
