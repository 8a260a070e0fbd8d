"""What building a large index has worked out for each lesson.

With it a rebuild does only the lessons that changed, and one that ran out of time is taken up by the next.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from msgspec import DecodeError, Struct, json, msgpack

from hotstove import __version__
from hotstove.base.errors import Unavailable
from hotstove.base.redact import has_secret
from hotstove.core.lesson import Lesson, with_folder
from hotstove.core.recall.index_file import ENTRY_CACHE, INDEXES, LAYOUT
from hotstove.core.storage import lesson_entry
from hotstove.core.storage.files import StoreFiles

Wording = dict[str, Any]
_VERSION = f"{__version__} {LAYOUT}"
_LEAST_PROGRESS = 200  # Each hook does so many, however late it is.


class CachedEntries(Struct):
    version: str = _VERSION
    parsed: dict[bytes, Lesson] = {}
    worded: dict[bytes, Wording] = {}


class EntryCache:
    """Its methods raise OutOfTime when a hook's budget is spent."""

    def __init__(self, files: StoreFiles, word: Callable[[Lesson], Wording]) -> None:
        self._files, self._word = files, word
        self._known, self._used, self._added = CachedEntries(), CachedEntries(), 0
        with suppress(Unavailable, DecodeError):
            stored = msgpack.decode((files.folder / INDEXES).read(ENTRY_CACHE) or b"", type=CachedEntries)
            self._known = stored if stored.version == _VERSION else self._known

    def parse(self, id: str, text: str, plugin: str) -> tuple[Lesson, list[str]]:
        """As lesson_entry.parse, without the notes."""
        key = _digest(f"{plugin}\n{text}".encode())
        if (lesson := self._known.parsed.get(key)) is None:
            self._check_time()
            lesson = lesson_entry.parse(id, text, plugin)[0]
            if has_secret(text):  # Typed into the file by hand, and not to be copied.
                return lesson, []
            self._known.parsed[key] = lesson
            self._added += 1
        self._used.parsed[key] = lesson
        return lesson, []

    def word(self, lesson: Lesson) -> Wording:
        key = _digest(json.encode([with_folder(lesson), lesson.trigger.match]))
        if (wording := self._known.worded.get(key)) is None:
            self._check_time()
            wording = self._known.worded[key] = self._word(lesson)
            self._added += 1
        self._used.worded[key] = wording
        return wording

    def save(self, is_complete: bool) -> None:
        """Only a complete build knows which entries are no longer needed."""
        if self._added or (is_complete and len(self._used.parsed) < len(self._known.parsed)):
            with suppress(Unavailable):
                data = msgpack.encode(self._used if is_complete else self._known)
                (self._files.folder / INDEXES).write(ENTRY_CACHE, data)

    def _check_time(self) -> None:
        if self._files.budget and self._added >= _LEAST_PROGRESS:
            self._files.budget.check("building the index of the lessons")


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=12).digest()
