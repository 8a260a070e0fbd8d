"""What the last Stop could not do or say."""

from hotstove.core.hook_event import HookEvent, HookReply
from hotstove.core.storage.store import Store
from hotstove.features.corrections import pending

ORDER = 10


def on_start(store: Store, event: HookEvent, now: float, room: int) -> HookReply | None:
    if not event.session:
        return None
    if pending.read(store).keys:
        from hotstove.features.corrections.applying import apply_pending

        apply_pending(store, now)
    return HookReply(message=pending.take_message(store, event, room))
