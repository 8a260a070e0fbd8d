"""At Stop, a person's corrections go to the review queue. Those that are certain leave it in `on_stop`."""

from hotstove.core import tables
from hotstove.core.events import EventBatch
from hotstove.core.finding import pattern_id
from hotstove.core.storage.store import Store
from hotstove.features.corrections import pending
from hotstove.features.corrections.detect_correction import NAME


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    if not (found := [each for each in batch.findings if each.detector == NAME]):
        return
    from hotstove.features.corrections.certainty import with_history

    found = with_history(store, found)
    if batch.live and store.config.learn.auto_capture:
        tables.mark_patterns(store, [pattern_id(each) for each in found], "queued")
        pending.add(store, keys=[each.key for each in found if each.certain])
