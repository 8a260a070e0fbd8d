"""Copying what can still be read out of a corrupt history.db. Much of it has outlived its transcripts."""

import contextlib
import sqlite3
from pathlib import Path

import msgspec

from hotstove.model.finding import Finding
from hotstove.model.lesson import Lesson

_RECORDS = {"mined": Lesson, "findings": Finding}  # The type of each row's last column.
_PROGRESS = ("cursors", "seen", "memos")


def salvage(path: str, target: sqlite3.Connection) -> None:
    """`target` is new and empty, and its schema says what to look for."""
    schema = target.execute("SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type = 'table'")
    is_virtual = dict(schema.fetchall())
    virtual = [name for name in is_virtual if is_virtual[name]]
    internal = ("sqlite_", *(f"{name}_" for name in virtual))
    plain = [name for name in is_virtual if not (is_virtual[name] or name.startswith(internal))]
    with contextlib.closing(sqlite3.connect(f"{Path(path).as_uri()}?immutable=1", uri=True)) as source:
        with contextlib.suppress(sqlite3.Error):
            source.execute("PRAGMA writable_schema = ON")  # It then reads a file that was cut short.
        whole = {table: _copy(source, target, table) for table in plain}
        for table in virtual:
            if not target.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone():  # Or triggers have filled it.
                _copy(source, target, table, "rowid")
    if not all(whole[table] for table in (*_RECORDS, *_PROGRESS)):
        # Reading the transcripts again may count some things twice, but it alone brings lost lessons back.
        for table in _PROGRESS:
            target.execute(f"DELETE FROM {table}")


def _copy(source: sqlite3.Connection, target: sqlite3.Connection, table: str, *hidden: str) -> bool:
    """Whether every row came across."""
    columns = [*hidden, *(f"`{column[1]}`" for column in target.execute(f"PRAGMA table_info({table})"))]
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    whole = True
    try:
        for row in source.execute(f"SELECT {', '.join(columns)} FROM {table}"):
            try:
                if table in _RECORDS:
                    msgspec.json.decode(row[-1], type=_RECORDS[table])
                target.execute(insert, row)
            except (ValueError, TypeError, sqlite3.IntegrityError):
                whole = False
    except (sqlite3.Error, ValueError):
        return False
    return whole
