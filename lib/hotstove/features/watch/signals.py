"""A watched session's state: the history of its edits, and the signals that await the next Stop."""

from hotstove.base.json_lines import JsonObject
from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.session_log import SESSIONS, SessionLog
from hotstove.shell.heredocs import without_heredocs

REVERT, RE_EDIT, FAILURE = "revert", "re-edit", "failure"
_EDITS, _SIGNALS = "watch-edits", "watch-signals"
_ROWS = 300


class Watched:
    """Hold `lock` around every use. It is on the one journal that is never cleared."""

    def __init__(self, files: StoreFiles, session: str) -> None:
        self.edits = SessionLog(files, session, _EDITS)
        self.signals = SessionLog(files, session, _SIGNALS)
        self.told = SessionLog(files, session, "watch-told")
        self.lock = self.told.lock


def extend(log: SessionLog, known: list[JsonObject], new: list[JsonObject]) -> None:
    """Append, and drop the older half of a journal that has grown full."""
    if len(known) + len(new) > _ROWS:
        log.clear()
        new = (known + new)[-_ROWS // 2 :]
    if new:
        log.append(*new)


def failure(call: str, tool: str, command: str, file: str) -> JsonObject:

    # Scrubbed first: a secret that is cut in half is no longer recognised.
    return {"signal": FAILURE, "call": call, "tool": tool, "file": file} | {
        "command": clip(one_line(scrub(without_heredocs(command)).strip().replace("\n", " ; ")), 300)
    }


def discard(files: StoreFiles, session: str | None) -> None:
    """One session's edits and signals or, given None, every session's."""
    if session is not None:
        watched = Watched(files, session)
        watched.edits.clear()
        watched.signals.clear()
        return
    folder = files.folder / SESSIONS
    for name in folder.names():
        if name.endswith((f".{_EDITS}.jsonl", f".{_SIGNALS}.jsonl")):
            folder.remove(name)
