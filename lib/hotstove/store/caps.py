"""Keeping the store from growing without end."""

from hotstove.store import Store


def is_due(store: Store, chore: str, now: float, every: float) -> bool:
    """A chore is a file that is touched when it is done. A clock that was set back makes it due too."""
    return abs(now - (store.folder.modified(chore) or 0.0)) >= every


def keep_last(store: Store, table: str, rows: int) -> None:
    """Cap a table at the rows last written. It counts nothing, so every writer can afford it."""
    store.history.write(f"DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - ?", rows)
