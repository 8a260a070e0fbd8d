"""What detectors report."""

from typing import Any, Literal

from msgspec import Struct

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import EVIDENCE_PER_LESSON
from hotstove.core.lesson import Evidence, Trigger

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


class Finding(Struct, kw_only=True, omit_defaults=True):
    """One occurrence of something that may be worth a lesson."""

    detector: str
    id: str  # The same whenever this occurrence is found again.
    key: str  # Shared by every occurrence of one pattern.
    type: str
    subject: str  # A tool, program or review id.
    pattern: str  # One line for a table.
    lesson: str  # The proposed wording.
    trigger: Trigger | None = None
    evidence: list[Evidence] = []
    score: float
    severity: Severity = "medium"
    role: str = "workers"
    session: str = ""
    time: float = 0.0
    paths: list[str] = []
    failed: str = ""
    corrected: str = ""
    preview: str = ""  # Clipped output: shown as data, and never part of a lesson.
    certain: bool = False  # A person said it so plainly that it needs no review.
    tags: list[str] = []  # For its lesson.
    detail: dict[str, Any] = {}  # Private to the detector and whatever consumes its findings.

    def score_after(self, sessions: int) -> float:
        """Each further session that shows the same thing takes away three tenths of the doubt."""
        return round(1 - (1 - self.score) * 0.7 ** (sessions - 1), 2)


class Pattern(Struct, kw_only=True):
    """The findings that share a key, as one row for a person to judge."""

    id: str
    detector: str
    key: str
    type: str
    subject: str
    pattern: str
    lesson: str
    trigger: Trigger | None
    evidence: list[Evidence]
    score: float
    severity: Severity
    role: str
    count: int
    sessions: int
    cross_session: bool
    last_seen: float
    paths: list[str]
    failed: str
    corrected: str
    preview: str
    state: Literal["new", "queued", "kept"] = "new"
    risky: bool = False  # Its fix is dangerous, so it is never kept unless a person accepts it in `review`.
    reason: str = ""  # Why it is risky.
    certain: bool = False
    tags: list[str] = []


def pattern_id(finding: Finding) -> str:
    return pattern_id_of(finding.detector, finding.key)


def pattern_id_of(detector: str, key: str) -> str:
    return f"{detector}-{fnv1a(key)[-8:]}"


def summarise(group: list[Finding]) -> Pattern:
    """Worded as the best finding is, and scored higher for each further session."""
    best = max(group, key=lambda finding: (finding.certain, finding.score, finding.time))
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
        certain=best.certain,
        tags=best.tags,
    )
