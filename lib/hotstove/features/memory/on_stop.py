"""The final reply goes into the session's observation and, once a day, old observations are archived."""

from hotstove.base.limits import DAY
from hotstove.base.paths import switched_off
from hotstove.core.hook_event import HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.memory import observations
from hotstove.features.memory.observing import conclude

_LAST_RUN = "aged"
_ARCHIVED_AT_ONCE = 50


def on_stop(store: Store, event: HookEvent, now: float) -> str:
    if event.text and not switched_off("HOTSTOVE_REFLECT"):
        conclude(store, event.session, event.text)
    if store.is_due(_LAST_RUN, now, DAY):
        from hotstove.features.memory import archiving

        stale = archiving.stale(store, now, _ARCHIVED_AT_ONCE)
        archiving.archive(store, stale)
        if len(stale) < _ARCHIVED_AT_ONCE:  # Otherwise the next Stop goes on with the rest.
            store.folder.touch(_LAST_RUN, now)
            observations.prune(store)
    return ""
