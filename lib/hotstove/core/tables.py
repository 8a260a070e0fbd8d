"""The SQL of the core's tables: mined lessons, statuses and findings."""

from typing import Literal

from hotstove.core.finding import Finding
from hotstove.core.lesson import Lesson, as_stored
from hotstove.core.storage.store import Store

FOLLOW_LESSONS = ("findings", "patterns", "mined", "statuses")
_FINDINGS_PER_DETECTOR = 5000


def mined_lessons(store: Store) -> list[Lesson]:
    """Also those that are not kept, and so are no lessons yet."""
    return store.history.records(Lesson, "SELECT lesson FROM mined ORDER BY rowid")


def mined_lesson(store: Store, id: str) -> Lesson | None:
    return next(iter(store.history.records(Lesson, "SELECT lesson FROM mined WHERE id = ?", id)), None)


def kept_mined_lessons(store: Store) -> list[Lesson]:
    return store.history.records(Lesson, "SELECT lesson FROM mined WHERE kept ORDER BY rowid")


def put_mined_lesson(store: Store, lesson: Lesson, keep: bool) -> bool:
    """Whether this made it deliverable. One that is kept stays so."""
    with store.history.transaction():
        was_kept = store.history.value("SELECT kept FROM mined WHERE id = ?", lesson.id)
        changed = store.history.write(
            "INSERT INTO mined VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET kept = max(kept, excluded.kept), lesson = excluded.lesson"
            " WHERE kept < excluded.kept OR lesson != excluded.lesson",
            lesson.id,
            keep,
            as_stored(lesson),
        )
        if changed and (keep or was_kept):
            store.history.after_commit(store.mark_changed)
    return keep and not was_kept


def keep_mined_lessons(store: Store, ids: list[str]) -> None:
    with store.history.transaction():
        store.history.write_many("UPDATE mined SET kept = 1 WHERE id = ?", [(id,) for id in ids])
        store.history.after_commit(store.mark_changed)


def remove_mined_lesson(store: Store, id: str) -> None:
    with store.history.transaction():
        store.history.write("DELETE FROM statuses WHERE lesson = ?", id)
        if store.history.value("SELECT kept FROM mined WHERE id = ?", id):
            store.history.after_commit(store.mark_changed)
        store.history.write("DELETE FROM mined WHERE id = ?", id)


def statuses(store: Store) -> dict[str, dict[str, str]]:
    """For each lesson's id, the reason for each status that was recorded."""
    found: dict[str, dict[str, str]] = {}
    for id, status, reason in store.history.rows("SELECT lesson, status, reason FROM statuses"):
        found.setdefault(id, {})[status] = reason
    return found


def put_status(store: Store, id: str, status: str, reason: str | None) -> None:
    where = "FROM statuses WHERE lesson = ? AND status = ?"
    if store.history.value(f"SELECT reason {where}", id, status) == reason:
        return
    with store.history.transaction():
        store.history.write(f"DELETE {where}", id, status)
        if reason is not None:
            store.history.write("INSERT INTO statuses VALUES (?, ?, ?)", id, status, reason)
        store.history.after_commit(store.mark_changed)


def pattern_states(store: Store) -> dict[str, Literal["new", "queued", "kept"]]:
    """A pattern that is not listed is new."""
    return dict(store.history.rows("SELECT id, state FROM patterns"))


def add_findings(store: Store, findings: list[Finding]) -> None:
    """A finding that is found again replaces itself."""
    rows = [(each.detector, each.id, each.key, each.session, each.time, each) for each in findings]
    if rows:
        store.history.write_many("REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?)", rows)


def findings_of(store: Store, detector: str, key: str | None = None) -> list[Finding]:
    """Oldest first."""
    where, values = ("", ()) if key is None else (" AND key = ?", (key,))
    sql = f"SELECT finding FROM findings WHERE detector = ?{where} ORDER BY time, id"
    return store.history.records(Finding, sql, detector, *values)


def get_finding(store: Store, detector: str, id: str, session: str) -> Finding | None:
    sql = "SELECT finding FROM findings WHERE detector = ? AND id = ? AND session = ?"
    return next(iter(store.history.records(Finding, sql, detector, id, session)), None)


def detectors_with_findings(store: Store) -> list[str]:
    return [name for (name,) in store.history.rows("SELECT DISTINCT detector FROM findings")]


def mark_patterns(store: Store, ids: list[str], state: Literal["queued", "kept"]) -> None:
    """A pattern that was kept is never queued again."""
    verb = "REPLACE" if state == "kept" else "INSERT OR IGNORE"
    if ids:
        store.history.write_many(f"{verb} INTO patterns VALUES (?, ?)", [(id, state) for id in ids])


def prune(store: Store, now: float) -> None:
    for detector in detectors_with_findings(store):
        store.history.write(
            "DELETE FROM findings WHERE rowid IN"
            " (SELECT rowid FROM findings WHERE detector = ? ORDER BY time DESC LIMIT -1 OFFSET ?)",
            detector,
            _FINDINGS_PER_DETECTOR,
        )
