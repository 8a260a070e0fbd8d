"""Once a day, hold the tables of mining to their caps."""

from hotstove.mining import ledger
from hotstove.model.moment import Moment
from hotstove.recall.mined import DAY
from hotstove.store import Store

_LAST_RUN = "mining-pruned"


def closing(store: Store, moment: Moment, now: float) -> str:
    last = store.folder.modified(_LAST_RUN)
    if last is None or abs(now - last) >= DAY:
        store.folder.touch(_LAST_RUN, now)
        ledger.prune(store)
    return ""
