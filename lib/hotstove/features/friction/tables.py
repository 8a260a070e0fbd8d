"""The SQL of friction mode: its state, the report's entries, edits, the broker's log and approvals."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from hotstove.base.redact import scrub_all
from hotstove.base.text import one_line
from hotstove.core.storage.store import Store
from hotstove.features.friction.entries import ReportEntry

NOT_MERGED = ("friction_entries", "friction_state", "friction_edits", "friction_log")  # Of running sessions.

_STATES = _ENTRIES = _EDITS = 50_000
_MESSAGES = 10_000
_APPROVALS = 5000


class StateRecord(Struct, kw_only=True):
    """Kept between one process and the next, under the name of its class: do not rename a subclass."""

    key: str  # Unique among records of one class.
    session: str = ""


K = TypeVar("K", bound=StateRecord)


def get_state(store: Store, kind: type[K], key: str) -> K | None:
    return next(iter(_select(store, kind, "key = ?", key)), None)


def states(store: Store, kind: type[K], session: str | None = None) -> list[K]:
    return _select(store, kind, "1") if session is None else _select(store, kind, "session = ?", session)


def put_state(store: Store, record: StateRecord) -> None:
    row = (type(record).__name__, record.key, record.session, record)
    store.history.write("REPLACE INTO friction_state VALUES (?, ?, ?, ?)", *row)
    store.history.keep_last("friction_state", _STATES)


def drop_state(store: Store, record: StateRecord) -> None:
    delete = "DELETE FROM friction_state WHERE kind = ? AND key = ?"
    store.history.write(delete, type(record).__name__, record.key)


def _select(store: Store, kind: type[K], where: str, *parameters: object) -> list[K]:
    query = f"SELECT record FROM friction_state WHERE kind = ? AND {where} ORDER BY rowid"
    return store.history.records(kind, query, kind.__name__, *parameters)


def add_entry(store: Store, entry: ReportEntry, now: float) -> None:
    """Keep an entry until the next flush. The id is that of the body as it is stored."""
    entry.queued, entry.title, entry.body = now, one_line(entry.title), scrub_all(entry.body)
    insert = "INSERT INTO friction_entries (session, category, entry) VALUES (?, ?, ?)"
    store.history.write(insert, entry.session, entry.category, entry)
    store.history.keep_last("friction_entries", _ENTRIES)


def flushed_entries(store: Store, after: int = 0) -> list[tuple[int, ReportEntry]]:
    """In the order of the report, each with the cursor that follows it."""
    query = "SELECT flushed, entry FROM friction_entries WHERE flushed > ? ORDER BY flushed"
    return [
        (cursor, msgspec.json.decode(row, type=ReportEntry))
        for cursor, row in store.history.rows(query, after)
    ]


def pending_entries(store: Store, limit: int) -> list[tuple[int, ReportEntry]]:
    """Oldest first, each with its row."""
    sql = "SELECT seq, entry FROM friction_entries WHERE flushed IS NULL ORDER BY seq LIMIT ?"
    return [(seq, msgspec.json.decode(row, type=ReportEntry)) for seq, row in store.history.rows(sql, limit)]


def mark_flushed(store: Store, rows: list[int]) -> None:
    """In this order."""
    last = store.history.value("SELECT max(flushed) FROM friction_entries") or 0
    store.history.write_many(
        "UPDATE friction_entries SET flushed = ? WHERE seq = ?", enumerate(rows, last + 1)
    )


def entries_like(store: Store, entry: ReportEntry, since: float, limit: int) -> list[ReportEntry]:
    """The latest of its session and category. Outside any session, only those queued since then."""
    sql = """SELECT entry FROM friction_entries WHERE session = ?1 AND category = ?2
        AND (?1 != '' OR json_extract(entry, '$.queued') >= ?3) ORDER BY seq DESC LIMIT ?4"""
    return store.history.records(ReportEntry, sql, entry.session, entry.category, since, limit)


def add_edits(store: Store, agent: str, edits: list[tuple[str, float]]) -> None:
    store.history.write_many(
        "INSERT INTO friction_edits VALUES (?, ?, ?)", [(*edit, agent) for edit in edits]
    )
    store.history.keep_last("friction_edits", _EDITS)


def edits_by_others(store: Store, agent: str, path: str, start: float, end: float) -> list[tuple[str, float]]:
    """Who made each, and when."""
    sql = "SELECT agent, time FROM friction_edits WHERE path = ? AND time BETWEEN ? AND ? AND agent != ?"
    return store.history.rows(sql, path, start, end, agent)


def add_message(store: Store, message: object, sender: str, recipient: str, now: float) -> None:
    store.history.write(
        "INSERT INTO friction_log VALUES (NULL, ?, ?, ?, ?)", int(now), sender, recipient, message
    )
    store.history.keep_last("friction_log", _MESSAGES)


def messages(store: Store, since: int, recipient: str | None, limit: int) -> list[tuple[int, int, str]]:
    """The number, time and JSON of each."""
    sql = """SELECT seq, time, message FROM friction_log
        WHERE seq > ?1 AND (?2 IS NULL OR recipient = ?2 OR (recipient = '*' AND sender != ?2))
        ORDER BY seq LIMIT ?3"""
    return store.history.rows(sql, since, recipient, limit)


def count_request(store: Store, command_class: str, rule: str) -> bool:
    """Whether it is the first of its class."""
    is_known = store.history.value("SELECT 1 FROM approvals WHERE command_class = ?", command_class)
    add = (
        "INSERT INTO approvals VALUES (?, ?, 1, 0, 0)"
        " ON CONFLICT (command_class, rule) DO UPDATE SET asked = asked + 1"
    )
    store.history.write(add, command_class, rule)
    store.history.keep_last("approvals", _APPROVALS)
    return not is_known


def count_decision(store: Store, classes: list[tuple[str, str]], approved: bool, rejected: bool) -> None:
    update = """UPDATE approvals SET approved = approved + ?, rejected = rejected + ?
        WHERE command_class = ? AND rule = ?"""
    store.history.write_many(update, [(approved, rejected, *each) for each in classes])


def approvals(store: Store) -> list[tuple[str, int, int, int, str]]:
    sql = """SELECT command_class, sum(asked), sum(approved), sum(rejected),
            (SELECT rule FROM approvals b WHERE b.command_class = a.command_class
             ORDER BY rule = '', asked - rejected DESC, rule LIMIT 1)
        FROM approvals a GROUP BY command_class ORDER BY 2 DESC, command_class"""
    return store.history.rows(sql)
