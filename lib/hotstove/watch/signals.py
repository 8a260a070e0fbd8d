"""A watched session's state: the trail of its edits, and the signals that await the next Stop."""

from __future__ import annotations

from hotstove.base.text import clip, one_line
from hotstove.store.journal import SESSIONS, Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.store import Store

REVERT, RE_EDIT, FAILURE = "revert", "re-edit", "failure"
_EDITS, _SIGNALS = "watch-edits", "watch-signals"
_ROWS = 300


class Watched:
    """Hold `lock` around every use. It is on the one journal that is never cleared."""

    def __init__(self, store: Store, session: str) -> None:
        self.edits = Journal(store, session, _EDITS)
        self.signals = Journal(store, session, _SIGNALS)
        self.told = Journal(store, session, "watch-told")
        self.lock = self.told.lock


def extend(journal: Journal, known: list[dict[str, Any]], new: list[dict[str, Any]]) -> None:
    """Append, and drop the older half of a journal that has grown full."""
    if len(known) + len(new) > _ROWS:
        journal.clear()
        new = (known + new)[-_ROWS // 2 :]
    if new:
        journal.append(*new)


def failure(call: str, tool: str, command: str, file: str) -> dict[str, Any]:
    from hotstove.base.redact import scrub

    # Scrubbed first: a secret that is cut in half is no longer recognised.
    return {"signal": FAILURE, "call": call, "tool": tool, "file": file} | {
        "command": clip(one_line(scrub(command).strip().replace("\n", " ; ")), 300)
    }


def discard(store: Store, session: str | None) -> None:
    """One session's edits and signals or, given None, every session's."""
    if session is not None:
        watched = Watched(store, session)
        watched.edits.clear()
        watched.signals.clear()
        return
    folder = store.folder / SESSIONS
    for name in folder.names():
        if name.endswith((f".{_EDITS}.jsonl", f".{_SIGNALS}.jsonl")):
            folder.remove(name)
