"""A scan of older sessions may find a lesson whose cause is already cured."""

from hotstove.core.storage.store import Store
from hotstove.features.cure import records, silencing


def on_scan(store: Store, now: float) -> None:
    silencing.update(store, records.read(), new_lessons=True)
