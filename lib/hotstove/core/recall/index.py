"""Loading the trigger index, and telling when it is stale."""

import os

from hotstove import __version__
from hotstove.base import paths
from hotstove.base.discovery import module_names
from hotstove.core.recall.index_file import INDEXES, LAYOUT, Index, index_name
from hotstove.core.storage.files import DECISIONS, LESSONS, PLUGINS, REVISION, StoreFiles, machine_folder


def load_index(files: StoreFiles, try_whole: bool = False) -> Index:
    """Rebuilt first if it is missing, damaged, or older than anything that it comes from.

    With `try_whole`, also if it had to be built without history.db.
    """
    current, index = stamp(files), last_index(files)
    if index and index.stamp == current and not (try_whole and index.problem):
        return index
    from hotstove.core.recall import compiler  # Heavy, and seldom needed.

    return compiler.rebuild(files, current)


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
    marks = [__version__, LAYOUT, *module_names("hotstove.features")]
    for path in sources(files):
        try:
            found = os.stat(path)
            # On Windows, ctime is when the file was made.
            marks.append(f"{found.st_ino}.{found.st_size}.{found.st_ctime_ns}.{found.st_mtime_ns}")
        except OSError:
            marks.append("")
    return " ".join(marks)
