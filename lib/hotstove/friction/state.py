"""Small records that friction mode keeps between one process and the next."""

from typing import TypeVar

from msgspec import Struct

from hotstove.store import Store
from hotstove.store.caps import keep_last

_ROWS = 50_000


class Kept(Struct, kw_only=True):
    key: str  # Unique among records of one class.
    session: str = ""


K = TypeVar("K", bound=Kept)


def get(store: Store, kind: type[K], key: str) -> K | None:
    return next(iter(_select(store, kind, "key = ?", key)), None)


def every(store: Store, kind: type[K], session: str | None = None) -> list[K]:
    return _select(store, kind, "1") if session is None else _select(store, kind, "session = ?", session)


def put(store: Store, record: Kept) -> None:
    row = (type(record).__name__, record.key, record.session, record)
    store.history.write("REPLACE INTO friction_state VALUES (?, ?, ?, ?)", *row)
    keep_last(store, "friction_state", _ROWS)


def drop(store: Store, record: Kept) -> None:
    delete = "DELETE FROM friction_state WHERE kind = ? AND key = ?"
    store.history.write(delete, type(record).__name__, record.key)


def _select(store: Store, kind: type[K], where: str, *parameters: object) -> list[K]:
    query = f"SELECT record FROM friction_state WHERE kind = ? AND {where} ORDER BY rowid"
    return store.history.records(kind, query, kind.__name__, *parameters)
