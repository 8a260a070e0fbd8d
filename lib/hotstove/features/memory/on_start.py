"""The observations that open a session."""

from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store
from hotstove.features.memory import excerpts, observations, shown
from hotstove.features.memory.settings import ReflectSettings

ORDER = 90  # Last, so that the room which it leaves for the first prompt is really free.


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply:
    """A subagent has a task of its own, and gets no observations."""
    topics = observations.previous_summary(store, event.session)
    most = store.config[ReflectSettings].max_observations
    if event.agent or not most or not observations.worth_showing(store, 1):
        return HookReply(topics=topics)
    context, quoted = excerpts.block(excerpts.for_opening(store, event.session, now), most, room)
    is_new = event.source not in ("resume", "fork", "compact")
    if event.session and (is_new or quoted):
        shown.note(store, event.session, quoted, (most - len(quoted)) * is_new, room - len(context))
    return HookReply(context, topics=topics)
