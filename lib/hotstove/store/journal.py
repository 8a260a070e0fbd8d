"""Per-session state: rows that parallel hooks append. It expires after a week."""

from __future__ import annotations

from hotstove.base import quickjson
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder, Lock
from hotstove.base.limits import MB
from hotstove.base.redact import scrub_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.store import Store

SESSIONS = "sessions"
_JOURNAL_BYTES = 4 * MB


class Journal:
    """One session's rows on one topic. Hold `lock` from reading to appending what depends on it."""

    def __init__(self, store: Store, session: str, topic: str) -> None:
        self._folder: Folder = store.folder / SESSIONS
        self._name = f"{fnv1a(session)}.{topic}.jsonl"
        self.lock = Lock(self._folder, self._name, store.patience)

    def rows(self) -> list[dict[str, Any]]:
        return quickjson.load_lines(self._folder.read(self._name, _JOURNAL_BYTES))

    def append(self, *rows: dict[str, Any]) -> None:
        lines = "".join([quickjson.dumps(scrub_all(row)) + "\n" for row in rows])
        self._folder.append(self._name, lines.encode())

    def clear(self) -> None:
        self._folder.remove(self._name)
