"""history.db: what happened. It outlives the transcripts, so it is no cache.

Each owner of tables has its SQL in its own tables.py. It uses a rollback journal: switching to WAL
on a racing first open loses writes.
"""

import errno
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, TypeVar

import msgspec

from hotstove.base.errors import MigrationPending, Unavailable
from hotstove.base.folder import allowing_for_load, explain
from hotstove.base.redact import scrub, scrub_all
from hotstove.core import extensions
from hotstove.core.storage import migrations
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.migrations import CORRUPT, DATABASE, error_code
from hotstove.core.storage.sqlite_support import require_sqlite

_REPAIR = "Run `hotstove doctor --repair` to set it aside and start a new one."
_WAITING = "waiting"  # A hook touches this file while it waits for the database.
_WAITING_SECONDS = 0.05  # For so long after that, it counts as waiting.
_POLL_MS = 10  # SQLite's own waiting cannot be interrupted, so it is kept short and repeated.
_TURN_SECONDS = 0.1  # How long a long job keeps the write lock at a time, if no hook asks for it.
_LONGEST_PAUSE = 0.5
T = TypeVar("T")


class History:
    """Reading never creates the file. Parameters of a write pass the secret gate, and any that is
    not a string, a number or bytes is stored as JSON."""

    def __init__(self, files: StoreFiles) -> None:
        self._files, self._folder, self._timeout = files, files.folder, allowing_for_load(files.timeout)
        self._path = files.folder.file(DATABASE)
        self._unfinished: MigrationPending | None = None
        self._connection: sqlite3.Connection | None = None
        self._on_disk = False
        self._locked_at = 0.0
        self._after_commit: list[Callable[[], None]] = []

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        connection = self._connect(create=False)
        return self._retrying(lambda: connection.execute(sql, parameters).fetchall())

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(sql, *parameters)), None)

    def records(self, kind: type[T], sql: str, *parameters: object) -> list[T]:
        """The first column of each row, decoded from JSON."""
        return [msgspec.json.decode(row[0], type=kind) for row in self.rows(sql, *parameters)]

    def write(self, sql: str, *parameters: object) -> int:
        """Returns how many rows it changed."""
        with self.transaction() as connection:
            return connection.execute(sql, _gated(parameters)).rowcount

    def write_many(self, sql: str, rows: Iterable[Iterable[object]]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, map(_gated, rows))

    def get(self, name: str, kind: type[T]) -> T | None:
        return next(iter(self.records(kind, "SELECT value FROM notes WHERE name = ?", name)), None)

    def put(self, name: str, value: object) -> None:
        """Keep one small value by name. For a fixed set of names: nothing prunes these."""
        self.write("REPLACE INTO notes VALUES (?, ?)", name, stored_json(value))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Keep it short. One inside another is undone on its own if it fails."""
        connection = self._connect(create=True)
        nested = connection.in_transaction
        self._retrying(lambda: connection.execute("SAVEPOINT part" if nested else "BEGIN IMMEDIATE"))
        self._locked_at = self._locked_at if nested else time.monotonic()
        try:
            yield connection
            if nested:
                connection.execute("RELEASE part")
            else:
                self._commit(connection)
        except BaseException as error:
            if connection.in_transaction:
                for statement in ("ROLLBACK TO part", "RELEASE part") if nested else ("ROLLBACK",):
                    connection.execute(statement)
            if isinstance(error, sqlite3.DatabaseError):
                raise self._explained(error) from error
            raise

    def give_way(self) -> None:
        """For a long job, between two steps of its outermost transaction: commit so far, and let hooks in."""
        if time.monotonic() - self._locked_at < _TURN_SECONDS and not self._is_wanted():
            return
        self._commit(connection := self._connect(create=True))
        resume = time.monotonic() + _LONGEST_PAUSE
        while self._is_wanted() and time.monotonic() < resume:
            time.sleep(_POLL_MS / 1000)
        self._retrying(lambda: connection.execute("BEGIN IMMEDIATE"))
        self._locked_at = time.monotonic()

    def after_commit(self, action: Callable[[], None]) -> None:
        if action not in self._after_commit:
            self._after_commit.append(action)

    def keep_last(self, table: str, rows: int) -> None:
        """Cap a table at the rows last written. It counts nothing, so every writer can afford it."""
        self.write(f"DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - ?", rows)

    def adopt(self, other: "History") -> None:
        """Become a copy of another history or, if this one has begun, add the other's lessons."""
        if not self.exists():
            with closing(other._open_file()) as source, closing(self._open_file()) as target:
                self._retrying(lambda: source.backup(target))
            return
        with self.transaction():
            for owner in extensions.modules("tables"):
                for table in getattr(owner, "FOLLOW_LESSONS", ()):
                    if rows := other.rows(f"SELECT * FROM {table}"):
                        slots = ", ".join("?" * len(rows[0]))
                        self.write_many(f"INSERT OR IGNORE INTO {table} VALUES ({slots})", rows)

    def exists(self) -> bool:
        return self._folder.modified(DATABASE) is not None

    def is_intact(self) -> bool:
        return bool(self.value("PRAGMA quick_check(1)") == "ok")

    def try_writing(self) -> None:
        """Fails on a read-only file, and changes nothing."""
        self.write("DELETE FROM notes WHERE 0")

    def make_temporary(self) -> None:
        """Faster, for a store that need not survive a power cut."""
        self._connect(create=True).execute("PRAGMA synchronous = OFF")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._on_disk = None, False

    def _commit(self, connection: sqlite3.Connection) -> None:
        with ExitStack() as afterwards:  # Each action runs, even if another fails.
            if budget := self._files.budget:
                afterwards.callback(setattr, budget, "is_committing", budget.is_committing)
                budget.is_committing = True
            self._retrying(lambda: connection.execute("COMMIT"))
            for action in self._after_commit:
                afterwards.callback(action)
            self._after_commit.clear()

    def _is_wanted(self) -> bool:
        return abs(time.time() - (self._folder.modified(_WAITING) or 0.0)) < _WAITING_SECONDS

    def _connect(self, create: bool) -> sqlite3.Connection:
        if self._connection and self._on_disk:
            return self._connection
        require_sqlite()
        if not create and not self.exists():
            if not self._connection:
                self._connection = sqlite3.connect(":memory:", isolation_level=None)
                migrations.create(self._connection, migrations.all_steps())
            return self._connection
        if self._unfinished:  # A hook has time for one attempt.
            raise self._unfinished
        self.close()
        if create:
            self._files.prepare()
        connection = self._open_file()
        try:
            self._retrying(lambda: migrations.migrate(connection, self._files))
            if self._files.budget:
                # A journal that comes and goes changes the folder's time, which hooks/idle.py watches.
                self._retrying(lambda: connection.execute("PRAGMA journal_mode = TRUNCATE").fetchall())
                connection.execute(f"PRAGMA busy_timeout = {_POLL_MS}")
        except BaseException as error:
            self._unfinished = error if isinstance(error, MigrationPending) else None
            connection.close()
            raise
        self._connection, self._on_disk = connection, True
        return connection

    def _open_file(self) -> sqlite3.Connection:
        # SQLite opens by path and follows links, so they are refused first. An existing file is not
        # opened for this: closing it would drop the locks of this process's other connections.
        if not self.exists() or not _is_plain_file(self._path):
            os.close(self._folder.descriptor(DATABASE, os.O_RDWR | os.O_CREAT))
        budget = self._files.budget
        timeout = min(self._timeout, budget.left() / 4) if budget else self._timeout
        return self._retrying(lambda: sqlite3.connect(self._path, timeout=timeout, isolation_level=None))

    def _retrying(self, action: Callable[[], T]) -> T:
        """Wait for as long as other writers make progress, but not for one that has stopped."""
        began = time.time()
        while True:
            try:
                return action()
            except sqlite3.DatabaseError as error:
                progress = self._folder.modified(DATABASE) or 0.0
                idle = time.time() - (max(began, progress) if progress <= time.time() else began)
                if error_code(error) != sqlite3.SQLITE_BUSY or not 0 <= idle < self._timeout:
                    raise self._explained(error) from error
            if budget := self._files.budget:
                budget.check(f"while it waited for {self._path}")
                self._folder.touch(_WAITING, time.time())

    def _explained(self, error: sqlite3.DatabaseError) -> Exception:
        code = error_code(error)
        if code == sqlite3.SQLITE_BUSY:
            return Unavailable(f"{self._path} is locked.", "Let the other process finish, or end it.")
        if code in CORRUPT:
            return Unavailable(f"{self._path} is corrupt ({error}).", _REPAIR)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return Unavailable(f"{self._path}: {error}.", "Free some space on that disk and try again.")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            return explain(PermissionError(errno.EACCES, str(error)), self._path)
        return error


def _is_plain_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def stored_json(value: object) -> bytes:
    """A record as a write stores it."""
    return msgspec.json.encode(scrub_all(msgspec.to_builtins(value)))


def _gated(parameters: Iterable[object]) -> list[object]:
    return [_storable(value) for value in parameters]


def _storable(value: object) -> object:
    if isinstance(value, str):
        return scrub(value)
    return value if value is None or isinstance(value, int | float | bytes) else stored_json(value).decode()
