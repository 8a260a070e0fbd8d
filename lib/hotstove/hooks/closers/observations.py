"""The final reply goes into the session's observation and, once a day, old observations are archived."""

from hotstove.base.limits import DAY
from hotstove.base.paths import switched_off
from hotstove.memory import observations
from hotstove.memory.observing import conclude
from hotstove.model.moment import Moment
from hotstove.store import Store
from hotstove.store.caps import is_due

_LAST_RUN = "aged"
_ARCHIVED_AT_ONCE = 50


def closing(store: Store, moment: Moment, now: float) -> str:
    if moment.text and not switched_off("HOTSTOVE_REFLECT"):
        conclude(store, moment.session, moment.text)
    if is_due(store, _LAST_RUN, now, DAY):
        from hotstove.memory import ageing

        stale = ageing.stale(store, now, _ARCHIVED_AT_ONCE)
        ageing.archive(store, stale)
        if len(stale) < _ARCHIVED_AT_ONCE:  # Otherwise the next Stop goes on with the rest.
            store.folder.touch(_LAST_RUN, now)
            observations.prune(store)
    return ""
