"""Finding what is broken in a store, and setting it aside. Nothing that held data is ever deleted."""

import os
import sqlite3
import stat
import time
from collections.abc import Iterator

import msgspec

from hotstove.base import faults, paths
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.folder import Folder, explain, is_link
from hotstove.core import extensions, guards, tables
from hotstove.core.storage.files import DECISIONS, LESSONS, MACHINE, PLUGINS, PROJECT_FILE, REVISION
from hotstove.core.storage.lesson_file import (
    file_owners,
    location,
    parse_lesson_file,
    preamble,
    read_lesson_file,
    render_lesson_file,
)
from hotstove.core.storage.migrations import CORRUPT, DATABASE, error_code
from hotstove.core.storage.salvage import salvage
from hotstove.core.storage.session_log import SESSIONS
from hotstove.core.storage.store import Store

NOT_UTF8 = "is not UTF-8 text"
_ASIDE = ".broken-"
_FILES = {LESSONS, DATABASE, f"{DATABASE}-journal", DECISIONS, REVISION, PROJECT_FILE, "lock", faults.LOG}
_FOLDERS_OF_FILES = {PLUGINS, SESSIONS, "index", "runs", "checkouts", "backlog"}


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
        mode = stat.S_IFLNK if is_link(folder.file(name)) else mode  # A junction's mode is a folder's.
        if problem := _wrong_kind(folder.parts, name, mode):
            yield Damage(folder, name, problem)
        elif stat.S_ISDIR(mode):
            yield from _misplaced_in(folder / name, key)


def _wrong_kind(parents: tuple[str, ...], name: str, mode: int) -> str:
    if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
        return "is a symbolic link" if stat.S_ISLNK(mode) else "is not a regular file"
    if parents[:1] == ("idle",):
        return ""  # The names there mirror the user's own folders.
    flat = _FOLDERS_OF_FILES.union(*(getattr(each, "FLAT", ()) for each in extensions.modules("folders")))
    must_be_file = name in _FILES or not flat.isdisjoint(parents)
    must_be_folder = name in {*flat, "projects", "idle", MACHINE} or parents == ("projects",)
    if stat.S_ISDIR(mode):
        return "is a folder, and should be a file" if must_be_file else ""
    return "is not a folder" if must_be_folder and not must_be_file else ""


def broken_history(store: Store) -> Damage | None:
    """One that is locked, or has a newer format, is not broken: that raises."""
    try:
        if not store.history.exists():
            return None
        if store.history.is_intact():
            tables.kept_mined_lessons(store)
            return None
    except Unavailable as error:
        if error_code(error.__cause__) not in CORRUPT:
            raise
    except (sqlite3.DatabaseError, ValueError):
        pass
    return Damage(store.folder, DATABASE, "is corrupt")


def broken_lesson_files(store: Store) -> dict[str, Damage]:
    """By plugin. An entry with a typo is no damage: it is kept for its writer to fix."""
    found = {}
    for plugin in file_owners(store):
        try:
            read_lesson_file(store, plugin)
        except Unavailable:
            raise
        except HotstoveError:
            found[plugin] = Damage(*location(store, plugin), NOT_UTF8)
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


def replace_lesson_file(store: Store, plugin: str, damage: Damage, now: float) -> tuple[str, int]:
    """Where the original went, and how many of its lessons could be read and were kept."""
    with store.lock():
        data, aside = damage.folder.read(damage.name) or b"", _aside_name(damage, now)
        text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        file = parse_lesson_file(text, damage.folder.file(damage.name), plugin)
        file.preamble, file.entries = preamble(store.project.label), [e for e in file.entries if e.lesson]
        damage.folder.write(aside, data, durable=True)
        damage.folder.write(damage.name, render_lesson_file(file).encode(), durable=True)
    return damage.folder.file(aside), len(file.entries)


def replace_history(store: Store, damage: Damage, now: float) -> tuple[str, int]:
    """Where the original went, and how many of its mined lessons could be read and were kept."""
    with store.lock():
        store.history.close()
        aside = set_aside(damage, now)
        # Left behind, its journal would be played back into the new file.
        if store.folder.modified(f"{DATABASE}-journal") is not None:
            store.folder.rename(f"{DATABASE}-journal", f"{os.path.basename(aside)}-journal")
        store.folder.touch(DATABASE, now)
        salvage(aside, store.folder.file(DATABASE))
    return aside, len(tables.kept_mined_lessons(store))


def _aside_name(damage: Damage, now: float) -> str:
    return f"{damage.name}{_ASIDE}{time.strftime('%Y%m%dT%H%M%S', time.gmtime(now))}-{os.urandom(2).hex()}"
