"""One observation for each session."""

from hotstove.base.paths import switched_off
from hotstove.memory.observing import observe
from hotstove.model.stretch import Stretch
from hotstove.store import Store


def record(store: Store, stretch: Stretch, now: float) -> None:
    if not switched_off("HOTSTOVE_REFLECT"):
        observe(store, stretch, now)
