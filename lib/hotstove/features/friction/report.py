"""session-learnings.md: append-only Markdown, headed by session."""

import json
import os

from msgspec import Struct

from hotstove.base.documents import decode
from hotstove.base.folder import Lock
from hotstove.base.limits import MB
from hotstove.base.redact import scrub
from hotstove.base.text import one_line
from hotstove.core.storage.store import Store
from hotstove.features.friction import endings, message_log, tables
from hotstove.features.friction.agents import Session
from hotstove.features.friction.entries import HEADINGS, OTHER, ReportEntry, stamp
from hotstove.features.friction.settings import REPORT, FrictionSettings, is_on

REPORT_BYTES = 5 * MB
_ORDER = [*HEADINGS.values(), OTHER]
_BATCH = 300  # What a hook has time for.
_TAIL = "friction-report"


class ReportSection(Struct):
    category: str  # Its heading.
    entries: list[str]


class Tail(Struct):
    """How the report ends. Text is kept here first, so that a crash neither loses nor repeats it."""

    size: int = 0  # Before `unwritten`.
    unwritten: str = ""
    block: str = ""
    heading: str = ""
    time: float = 0.0


def path(store: Store) -> str:
    return store.folder.file(REPORT)


def text(store: Store, now: float) -> str:
    """With everything that was pending; nothing if there is no report."""
    flush(store, now)
    return decode(store.folder.read(REPORT) or b"", path(store))


def sections(store: Store, now: float) -> list[ReportSection]:
    """Each category's bullets from every session. The four deterministic ones are there even if empty."""
    found: dict[str, list[str]] = {heading: [] for heading in _ORDER}
    bullets: list[str] = []
    for line in text(store, now).split("\n"):
        if line.startswith("#"):
            bullets = found.setdefault(line[4:].strip(), []) if line.startswith("### ") else []
        elif line.startswith("- "):
            bullets.append(line[2:])
        elif line.startswith("  ") and bullets:
            bullets[-1] += line[1:]
    return [ReportSection(name, entries) for name, entries in found.items() if entries or name in _ORDER[:4]]


def flush(store: Store, now: float) -> None:
    while catch_up(store, now, force=True):
        pass


def catch_up(store: Store, now: float, force: bool = False) -> bool:
    """Flush, if the interval has passed. True if there may be more to flush."""
    if not is_on(store):
        return False
    endings.settle(store, now)
    tail = store.history.get(_TAIL, Tail) or Tail()
    oldest = [entry for _, entry in tables.pending_entries(store, 1)]
    interval = store.config[FrictionSettings].flush_interval_seconds
    due = oldest and (force or abs(now - (tail.time or oldest[0].queued)) >= interval)
    if not (due or tail.unwritten):
        return False
    with Lock(store.folder, "friction.lock", store.timeout):
        tail = store.history.get(_TAIL, Tail) or Tail()
        _write(store, tail)
        _rotate(store, now)
        count = _take_pending(store, tail, now)
        _write(store, store.history.get(_TAIL, Tail) or tail)
    return count == _BATCH


def _take_pending(store: Store, tail: Tail, now: float) -> int:
    history = store.history
    if (size := _size(store)) != tail.size:  # Rotated, edited or deleted.
        tail = Tail(size)
    with history.transaction():
        pending = tables.pending_entries(store, _BATCH)
        starts = {each.session: _start(store, each) for _, each in reversed(pending)}
        pending.sort(
            key=lambda pair: (starts[pair[1].session], pair[1].session, _ORDER.index(_heading(pair[1])))
        )
        tables.mark_flushed(store, [row for row, _ in pending])
        for _, entry in pending:
            if not entry.routine:
                _add(tail, entry, starts[entry.session])
            if not entry.logged:
                message_log.append_learning(store, entry, now)
        tail.time = now
        history.put(_TAIL, tail)
    return len(pending)


def _add(tail: Tail, entry: ReportEntry, start: float) -> None:
    if tail.block != (block := entry.session or stamp(start)):
        gap = "\n" if tail.size or tail.unwritten else ""
        tail.unwritten += f"{gap}## Session Learnings — {stamp(start)}\n"
        tail.block, tail.heading = block, ""
    if tail.heading != _heading(entry):
        tail.heading = _heading(entry)
        tail.unwritten += f"\n### {tail.heading}\n\n"
    tail.unwritten += f"- {one_line(entry.title + entry.detail)}\n"
    if tail.heading == OTHER:
        tail.unwritten += f"  {one_line(json.dumps(entry.body, ensure_ascii=False))}\n"


def _write(store: Store, tail: Tail) -> None:
    if not tail.unwritten:
        return
    data = scrub(tail.unwritten).encode()
    landed = (store.folder.read(REPORT) or b"")[tail.size :] if _size(store) > tail.size else b""
    if landed and data.startswith(landed):  # A crash cut this very write short.
        with open(store.folder.descriptor(REPORT, os.O_WRONLY), "wb") as file:
            file.truncate(tail.size)
    store.folder.append(REPORT, data, durable=True)
    tail.size, tail.unwritten = _size(store), ""
    store.history.put(_TAIL, tail)


def _rotate(store: Store, now: float) -> None:
    if _size(store) > REPORT_BYTES:
        day, clock = stamp(now)[:10], stamp(now).replace(":", "")
        name = REPORT.replace(".md", f"-{day}.md")
        taken = store.folder.modified(name) is not None
        store.folder.rename(REPORT, name.replace(day, clock) if taken else name)


def _size(store: Store) -> int:
    if (file := store.folder.open(REPORT)) is None:
        return 0
    with file:
        return file.seek(0, os.SEEK_END)


def _start(store: Store, entry: ReportEntry) -> float:
    session = tables.get_state(store, Session, entry.session)
    return session.start if session else entry.time


def _heading(entry: ReportEntry) -> str:
    return HEADINGS.get(entry.category, OTHER)
