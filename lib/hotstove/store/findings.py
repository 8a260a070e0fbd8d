"""Stored findings, and the patterns that they make."""

from typing import Literal

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import EVIDENCE_PER_LESSON
from hotstove.model.finding import SEVERITIES, Finding, Pattern
from hotstove.store import Store, decisions

PER_DETECTOR = 5000


def add(store: Store, findings: list[Finding]) -> None:
    """A finding that is found again replaces itself."""
    rows = [(each.detector, each.id, each.key, each.session, each.time, each) for each in findings]
    if rows:
        store.history.write_many("REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?)", rows)


def of(store: Store, detector: str, key: str | None = None) -> list[Finding]:
    """Oldest first."""
    where, values = ("", ()) if key is None else (" AND key = ?", (key,))
    sql = f"SELECT finding FROM findings WHERE detector = ?{where} ORDER BY time, id"
    return store.history.records(Finding, sql, detector, *values)


def get(store: Store, detector: str, id: str, session: str) -> Finding | None:
    sql = "SELECT finding FROM findings WHERE detector = ? AND id = ? AND session = ?"
    return next(iter(store.history.records(Finding, sql, detector, id, session)), None)


def detectors(store: Store) -> list[str]:
    return [name for (name,) in store.history.rows("SELECT DISTINCT detector FROM findings")]


def patterns(store: Store, detector: str) -> list[Pattern]:
    """All but those that a person dismissed."""
    groups: dict[str, list[Finding]] = {}
    for finding in of(store, detector):
        groups.setdefault(finding.key, []).append(finding)
    states = dict(store.history.rows("SELECT id, state FROM patterns"))
    dismissed = decisions.dismissed(store)
    found = [summarise(group) for group in groups.values()]
    for pattern in found:
        pattern.state = states.get(pattern.id, "new")
    return [pattern for pattern in found if pattern.id not in dismissed]


def pattern_id(finding: Finding) -> str:
    return f"{finding.detector}-{fnv1a(finding.key)[-8:]}"


def summarise(group: list[Finding]) -> Pattern:
    """Worded as the best finding is, and scored higher for each further session."""
    best = max(group, key=lambda finding: (finding.score, finding.time))
    sessions = len({finding.session for finding in group})
    evidence = dict.fromkeys(item for finding in group for item in finding.evidence)
    return Pattern(
        id=pattern_id(best),
        detector=best.detector,
        key=best.key,
        type=best.type,
        subject=best.subject,
        pattern=best.pattern,
        lesson=best.lesson,
        trigger=best.trigger,
        evidence=list(evidence)[:EVIDENCE_PER_LESSON],
        score=best.score_after(sessions),
        severity=min((finding.severity for finding in group), key=SEVERITIES.index),
        role=best.role,
        count=len(group),
        sessions=sessions,
        cross_session=sessions > 1,
        last_seen=max(finding.time for finding in group),
        paths=list(dict.fromkeys(path for finding in group for path in finding.paths)),
        failed=best.failed,
        corrected=best.corrected,
        preview=best.preview,
    )


def mark(store: Store, ids: list[str], state: Literal["queued", "kept"]) -> None:
    """A pattern that was kept is never queued again."""
    verb = "REPLACE" if state == "kept" else "INSERT OR IGNORE"
    if ids:
        store.history.write_many(f"{verb} INTO patterns VALUES (?, ?)", [(id, state) for id in ids])


def prune(store: Store) -> None:
    for detector in detectors(store):
        store.history.write(
            "DELETE FROM findings WHERE rowid IN"
            " (SELECT rowid FROM findings WHERE detector = ? ORDER BY time DESC LIMIT -1 OFFSET ?)",
            detector,
            PER_DETECTOR,
        )
