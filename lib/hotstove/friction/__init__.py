"""Friction mode: where the agents of one project got in each other's way, waited or went round in circles."""

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.store import Store

REPORT = "session-learnings.md"


class FrictionOff(HotstoveError):
    def __init__(self) -> None:
        remedy = "`hotstove config set friction.enabled true` turns it on, unless hotstove itself is off."
        super().__init__("Friction mode is off, so nothing is recorded.", remedy)


def enabled(store: Store) -> bool:
    return store.config.friction.enabled and store.config.learn.enabled and not paths.switched_off()
