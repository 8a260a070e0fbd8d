"""Pass every row through the secret gate, which now finds more than it did in format 1.

It runs before the other owners' steps, so it meets their tables as format 1 left them. A position holds the
number of a table, and the place in it.
"""

import json
import sqlite3
from typing import Any

from hotstove.base.redact_records import cleaned, strings
from hotstove.base.text import fold, words
from hotstove.core.finding import pattern_id_of

_PLACES = 1 << 40
_ROWS_AT_ONCE = 200
_CHARS_AT_ONCE = 60_000  # Stop has little time, and must finish a part.
_JSON_STARTS = ("{", "[", b"{", b"[", b'"')
_TERMS = "terms"  # A row's words, for search. Apart from their sentence, no secret can be told among them.

Row = dict[str, Any]


def migrate(connection: sqlite3.Connection, position: int) -> int | None:
    tables, (number, place) = _tables(connection), divmod(position, _PLACES)
    for table, definition in tables[number:]:
        if "USING fts5" in definition:
            if connection.execute(f"SELECT 1 FROM {table}_data LIMIT 1 OFFSET 2").fetchone():
                # An index keeps deleted words until its parts are merged.
                connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
                return (number + 1) * _PLACES
        elif (
            reached := _clean_some(connection, table, "WITHOUT ROWID" not in definition, place)
        ) is not None:
            return number * _PLACES + reached
        number, place = number + 1, 0
    return None


def _tables(connection: sqlite3.Connection) -> list[tuple[str, str]]:
    """Those with text, and then the search indexes."""
    sql = """SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name != 'migrations'
        AND (sql LIKE '% TEXT%' OR sql LIKE '%USING fts5%') ORDER BY sql LIKE '%USING fts5%', name"""
    return connection.execute(sql).fetchall()


def _clean_some(connection: sqlite3.Connection, table: str, has_rowid: bool, place: int) -> int | None:
    """The place to go on from, or None if no row is left."""
    columns = connection.execute(f"PRAGMA table_info({table})").fetchall()
    names = [*["rowid"] * has_rowid, *[column[1] for column in columns]]
    keys = (
        ["rowid"]
        if has_rowid
        else [column[1] for column in sorted(columns, key=lambda it: it[5]) if column[5]]
    )
    part = (
        "WHERE rowid > ?1 ORDER BY rowid LIMIT ?2"
        if has_rowid
        else f"ORDER BY {', '.join(keys)} LIMIT ?1, ?2"
    )
    rows = connection.execute(
        f"SELECT {', '.join(names)} FROM {table} {part}", (place, _ROWS_AT_ONCE)
    ).fetchall()
    chars = 0
    for values in rows:
        old = dict(zip(names, values, strict=True))
        if (new := _clean_row(old)) != old:
            _replace(connection, table, keys, old, new)
        # A row with a new key has moved, and the next one may have taken its place.
        place = old["rowid"] if has_rowid else place + all(old[key] == new[key] for key in keys)
        chars += sum(len(each) for each in values if isinstance(each, str | bytes))
        if chars > _CHARS_AT_ONCE:
            return place
    return place if len(rows) == _ROWS_AT_ONCE else None


def _clean_row(row: Row) -> Row:
    decoded = {name: _decoded(value) for name, value in row.items() if name != _TERMS}
    clean, new = cleaned(decoded), dict(row)
    for name in [name for name in decoded if clean[name] != decoded[name]]:
        text = clean[name] if decoded[name] is row[name] else json.dumps(clean[name], ensure_ascii=False)
        new[name] = text.encode() if isinstance(row[name], bytes) else text
    if _TERMS in row and new != row:
        new[_TERMS] = _remaining(row[_TERMS], clean)
    return new


def _decoded(value: object) -> object:
    try:
        return json.loads(value) if isinstance(value, str | bytes) and value[:1] in _JSON_STARTS else value
    except ValueError:
        return value


def _remaining(terms: str, record: object) -> str:
    left = {word for text in strings(record) for word in words(fold(text))}
    return " ".join(word for word in terms.split() if word in left)


def _replace(connection: sqlite3.Connection, table: str, keys: list[str], old: Row, new: Row) -> None:
    """Not by UPDATE, which one table forbids."""
    where = " AND ".join(f"{key} = ?" for key in keys)
    connection.execute(f"DELETE FROM {table} WHERE {where}", [old[key] for key in keys])
    slots = ", ".join("?" * len(new))
    connection.execute(
        f"INSERT OR IGNORE INTO {table} ({', '.join(new)}) VALUES ({slots})", list(new.values())
    )
    if table == "research":
        for (terms,) in connection.execute(
            "SELECT terms FROM research_index WHERE rowid = ?", (old["rowid"],)
        ).fetchall():
            values = (_remaining(terms, json.loads(new["note"])), old["rowid"])
            connection.execute("UPDATE research_index SET terms = ? WHERE rowid = ?", values)
    elif table == "findings" and old["key"] != new["key"]:  # A pattern's id is made from its key.
        ids = [pattern_id_of(each["detector"], each["key"]) for each in (new, old)]
        connection.execute("INSERT OR IGNORE INTO patterns SELECT ?, state FROM patterns WHERE id = ?", ids)
