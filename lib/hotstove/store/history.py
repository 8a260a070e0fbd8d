"""history.db: what happened. It outlives the transcripts, so it is no cache.

Each file in schema/ defines one feature's tables. The journal is SQLite's default: switching to WAL
on a racing first open loses writes.
"""

import errno
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec

from hotstove.base.errors import Unavailable
from hotstove.base.folder import Folder, explain, stretched
from hotstove.base.redact import scrub, scrub_all

DATABASE = "history.db"
FORMAT = 1
_SCHEMA = os.path.join(os.path.dirname(__file__), "schema")
_LESSON_TABLES = (
    "findings",
    "patterns",
    "mined",
    "standing",
    "slips",
    "causes",
    "origins",
    "deliveries",
    "shell_sessions",
)
_REPAIR = "Run `hotstove doctor --repair` to set it aside and start a new one."
T = TypeVar("T")


class History:
    """Reading never creates the file. Parameters of a write pass the secret gate, and any that is
    not a string, a number or bytes is stored as JSON."""

    def __init__(self, folder: Folder, patience: float, prepare: Callable[[], None]) -> None:
        self._folder, self._patience, self._prepare = folder, stretched(patience), prepare
        self._path = folder.file(DATABASE)
        self._connection: sqlite3.Connection | None = None
        self._on_disk = False
        self._after_commit: list[Callable[[], None]] = []

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        connection = self._connect(create=False)
        return self._patiently(lambda: connection.execute(sql, parameters).fetchall())

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(sql, *parameters)), None)

    def records(self, kind: type[T], sql: str, *parameters: object) -> list[T]:
        """The first column of each row, decoded from JSON."""
        return [msgspec.json.decode(row[0], type=kind) for row in self.rows(sql, *parameters)]

    def write(self, sql: str, *parameters: object) -> list[Any]:
        """The rows of a RETURNING clause, if there is one."""
        with self.transaction() as connection:
            return connection.execute(sql, _gated(parameters)).fetchall()

    def write_many(self, sql: str, rows: Iterable[Iterable[object]]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, map(_gated, rows))

    def get(self, name: str, kind: type[T]) -> T | None:
        return next(iter(self.records(kind, "SELECT value FROM notes WHERE name = ?", name)), None)

    def put(self, name: str, value: object) -> None:
        """Keep one small value by name. For a fixed set of names: nothing prunes these."""
        self.write("REPLACE INTO notes VALUES (?, ?)", name, _json(value))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Keep it short. One inside another is undone on its own if it fails."""
        connection = self._connect(create=True)
        nested = connection.in_transaction
        self._patiently(lambda: connection.execute("SAVEPOINT part" if nested else "BEGIN IMMEDIATE"))
        try:
            yield connection
            self._patiently(lambda: connection.execute("RELEASE part" if nested else "COMMIT"))
        except BaseException as error:
            if connection.in_transaction:
                for statement in ("ROLLBACK TO part", "RELEASE part") if nested else ("ROLLBACK",):
                    connection.execute(statement)
            if isinstance(error, sqlite3.DatabaseError):
                raise self._explained(error) from error
            raise
        while not nested and self._after_commit:
            self._after_commit.pop()()

    def after_commit(self, action: Callable[[], None]) -> None:
        if action not in self._after_commit:
            self._after_commit.append(action)

    def adopt(self, other: "History") -> None:
        """Become a copy of another history or, if this one has begun, add the other's lessons."""
        if self._folder.modified(DATABASE) is None:
            source, target = other._connect(create=False), self._connect(create=True)
            self._patiently(lambda: source.backup(target))
            return
        with self.transaction():
            for table in _LESSON_TABLES:
                if rows := other.rows(f"SELECT * FROM {table}"):
                    slots = ", ".join("?" * len(rows[0]))
                    self.write_many(f"INSERT OR IGNORE INTO {table} VALUES ({slots})", rows)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._on_disk = None, False

    def _connect(self, create: bool) -> sqlite3.Connection:
        if self._connection and self._on_disk:
            return self._connection
        if not create and self._folder.modified(DATABASE) is None:
            self._connection = self._connection or self._open(":memory:")
            return self._connection
        self.close()
        if create:
            self._prepare()
        # SQLite opens by path and follows links, so they are refused first. An existing file is not
        # opened for this: closing it would drop the locks of this process's other connections.
        if self._folder.modified(DATABASE) is None or not _is_plain_file(self._path):
            os.close(self._folder.descriptor(DATABASE, os.O_RDWR | os.O_CREAT))
        self._connection = self._patiently(lambda: self._open(self._path))
        self._on_disk = True
        return self._connection

    def _open(self, path: str) -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=self._patience, isolation_level=None)
        try:
            if self._format(connection) < FORMAT:
                statements = _schema()
                connection.execute("BEGIN IMMEDIATE")
                if self._format(connection) < FORMAT:
                    for statement in [*statements, f"PRAGMA user_version = {FORMAT}"]:
                        connection.execute(statement)
                connection.execute("COMMIT")
        except BaseException:
            connection.close()
            raise
        return connection

    def _format(self, connection: sqlite3.Connection) -> int:
        found: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            cause = f"{self._path} has format {found}, newer than this hotstove reads ({FORMAT})."
            raise Unavailable(cause, "Upgrade hotstove. The file is unchanged.")
        return found

    def _patiently(self, action: Callable[[], T]) -> T:
        """Wait for as long as other writers get on, but not for one that has stopped."""
        while True:
            try:
                return action()
            except sqlite3.DatabaseError as error:
                idle = time.time() - (self._folder.modified(DATABASE) or 0.0)
                if _code(error) != sqlite3.SQLITE_BUSY or not 0 <= idle < self._patience:
                    raise self._explained(error) from error

    def _explained(self, error: sqlite3.DatabaseError) -> Exception:
        code = _code(error)
        if code == sqlite3.SQLITE_BUSY:
            return Unavailable(f"{self._path} is locked.", "Let the other process finish, or end it.")
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return Unavailable(f"{self._path} is corrupt ({error}).", _REPAIR)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return Unavailable(f"{self._path}: {error}.", "Free some space on that disk and try again.")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            return explain(PermissionError(errno.EACCES, str(error)), self._path)
        return error


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_plain_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _schema() -> list[str]:
    statements, pending = [], ""
    for name in sorted(os.listdir(_SCHEMA)):
        with open(os.path.join(_SCHEMA, name), encoding="utf-8") as file:
            for line in file:
                pending += line
                if sqlite3.complete_statement(pending):
                    statements.append(pending)
                    pending = ""
    return statements


def _json(value: object) -> bytes:
    return msgspec.json.encode(scrub_all(msgspec.to_builtins(value)))


def _gated(parameters: Iterable[object]) -> list[object]:
    return [_storable(value) for value in parameters]


def _storable(value: object) -> object:
    if isinstance(value, str):
        return scrub(value)
    return value if value is None or isinstance(value, int | float | bytes) else _json(value).decode()
