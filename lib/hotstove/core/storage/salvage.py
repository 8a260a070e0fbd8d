"""Copying what can still be read out of a corrupt history.db. Much of it has outlived its transcripts."""

import contextlib
import sqlite3
from pathlib import Path

import msgspec

from hotstove.core import extensions
from hotstove.core.finding import Finding
from hotstove.core.lesson import Lesson
from hotstove.core.storage import migrations

_RECORDS = {"mined": Lesson, "findings": Finding}  # The type of each row's last column.


def salvage(path: str, new_path: str) -> None:
    """The new database gets the tables that the old one had, and is migrated when it is next opened."""
    with (
        contextlib.closing(sqlite3.connect(f"{Path(path).as_uri()}?immutable=1", uri=True)) as source,
        contextlib.closing(sqlite3.connect(new_path, isolation_level=None)) as target,
    ):
        with contextlib.suppress(sqlite3.Error):
            source.execute("PRAGMA writable_schema = ON")  # It then reads a file that was cut short.
        migrations.create(target, _steps_done(source))
        target.execute("BEGIN IMMEDIATE")
        _copy_tables(source, target)
        target.execute("COMMIT")


def _steps_done(source: sqlite3.Connection) -> list[migrations.MigrationStep]:
    """All, where that cannot be read."""
    steps = migrations.all_steps()
    try:
        done = {step for step, position in migrations.progress(source).items() if position is None}
    except sqlite3.Error:
        return steps
    return [step for step in steps if step in done or step[1] == migrations.FORMAT_1_STEP]


def _copy_tables(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    schema = target.execute("SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type = 'table'")
    is_virtual = dict(schema.fetchall())
    virtual = [name for name in is_virtual if is_virtual[name]]
    internal = ("sqlite_", "migrations", *(f"{name}_" for name in virtual))
    plain = [name for name in is_virtual if not (is_virtual[name] or name.startswith(internal))]
    whole = {table: _copy(source, target, table) for table in plain}
    for table in virtual:
        if not target.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone():  # Or triggers have filled it.
            _copy(source, target, table, "rowid")
    progress = [table for owner in extensions.modules("tables") for table in getattr(owner, "PROGRESS", ())]
    if not all(whole[table] for table in (*_RECORDS, *progress)):
        # Reading the transcripts again may count some things twice, but it alone brings lost lessons back.
        for table in progress:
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
