"""Pointing from a scan to the best cure."""

from hotstove.core.storage.store import Store
from hotstove.features.cure import offers


def on_scan_hints(store: Store) -> list[str]:
    best = offers.best(offers.offers(store))
    when = "" if store.listed else " It is offered once this scan is stored."
    return [offers.pointer(best) + when] if best else []
