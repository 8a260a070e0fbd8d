"""Noting that a permission prompt opened. The decision is left to the person."""

from hotstove.friction import enabled
from hotstove.model.moment import PERMISSION, Moment
from hotstove.store import Store


def handle(store: Store, moment: Moment, now: float) -> None:
    if moment.event == PERMISSION and moment.session and enabled(store):
        from hotstove.friction import permissions

        permissions.requested(store, moment, now)
