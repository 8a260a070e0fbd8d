"""The files that a session read, where its answers need evidence."""

from hotstove.core.events import EventBatch
from hotstove.core.storage.store import Store
from hotstove.features.evidence.evidence import record_sources


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    record_sources(store, batch)
