"""A rule holds from the end of the turn in which it was typed, and the user is told so."""

from hotstove.core.hook_event import STOP, HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.corrections import pending

ORDER = 90  # Last, so that little can come between taking the message and printing it.
_MESSAGE_CHARS = 4000


def on_stop(store: Store, event: HookEvent, now: float) -> str:
    if pending.read(store).keys:
        from hotstove.features.corrections.applying import apply_pending

        apply_pending(store, now)
    return pending.take_message(store, event, _MESSAGE_CHARS) if event.name == STOP else ""
