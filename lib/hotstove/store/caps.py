"""Keeping a table of history.db from growing without end."""

from hotstove.store import Store


def keep_last(store: Store, table: str, rows: int) -> None:
    """Cap a table at the rows last written. It counts nothing, so every writer can afford it."""
    store.history.write(f"DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - ?", rows)
