"""Telling the person which tools their agents keep calling although they do not exist."""

from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store
from hotstove.features.outcomes.misses import notice


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply | None:
    if event.agent or event.source == "compact":
        return None
    line = notice(store, now)
    return HookReply(message=f"hotstove: {line}") if line else None
