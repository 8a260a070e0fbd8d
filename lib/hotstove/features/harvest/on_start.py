"""Telling the person that harvested lessons have reached AGENTS.md."""

from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store
from hotstove.features.harvest import reminder

ORDER = 10  # A short notice, which the observations must not crowd out.


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply | None:
    line = "" if event.agent else reminder.take(store, room)
    return HookReply(message=line) if line else None
