"""At Stop, a person's corrections go to the review queue."""

from hotstove.core import tables
from hotstove.core.events import EventBatch
from hotstove.core.finding import pattern_id
from hotstove.core.storage.store import Store


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    if batch.live and store.config.learn.auto_capture:
        ids = [pattern_id(each) for each in batch.findings if each.detector == "correction"]
        tables.mark_patterns(store, ids, "queued")
