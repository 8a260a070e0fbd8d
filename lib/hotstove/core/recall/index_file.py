"""The trigger index as the hooks read it: plain JSON lines, derived from the store.

The first line is a header. It leads to a hash table for each event: a line with the offsets of its buckets.
A bucket is a line that maps keys to lines of entries, so a hook decodes only the lessons that may match.
"""

import json
import os
from io import BufferedIOBase

from hotstove.base.fnv import fnv1a
from hotstove.base.json_lines import JsonObject
from hotstove.base.limits import KB
from hotstove.core.recall import Entry
from hotstove.core.storage.files import StoreFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INDEXES = "index"
ENTRY_CACHE = "entries.msgpack"
LAYOUT = "6"  # Change it with the layout of the file or of an entry.
_HEADER_BYTES = 64 * KB
_PRIME = 1_000_003


class Index:
    def __init__(self, file: BufferedIOBase) -> None:
        self._file = file
        header = json.loads(file.readline(_HEADER_BYTES))
        self._body = file.tell()
        self.stamp: str = header["stamp"]
        self.settings: JsonObject = header["settings"]  # By dotted name, and what `on_index` adds.
        self.callbacks: dict[str, list[str]] = header["callbacks"]  # Who has on_prompt and on_tool on.
        self.facts: str = header["facts"]  # The remembered ones, ready to show.
        self.rules: list[Entry] = header["rules"]  # Those among the facts whose effect is counted.
        self.problem: str = header["problem"]  # Why it may lack some lessons.
        self._events: JsonObject = header["events"]  # Each has [families, offset of its table].
        self._forms: int = header["forms"]
        self.size: int = header["size"]
        if file.seek(0, os.SEEK_END) != self._body + self.size:
            raise ValueError("the index was cut short")

    def __del__(self) -> None:
        self._file.close()

    def families(self, event: str) -> str:
        """The kinds of key that lessons on this event have; empty if it has none."""
        return self._events[event][0] if event in self._events else ""

    def candidates(self, event: str, keys: set[str]) -> list[Entry]:
        """The lessons on this event that have one of these keys: see matching.py."""
        if event not in self._events:
            return []
        buckets = self._read(self._events[event][1])
        offsets = self._offsets({buckets[bucket_of(key, len(buckets))] for key in keys})
        return self._entries([offsets[key] for key in keys if key in offsets])

    def entries(self, event: str) -> list[Entry]:
        """Every lesson on this event."""
        buckets = self._read(self._events[event][1]) if event in self._events else ()
        return self._entries(list(self._offsets(set(buckets)).values()))

    def failing_forms(self) -> list[Entry]:
        """The `id`, `attempts`, `returns` and `last_seen` of every lesson that has one, active or not."""
        return list(self._read(self._forms))

    def _offsets(self, buckets: set[int]) -> dict[str, int]:
        return {key: offset for bucket in buckets for key, offset in self._read(bucket).items()}

    def _entries(self, offsets: list[int]) -> list[Entry]:
        return list({each["id"]: each for at in sorted(offsets) for each in self._read(at)}.values())

    def _read(self, offset: int) -> "Any":
        self._file.seek(self._body + offset)
        return json.loads(self._file.readline())


def bucket_of(key: str, buckets: int) -> int:
    return int.from_bytes(key.encode("utf-8", "surrogatepass")) % _PRIME % buckets


def index_name(files: StoreFiles) -> str:
    """Each worktree has its own, since each may have its own configuration."""
    return fnv1a(files.project.root) + ".jsonl"
