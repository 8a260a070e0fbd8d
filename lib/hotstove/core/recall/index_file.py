"""The trigger index as the hooks read it: plain JSON lines, derived from the store.

The first line is a header. It leads to a line for each event, which maps each key to the offset of a
line of entries, so a hook decodes only the lessons that may match.
"""

import json
import os
from io import BufferedIOBase

from hotstove.base.fnv import fnv1a
from hotstove.base.json_lines import JsonObject
from hotstove.base.limits import KB
from hotstove.core.recall.context import Entry, MatchContext
from hotstove.core.recall.matching import keys_in
from hotstove.core.storage.files import StoreFiles

INDEXES = "index"
ENTRY_CACHE = "entries.msgpack"
LAYOUT = "5"  # Change it with the layout of the file or of an entry.
_HEADER_BYTES = 64 * KB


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
        self._events: JsonObject = header["events"]  # Each has [families, offset of its keys].
        self._forms: int = header["forms"]
        self.size: int = header["size"]
        if file.seek(0, os.SEEK_END) != self._body + self.size:
            raise ValueError("the index was cut short")

    def __del__(self) -> None:
        self._file.close()

    def families(self, event: str) -> str:
        """The kinds of key that lessons on this event have; empty if it has none."""
        return self._events[event][0] if event in self._events else ""

    def candidates(self, context: MatchContext) -> list[Entry]:
        """Every lesson that may be due on this event, and perhaps others."""
        if context.event.name not in self._events:
            return []
        families, table = self._events[context.event.name]
        offsets, found = json.loads(self._line(table)), {}
        for offset in sorted([offsets[key] for key in keys_in(context, families) if key in offsets]):
            found.update({entry["id"]: entry for entry in json.loads(self._line(offset))})
        return list(found.values())

    def entries(self, event: str) -> list[Entry]:
        """Every lesson on this event."""
        offsets = json.loads(self._line(self._events[event][1])).values() if event in self._events else ()
        return list({each["id"]: each for at in offsets for each in json.loads(self._line(at))}.values())

    def failing_forms(self) -> list[Entry]:
        """The `id`, `attempts`, `returns` and `last_seen` of every lesson that has one, active or not."""
        return list(json.loads(self._line(self._forms)))

    def _line(self, offset: int) -> bytes:
        self._file.seek(self._body + offset)
        return self._file.readline()


def index_name(files: StoreFiles) -> str:
    """Each worktree has its own, since each may have its own configuration."""
    return fnv1a(files.project.root) + ".jsonl"
