"""The turn's evidence verdict."""

from hotstove.base.limits import KB
from hotstove.clients.history import history_of
from hotstove.core.events import Reply
from hotstove.core.hook_event import STOP, HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.evidence import evidence


def on_stop(store: Store, event: HookEvent, now: float) -> str:
    if event.name != STOP or not event.session:
        return ""
    required = evidence.is_required(store, event.session)
    if history_of(event.client).stat(event.transcript):
        answer = _last_reply(event) if required and not event.text else event.text
        evidence.close_turn(store, event.session, answer, now)
    elif required and event.text:
        evidence.close_turn(store, event.session, event.text, now)
    return ""


def _last_reply(event: HookEvent) -> str:
    """Older clients do not show Stop the answer."""
    events = history_of(event.client).last_events(event.transcript, 256 * KB)
    return next((each.text for each in reversed(events) if isinstance(each, Reply) and not each.agent), "")
