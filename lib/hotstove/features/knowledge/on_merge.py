"""Making the notes from a backup searchable."""

from hotstove.core.storage.store import Store
from hotstove.features.knowledge import research


def on_merge(store: Store) -> None:
    research.index_new_notes(store)
