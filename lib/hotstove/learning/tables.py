"""The SQL of what has been read: cursors, events already counted, and what detectors remember."""

import msgspec

from hotstove.base.limits import WEEK
from hotstove.core.storage.store import Store

PROGRESS = ("cursors", "seen", "memos")  # Emptying these has every transcript read again.
_SEEN_EVENTS = 2_000_000
_CURSORS = 100_000


def cursor(store: Store, transcript: str) -> str:
    if not store.history.exists():
        return ""  # A query would first set up an empty database in memory, and Stop is short of time.
    return store.history.value("SELECT cursor FROM cursors WHERE transcript = ?", transcript) or ""


def put_cursors(store: Store, cursors: dict[str, str], now: float) -> None:
    """As bytes, which the secret gate leaves alone: it could take a position for a secret."""
    rows = [(transcript, cursor.encode(), now) for transcript, cursor in cursors.items()]
    store.history.write_many("REPLACE INTO cursors VALUES (?, CAST(? AS TEXT), ?)", rows)


def mark_seen(store: Store, keys: list[int]) -> set[int]:
    """Returns those that are new."""
    given, listed = "SELECT value FROM json_each(CAST(? AS TEXT))", msgspec.json.encode(keys)
    with store.history.transaction():
        known = store.history.rows(f"SELECT event FROM seen WHERE event IN ({given})", listed)
        store.history.write(f"INSERT OR IGNORE INTO seen {given}", listed)
    return set(keys).difference(key for (key,) in known)


def memos(store: Store, session: str, agent: str) -> dict[str, bytes]:
    """A conversation's, as JSON, by the name that each was stored under."""
    sql = "SELECT detector, memo FROM memos WHERE session = ? AND agent = ?"
    return {name: memo.encode() for name, memo in store.history.rows(sql, session, agent)}


def put_memo(store: Store, session: str, agent: str, name: str, memo: object, now: float) -> None:
    """None removes it. It expires after a week."""
    if memo is None:
        store.history.write(
            "DELETE FROM memos WHERE session = ? AND agent = ? AND detector = ?", session, agent, name
        )
    else:
        store.history.write("REPLACE INTO memos VALUES (?, ?, ?, ?, ?)", session, agent, name, memo, now)


def prune(store: Store, now: float) -> None:
    history = store.history
    history.write("DELETE FROM memos WHERE updated < ?", now - WEEK)
    newest_dropped = "SELECT event FROM seen ORDER BY event DESC LIMIT 1 OFFSET ?"
    history.write(f"DELETE FROM seen WHERE event <= ({newest_dropped})", _SEEN_EVENTS)
    dropped = "SELECT transcript FROM cursors ORDER BY updated DESC LIMIT -1 OFFSET ?"
    history.write(f"DELETE FROM cursors WHERE transcript IN ({dropped})", _CURSORS)
