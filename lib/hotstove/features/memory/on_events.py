"""One observation for each session."""

from hotstove.base.paths import switched_off
from hotstove.core.events import EventBatch
from hotstove.core.storage.store import Store
from hotstove.features.memory.observing import observe


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    if not switched_off("HOTSTOVE_REFLECT"):
        observe(store, batch, now)
