"""Bringing history.db up to date.

Each owner of tables (the core, the miner, a feature) has a folder `migrations/`, whose steps run in the
order of their names. A step is a file of SQL, or a Python file that defines

    def migrate(connection: sqlite3.Connection, position: int) -> int | None

Each call is one transaction, which also records the progress, so a kill loses only that call. A step
with much to do handles some rows and returns the position to go on from; it starts at 0, and returns None
at the end. A step never changes once it is released, so it should not use code that may.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from hotstove.base.discovery import folder_of, load
from hotstove.base.errors import HotstoveError, MigrationPending, Unavailable
from hotstove.base.folder import Lock
from hotstove.base.limits import WEEK
from hotstove.core import extensions
from hotstove.core.storage.files import StoreFiles

DATABASE = "history.db"
FORMAT = 2  # Raise it with the first step after a release, so that the file is backed up.
# These steps make what a store of format 1 has already, and so say IF NOT EXISTS.
FORMAT_1_STEP = "001_format_1.sql"
BACKUP = f"{DATABASE}.format-"  # And the number of the format.
BACKUP_SECONDS = WEEK  # It holds what the upgrade removed, secrets too, so it does not stay.
UNCHECKED_FILES = "unchecked-files"  # Tells the next command to clean them: see old_secrets.py.
CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_VACUUM_STEP = "_vacuum.sql"
_ATTEMPTS = "migration-attempts"  # A line for each part that a hook has begun.
_MOST_ATTEMPTS = 3
_HOOK_SHARE = 0.8  # Of its budget. It leaves a hook time to deliver the written lessons.
_HOOK_WAIT_SECONDS = 1.0
_FINISH = "Written lessons are shown meanwhile. Later hooks try again; `hotstove doctor` finishes it now."

MigrationStep = tuple[str, str]  # Its owner, and its file's name.


def all_steps() -> list[MigrationStep]:
    return [
        (owner, name)
        for owner, package in extensions.owners().items()
        if "migrations" in extensions.files_of(owner)
        for name in sorted(os.listdir(folder_of(f"{package}.migrations")))
        if name[0].isdigit() and name.endswith((".sql", ".py"))
    ]


def progress(connection: sqlite3.Connection) -> dict[MigrationStep, int | None]:
    """The position of each step that has begun: None once it is done."""
    rows = (
        connection.execute("SELECT owner, step, position FROM migrations")
        if format_of(connection) > 1
        else ()
    )
    return {(owner, step): position for owner, step, position in rows}


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def error_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def create(connection: sqlite3.Connection, steps: list[MigrationStep]) -> None:
    """Set up an empty database, unless another process has just done so."""
    with _transaction(connection):
        if not format_of(connection):
            _begin_format(connection)
            for step in steps:
                while _advance(connection, step) is not None:
                    pass


def migrate(connection: sqlite3.Connection, files: StoreFiles) -> None:
    """For a store that is up to date, this only reads."""
    if not format_of(connection):
        create(connection, all_steps())
    if not _pending(connection, files):
        return

    def is_late() -> bool:
        return files.budget is not None and files.budget.is_spent(_HOOK_SHARE)

    try:
        with Lock(files.folder, "migration.lock", max(files.timeout, _HOOK_WAIT_SECONDS)):
            if _pending(connection, files):
                _run(connection, files, is_late)
    except Exception as error:
        if error_code(error) in CORRUPT:
            raise
        late = isinstance(error, TimeoutError) or error_code(error) == sqlite3.SQLITE_INTERRUPT
        said = str(error).removeprefix("Storage is unavailable: ") if isinstance(error, HotstoveError) else ""
        reason = "it takes longer than a hook may run." if late else said or f"{error!r}."
        path = files.folder.file(DATABASE)
        raise MigrationPending(f"the upgrade of {path} is not finished: {reason}", _FINISH) from error


def _pending(connection: sqlite3.Connection, files: StoreFiles) -> list[MigrationStep]:
    """The tables of a feature that was removed stay as they are."""
    found, steps = format_of(connection), all_steps()
    begun = progress(connection) if found <= FORMAT else {}
    unknown = ["/".join(step) for step in begun if step not in steps and step[0] in extensions.owners()]
    if found > FORMAT or unknown:
        cause = f"{files.folder.file(DATABASE)} has a newer format than this hotstove reads ({FORMAT})."
        cause += f" It has the migration {unknown[0]}, which is not known here." if unknown else ""
        raise Unavailable(cause, "Upgrade hotstove. The file is unchanged.")
    return [step for step in steps if begun.get(step, 0) is not None]


def _run(connection: sqlite3.Connection, files: StoreFiles, is_late: Callable[[], bool]) -> None:
    connection.execute("PRAGMA secure_delete = ON")
    if format_of(connection) < FORMAT:
        _count_attempt(files, "backup", is_late)
        _back_up(connection, files, is_late)
        files.folder.write(UNCHECKED_FILES, b"")
        with _transaction(connection):
            _begin_format(connection)  # From here on, the older version leaves the file alone.
    while pending := _pending(connection, files):
        step = pending[0]
        _count_attempt(files, f"{'/'.join(step)} at {progress(connection).get(step, 0)}", is_late)
        if step[1].endswith(_VACUUM_STEP):
            connection.execute("PRAGMA temp_store = MEMORY")  # No copy goes to a temporary folder.
            with _until(connection, is_late):
                connection.execute("VACUUM")
        with _transaction(connection), _until(connection, is_late):
            _advance(connection, step)
    files.folder.remove(_ATTEMPTS)
    files.mark_changed()


def _count_attempt(files: StoreFiles, part: str, is_late: Callable[[], bool]) -> None:
    """Counted beforehand, since a hook may be killed. What hooks cannot finish is left to a command."""
    if files.budget is None:
        return
    line = f"{part} in {files.budget.seconds} s".encode()
    if is_late() or (files.folder.read(_ATTEMPTS) or b"").splitlines().count(line) >= _MOST_ATTEMPTS:
        raise TimeoutError
    files.folder.append(_ATTEMPTS, line + b"\n")


def _back_up(connection: sqlite3.Connection, files: StoreFiles, is_late: Callable[[], bool]) -> None:
    def check_time(_status: int, remaining: int, _total: int) -> None:
        if remaining and is_late():
            raise TimeoutError

    folder, draft = files.folder, f".{DATABASE}.tmp"
    for leftover in (draft, f"{draft}-journal"):
        folder.remove(leftover)
    folder.write(draft, b"")  # With the mode of the store's other files.
    try:
        with closing(sqlite3.connect(folder.file(draft))) as copy:
            copy.execute("PRAGMA fullfsync = ON")  # For macOS: see folder.sync.
            connection.backup(copy, pages=1000, progress=check_time)
        folder.rename(draft, f"{BACKUP}{format_of(connection)}")
    finally:
        folder.remove(draft)


def _begin_format(connection: sqlite3.Connection) -> None:
    connection.execute(
        "CREATE TABLE IF NOT EXISTS migrations (owner TEXT NOT NULL, step TEXT NOT NULL,"
        " position INTEGER, PRIMARY KEY (owner, step)) WITHOUT ROWID"
    )
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def _advance(connection: sqlite3.Connection, step: MigrationStep) -> int | None:
    owner, name = step
    package, position = f"{extensions.owners()[owner]}.migrations", None
    if name.endswith(".py"):
        start = progress(connection).get(step, 0)
        position = load(f"{package}.{name.removesuffix('.py')}").migrate(connection, start)
    else:
        for statement in _statements(os.path.join(folder_of(package), name)):
            connection.execute(statement)
    connection.execute("REPLACE INTO migrations VALUES (?, ?, ?)", (*step, position))
    return position


def _statements(path: str) -> Iterator[str]:
    """One by one, since `executescript` would commit the transaction first."""
    statement = ""
    with open(path, encoding="utf-8") as file:
        for line in file:
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
    yield statement  # The last may lack its semicolon.


@contextmanager
def _until(connection: sqlite3.Connection, is_late: Callable[[], bool]) -> Iterator[None]:
    connection.set_progress_handler(is_late, 10_000)
    try:
        yield
    finally:
        connection.set_progress_handler(None, 0)


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield
