"""Finding what is broken in a store, and setting it aside. Nothing that held data is ever deleted."""

import os
import sqlite3
import stat
import time
from collections.abc import Iterator

import msgspec

from hotstove.base import faults, paths
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.folder import Folder, explain
from hotstove.store import DECISIONS, LESSONS, PLUGINS, REVISION, WATCH, Store, guards, mined
from hotstove.store.book import parse_book, place, preamble, read_book, render_book, shelves
from hotstove.store.history import DATABASE
from hotstove.store.journal import SESSIONS
from hotstove.store.registry import NAMEPLATE
from hotstove.store.salvage import salvage

NOT_UTF8 = "is not UTF-8 text"
_ASIDE = ".broken-"
_FILES = {LESSONS, DATABASE, f"{DATABASE}-journal", DECISIONS, REVISION, NAMEPLATE, "lock", faults.LOG}
_FOLDERS_OF_FILES = {PLUGINS, SESSIONS, WATCH, "index", "runs", "checkouts"}


class Damage(msgspec.Struct):
    folder: Folder
    name: str
    problem: str

    def __str__(self) -> str:
        return f"{self.folder.file(self.name)} {self.problem}."


def misplaced(store: Store) -> list[Damage]:
    """Links, and files of the wrong kind, in this project's folder and the ones that all projects share."""
    root = paths.state_root()
    if os.path.lexists(root) and not os.path.isdir(root):
        return [Damage(Folder(os.path.dirname(root)), os.path.basename(root), "is not a folder")]
    return list(_misplaced_in(Folder(root), store.project.key))


def _misplaced_in(folder: Folder, key: str) -> Iterator[Damage]:
    for name in folder.names():
        if _ASIDE in name or (folder.parts == ("projects",) and name != key):
            continue
        try:
            mode = os.lstat(folder.file(name)).st_mode
        except FileNotFoundError:
            continue  # A hook's draft, since renamed.
        except OSError as error:
            raise explain(error, folder.path) from error
        if problem := _wrong_kind(folder.parts, name, mode):
            yield Damage(folder, name, problem)
        elif stat.S_ISDIR(mode):
            yield from _misplaced_in(folder / name, key)


def _wrong_kind(parents: tuple[str, ...], name: str, mode: int) -> str:
    if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
        return "is a symbolic link" if stat.S_ISLNK(mode) else "is not a regular file"
    if parents[:1] == ("idle",):
        return ""  # The names there mirror the user's own folders.
    must_be_file = name in _FILES or not _FOLDERS_OF_FILES.isdisjoint(parents)
    must_be_folder = name in {*_FOLDERS_OF_FILES, "projects", "idle"} or parents == ("projects",)
    if stat.S_ISDIR(mode):
        return "is a folder, and should be a file" if must_be_file else ""
    return "is not a folder" if must_be_folder and not must_be_file else ""


def broken_history(store: Store) -> Damage | None:
    """One that is locked, or has a newer format, is not broken: that raises."""
    try:
        if store.history.value("PRAGMA quick_check(1)") == "ok":
            mined.kept(store)
            return None
    except Unavailable as error:
        code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
        if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
    except (sqlite3.DatabaseError, ValueError):
        pass
    return Damage(store.folder, DATABASE, "is corrupt")


def broken_books(store: Store) -> dict[str, Damage]:
    """By plugin. An entry with a typo is no damage: it is kept for its writer to mend."""
    found = {}
    for plugin in shelves(store):
        try:
            read_book(store, plugin)
        except Unavailable:
            raise
        except HotstoveError:
            found[plugin] = Damage(*place(store, plugin), NOT_UTF8)
    return found


def broken_guards(store: Store) -> Damage | None:
    try:
        guards.read(store)
    except HotstoveError:
        return Damage(store.trust, guards.FILE, "cannot be read")
    return None


def set_aside(damage: Damage, now: float) -> str:
    """Returns its new path."""
    name = _aside_name(damage, now)
    damage.folder.rename(damage.name, name)
    return damage.folder.file(name)


def replace_book(store: Store, plugin: str, damage: Damage, now: float) -> tuple[str, int]:
    """Where the original went, and how many of its lessons could be read and carry on."""
    with store.lock():
        data, aside = damage.folder.read(damage.name) or b"", _aside_name(damage, now)
        text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        book = parse_book(text, damage.folder.file(damage.name), plugin)
        book.preamble, book.entries = preamble(store.project.label), [e for e in book.entries if e.lesson]
        damage.folder.write(aside, data, durable=True)
        damage.folder.write(damage.name, render_book(book).encode(), durable=True)
    return damage.folder.file(aside), len(book.entries)


def replace_history(store: Store, damage: Damage, now: float) -> tuple[str, int]:
    """Where the original went, and how many of its mined lessons could be read and carry on."""
    with store.lock():
        store.history.close()
        aside = set_aside(damage, now)
        # Left behind, its journal would be played back into the new file.
        if store.folder.modified(f"{DATABASE}-journal") is not None:
            store.folder.rename(f"{DATABASE}-journal", f"{os.path.basename(aside)}-journal")
        with store.history.transaction() as connection:
            salvage(aside, connection)
    return aside, len(mined.kept(store))


def _aside_name(damage: Damage, now: float) -> str:
    return f"{damage.name}{_ASIDE}{time.strftime('%Y%m%dT%H%M%S', time.gmtime(now))}-{os.urandom(2).hex()}"
