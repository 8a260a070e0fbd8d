"""Judging every claim again, now that a backup has added to its evidence."""

from hotstove.core.storage.store import Store
from hotstove.miner import revision, tables


def on_merge(store: Store) -> None:
    tables.mark_stale(store, set(tables.claim_forms(store)))
    revision.settle(store)
