"""Repeating the weekly notice of a proposal once: a client that is closing may not show it."""

from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply | None:
    line = store.history.get("optimize-notice", str)
    if event.agent or not line or len(line) > room:
        return None
    store.history.put("optimize-notice", "")
    return HookReply(message=line)
