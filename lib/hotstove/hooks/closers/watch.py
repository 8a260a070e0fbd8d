"""What a watched session has signalled."""

from hotstove.model.moment import Moment
from hotstove.store import WATCH, Store


def closing(store: Store, moment: Moment, now: float) -> str:
    if not (store.folder / WATCH).names():
        return ""
    from hotstove.watch import markers

    markers.sweep(store, moment.session, now)
    if not markers.covers(store, moment.session):
        return ""
    from hotstove.watch.closing import close

    return close(store, moment, now)
