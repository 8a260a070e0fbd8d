"""Adding the whole of another history.db to a store's own, as from a backup."""

import sqlite3

from hotstove.core import extensions
from hotstove.core.storage.store import Store

_OWN = ("migrations", "notes")


def merge_history(theirs: Store, ours: Store) -> None:
    """A row that both have stays as it is here."""
    local = {name for owner in extensions.modules("tables") for name in getattr(owner, "NOT_MERGED", ())}
    with theirs.history.transaction() as source, ours.history.transaction() as target:
        for table in sorted((_plain_tables(target) & _plain_tables(source)) - {*_OWN, *local}):
            _add_rows(source, target, table)
        if theirs.profile and ours.history.get("profile", str) is None:
            ours.history.put("profile", theirs.profile)
    for owner in extensions.modules("on_merge"):
        owner.on_merge(ours)


def _plain_tables(connection: sqlite3.Connection) -> set[str]:
    """Without search indexes and the tables in which SQLite keeps those."""
    found = dict(
        connection.execute("SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type = 'table'")
    )
    internal = ("sqlite_", *(name for name, is_virtual in found.items() if is_virtual))
    return {name for name in found if not name.startswith(internal)}


def _add_rows(source: sqlite3.Connection, target: sqlite3.Connection, table: str) -> None:
    described = target.execute(f"PRAGMA table_info({table})").fetchall()
    keys = [(name, kind) for _, name, kind, _, _, in_key in described if in_key]
    # A row's number means nothing in another database, unless that is all there is to the row.
    number = keys[0][0] if len(keys) == 1 < len(described) and keys[0][1] == "INTEGER" else None
    columns = [f"`{name}`" for _, name, *_ in described if name != number]
    select = f"SELECT {', '.join(columns)} FROM {table}"
    is_unique = any(index[2] for index in target.execute(f"PRAGMA index_list({table})")) or (
        keys and not number
    )
    known = set() if is_unique else set(target.execute(select))
    insert = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    target.executemany(insert, (row for row in source.execute(select) if row not in known))
