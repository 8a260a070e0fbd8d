"""Per-session state: rows that parallel hooks append. It expires after a week."""

import os
import sys

from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder, Lock
from hotstove.base.json_lines import JsonObject, dump_line, load_lines
from hotstove.base.limits import MB
from hotstove.core.storage.files import StoreFiles

SESSIONS = "sessions"
DELIVERIES = "told"  # The topic of the lessons that a session was shown.
_MOST_BYTES = 4 * MB


class SessionLog:
    """One session's rows on one topic. Hold `lock` from reading to appending what depends on it."""

    def __init__(self, files: StoreFiles, session: str, topic: str, folder: Folder | None = None) -> None:
        self._folder: Folder = folder or files.folder / SESSIONS
        self._name = f"{fnv1a(session)}.{topic}.jsonl"
        self.lock = Lock(self._folder, self._name, files.timeout)

    def rows(self) -> list[JsonObject]:
        return load_lines(self._folder.read(self._name, _MOST_BYTES))

    def append(self, *rows: JsonObject) -> None:
        from hotstove.base.redact import scrub_all  # Slow, and a delivery does without it.

        self.append_clean(*map(scrub_all, rows))

    def append_clean(self, *rows: JsonObject) -> None:
        """For rows that hold only the client's ids, and text that has passed the gate."""
        self._folder.append(self._name, b"".join(map(dump_line, rows)))

    def clear(self) -> None:
        self._folder.remove(self._name)


def spare_folder(files: StoreFiles) -> Folder | None:
    """For when the store takes no writes. The system empties it. None if someone else has taken the name."""
    names = ("XDG_RUNTIME_DIR", "TMPDIR", "TEMP")
    base = next(filter(os.path.isabs, [os.environ.get(name, "") for name in names]), "/tmp")
    user = 0  # What Windows gives as every file's owner.
    if sys.platform != "win32":
        user = os.getuid()
    own = Folder(base, f"hotstove-{user}")
    own.create()
    return own / files.project.key if os.lstat(own.path).st_uid == user else None
