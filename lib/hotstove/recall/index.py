"""The trigger index as the hooks read it: plain JSON lines, derived from the store.

The first line is a header. It leads to a line for each event, which maps each key to the offset of a
line of entries, so a hook decodes only the lessons that may match.
"""

from __future__ import annotations

import os

from hotstove import __version__
from hotstove.base import paths, quickjson
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import KB
from hotstove.recall.matching import keys_in
from hotstove.store import DECISIONS, LESSONS, PLUGINS, REVISION, WATCH, Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from hotstove.recall.facts import Facts

    Entry = dict[str, Any]

INDEXES = "index"
_LAYOUT = "2"  # Change it with the layout of the file or of an entry.
_HEADER_BYTES = 64 * KB


class Index:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        header = quickjson.loads(file.readline(_HEADER_BYTES))
        self._body = file.tell()
        self.stamp: str = header["stamp"]
        self.settings: dict[str, Any] = header["settings"]  # By dotted name.
        self.watched: bool = header["watched"]  # Some session of the project is.
        self._events: dict[str, list[Any]] = header["events"]  # Each has [families, offset of its keys].
        if file.seek(0, os.SEEK_END) != self._body + header["size"]:
            raise ValueError("the index was cut short")

    def __del__(self) -> None:
        self._file.close()

    def families(self, event: str) -> str:
        """The kinds of key that lessons on this event have; empty if it has none."""
        return self._events[event][0] if event in self._events else ""

    def candidates(self, facts: Facts) -> list[Entry]:
        """Every lesson that may speak at this moment, and perhaps others."""
        if facts.moment.event not in self._events:
            return []
        families, table = self._events[facts.moment.event]
        offsets, found = self._line(table), {}
        for offset in sorted([offsets[key] for key in keys_in(facts, families) if key in offsets]):
            found.update({entry["id"]: entry for entry in self._line(offset)})
        return list(found.values())

    def _line(self, offset: int) -> Any:
        self._file.seek(self._body + offset)
        return quickjson.loads(self._file.readline())


def load_index(store: Store) -> Index:
    """Rebuilt first if it is missing, damaged, or older than anything that it comes from."""
    current = stamp(store)
    if file := (store.folder / INDEXES).open(index_name(store)):
        try:
            if (index := Index(file)).stamp == current:
                return index
        except (ValueError, LookupError, TypeError):
            pass
    from hotstove.recall import compiler

    return compiler.rebuild(store, current)


def index_name(store: Store) -> str:
    """Each worktree has its own, since each may have its own configuration."""
    return fnv1a(store.project.root) + ".jsonl"


def sources(store: Store) -> list[str]:
    plugins = store.folder / PLUGINS
    return [
        paths.user_config(),
        paths.project_config(store.project.root),
        *[store.folder.file(name) for name in (LESSONS, REVISION, WATCH, PLUGINS, DECISIONS)],
        *[plugins.file(name) for name in plugins.names() if name.endswith(".md")],
    ]


def stamp(store: Store) -> str:
    marks = [__version__, _LAYOUT]
    for path in sources(store):
        try:
            found = os.stat(path)
            marks.append(f"{found.st_ino}.{found.st_size}.{found.st_ctime_ns}")
        except OSError:
            marks.append("")
    return " ".join(marks)
