"""Loading the trigger index, and telling when it is stale."""

import os
import time

from hotstove import __version__
from hotstove.base import paths
from hotstove.base.discovery import module_names
from hotstove.base.errors import OutOfTime, Unavailable
from hotstove.base.folder import Lock
from hotstove.base.limits import KB
from hotstove.core.recall.index_file import INDEXES, LAYOUT, Index, index_name
from hotstove.core.storage.files import DECISIONS, LESSONS, PLUGINS, REVISION, StoreFiles, machine_folder

_BUILDING = "building"  # This file is there during a build, and stays if the builder is killed.
_RETRY_SECONDS = 30.0
_SLOW_TO_BUILD = 100 * KB
_STALE = "The index of the lessons is being rebuilt, so the latest changes may be missing."


def load_index(files: StoreFiles, try_whole: bool = False) -> Index:
    """Rebuilt first if it is missing, damaged, or older than anything that it comes from.

    One that had to be built without history.db is rebuilt now and then, and at once with `try_whole`.
    A hook may get the stale one, while another process builds or when its own time is up.
    """
    current, index = stamp(files), last_index(files)
    is_due = index and index.problem and (try_whole or _is_old(_built(files)))
    if index and index.stamp == current and not is_due:
        return index
    if not files.budget:
        return _rebuild(files, current)
    # A change of settings or a forgotten lesson must hold at once.
    stale = index if index and index.stamp.partition("|")[0] == current.partition("|")[0] else None
    try:
        if built := _rebuild_alone(files, current, stale):
            return built
    except OutOfTime:
        if not stale:
            raise
    assert stale
    stale.problem = stale.problem or _STALE
    return stale


def _rebuild_alone(files: StoreFiles, current: str, stale: Index | None) -> Index | None:
    """None if the stale one should do: another hook is at it, or was killed at it a moment ago."""
    folder = files.folder / INDEXES
    try:
        with Lock(folder, "lock", files.timeout):
            if (latest := last_index(files)) and latest.stamp == current and not latest.problem:
                return latest
            if stale and stale.size > _SLOW_TO_BUILD and not _is_old(folder.modified(_BUILDING)):
                return None
            folder.touch(_BUILDING, time.time())
            try:
                return _rebuild(files, current)
            finally:
                folder.remove(_BUILDING)
    except OutOfTime:
        raise
    except Unavailable as error:
        if isinstance(error.__cause__, BlockingIOError) and stale:
            return None
    return _rebuild(files, current)  # That needs no lock, and no folder that takes writes.


def _rebuild(files: StoreFiles, current: str) -> Index:
    from hotstove.core.recall import compiler  # Heavy, and seldom needed.

    return compiler.rebuild(files, current)


def _built(files: StoreFiles) -> float | None:
    return (files.folder / INDEXES).modified(index_name(files))


def _is_old(when: float | None) -> bool:
    return abs(time.time() - (when or 0.0)) >= _RETRY_SECONDS


def last_index(files: StoreFiles) -> Index | None:
    """As it was last built. For Stop, which has no time to rebuild a large one."""
    try:
        file = (files.folder / INDEXES).open(index_name(files))
        return Index(file) if file else None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def sources(files: StoreFiles) -> list[str]:
    plugins = files.folder / PLUGINS
    of_machine = (LESSONS, REVISION, DECISIONS) if files.has_machine else ()
    return [
        *[machine_folder().file(name) for name in of_machine],
        paths.user_config(),
        paths.project_config(files.project.root),
        *[files.folder.file(name) for name in (LESSONS, REVISION, PLUGINS, DECISIONS)],
        *[plugins.file(name) for name in plugins.names() if name.endswith(".md")],
    ]


def stamp(files: StoreFiles) -> str:
    """Before the `|` is what a stale index must still agree with."""
    binding, others = [__version__, LAYOUT, *module_names("hotstove.features")], list[str]()
    for path in sources(files):
        marks = binding if path.endswith((".json", DECISIONS)) else others
        try:
            found = os.stat(path)
            # On Windows, ctime is when the file was made.
            marks.append(f"{found.st_ino}.{found.st_size}.{found.st_ctime_ns}.{found.st_mtime_ns}")
        except OSError:
            marks.append("")
    return f"{' '.join(binding)}|{' '.join(others)}"
