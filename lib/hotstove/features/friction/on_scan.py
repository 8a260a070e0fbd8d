"""What a scan has found goes into the report at once."""

from hotstove.core.storage.store import Store
from hotstove.features.friction import report


def on_scan(store: Store, now: float) -> None:
    report.flush(store, now)
