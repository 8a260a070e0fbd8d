"""Writing out the friction report."""

from hotstove.core.hook_event import SESSION_END, HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.friction import endings, permissions, report


def on_stop(store: Store, event: HookEvent, now: float) -> None:
    if event.name == SESSION_END:
        endings.end_session(store, event.session, now)
    else:
        permissions.turn_ended(store, event.session)
    report.catch_up(store, now, force=event.name == SESSION_END)
