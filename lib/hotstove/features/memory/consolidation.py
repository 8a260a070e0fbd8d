"""Keeping memory true: archiving the stale, resolving contradictions, superseding restatements."""

from collections.abc import Callable

from msgspec import Struct

from hotstove.base.text import clip
from hotstove.common.settings import LocalModelSettings
from hotstove.core import repository, tables
from hotstove.core.finding import Finding, pattern_id
from hotstove.core.lesson import MINED, Lesson
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store
from hotstove.features.memory import archiving, observations
from hotstove.features.memory.judge import Judge
from hotstove.features.memory.observation import Observation
from hotstove.features.memory.settings import MemorySettings
from hotstove.features.memory.statements import Neighbours, Statement

_DETECTOR = "contradiction"
_Pair = frozenset[str]
_Test = Callable[[Statement, Statement], bool]


class ObservationChange(Struct, rename="camel"):
    id: str
    reason: str  # archived, restatement or contradiction
    text: str
    superseded_by: str = ""


class ConsolidationReport(Struct, kw_only=True, rename="camel"):
    dry_run: bool
    scanned: int
    archived: int
    superseded: int
    contradictions: int
    lesson_contradictions: int  # Queued for `review`. No lesson is changed.
    undecided: int  # Records with a swapped value or order that no judge ruled on. Both sides stay.
    judged: int  # Questions that the local model answered.
    skipped: int  # Beyond memory.contradictionScanMax, and so not checked for contradictions.
    changes: list[ObservationChange]
    lesson_pairs: list[list[str]]


class _Rulings:
    """Whether two statements contradict: by their negations, else by the judge, else it stays unknown."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.compatible: set[_Pair] = set()
        self.undecided: set[str] = set()

    def contradict(self, kept: Statement, statement: Statement) -> bool:
        if kept.denies(statement):
            return True
        if not kept.swapped(statement) and not kept.reverses(statement):
            return False
        ruling = self.judge.contradict(kept.text, statement.text)
        if ruling is None:
            self.undecided.add(statement.id)
        elif not ruling:
            self.compatible.add(frozenset((kept.id, statement.id)))
        return bool(ruling)

    def restate(self, kept: Statement, statement: Statement) -> bool:
        """A long sentence stays close to itself when a value in it changes, and any does when reversed."""
        new_value = any(char.isdigit() for word in kept.swapped(statement) for char in word)
        return (
            not (new_value or kept.reverses(statement))
            or frozenset((kept.id, statement.id)) in self.compatible
        )


def consolidate(
    store: Store, now: float, dry_run: bool = False, supersede: bool = True, contradictions: bool = True
) -> ConsolidationReport:
    """All is decided before anything is written, since a judge is slow and hooks are waiting."""
    rules, rulings = store.config[MemorySettings], _Rulings(Judge(store.config[LocalModelSettings]))
    revision = observations.last_revision(store)
    everything = {each.id: each for each in observations.recent(store, -1)}
    stale = dict.fromkeys(id for id in archiving.stale(store, now) if id in everything)
    left = [each for each in everything.values() if each.id not in stale]
    statements = {each.id: _statement(each) for each in left} if supersede or contradictions else {}
    protected = {each.id for each in left if each.restored}

    rivals, skipped = _rival_lessons(store, rulings) if contradictions else ([], 0)
    concluding = [statements[each.id] for each in left if each.conclusion] if contradictions else []
    newest = concluding[: rules.contradiction_scan_max]
    denied = _losers(
        newest, rules.contradiction_min_similarity, Statement.shares_subject, rulings.contradict, protected
    )
    best = sorted(left, key=lambda each: (-each.salience, -each.time)) if supersede else []
    remaining = [statements[each.id] for each in best if each.id not in denied]
    restated = _losers(
        remaining, rules.supersede_threshold, Statement.negates_alike, rulings.restate, protected
    )
    denied = {loser: restated.get(winner, winner) for loser, winner in denied.items()}

    changes = [ObservationChange(id, "archived", everything[id].statement) for id in stale]
    for reason, winners in (("contradiction", denied), ("restatement", restated)):
        changes += [
            ObservationChange(id, reason, everything[id].statement, winner) for id, winner in winners.items()
        ]
    if not dry_run:
        changes = _apply(store, changes, revision)
        tables.add_findings(store, rivals)
        tables.mark_patterns(store, list(map(pattern_id, rivals)), "queued")
    reasons = [change.reason for change in changes]
    return ConsolidationReport(
        dry_run=dry_run,
        scanned=len(everything),
        archived=reasons.count("archived"),
        superseded=reasons.count("restatement"),
        contradictions=reasons.count("contradiction"),
        lesson_contradictions=len(rivals),
        undecided=len(rulings.undecided - denied.keys() - restated.keys()),
        judged=rulings.judge.answered,
        skipped=skipped + len(concluding) - len(newest),
        changes=changes,
        lesson_pairs=[finding.detail["lessons"] for finding in rivals],
    )


def _statement(seen: Observation) -> Statement:
    """Two sessions that both said only "Done!" are alike if they touched the same files."""
    return Statement(
        seen.id, seen.statement if seen.conclusion else seen.text, f"{seen.profile} {seen.origin}"
    )


def _losers(
    ranked: list[Statement], threshold: float, relevant: _Test, beats: _Test, protected: set[str]
) -> dict[str, str]:
    """Each loser's winner. A statement is compared with winners only, so that likeness does not chain."""
    winners, losers = Neighbours(ranked, threshold), {}
    for statement in ranked:
        rivals = [] if statement.id in protected else winners.near(statement, relevant)
        if winner := next((rival for rival in rivals if beats(rival, statement)), None):
            losers[statement.id] = winner.id
        else:
            winners.add(statement)
    return losers


def _apply(store: Store, changes: list[ObservationChange], revision: int) -> list[ObservationChange]:
    """Without those whose sessions went on in the meantime. In parts, so that a Stop can get in between."""
    applied = []
    for start in range(0, len(changes), 1000):
        with store.history.transaction():
            # This run's own changes are the only ones that leave a record inactive.
            moved = observations.active_since(store, revision)
            part = [
                each for each in changes[start : start + 1000] if not moved & {each.id, each.superseded_by}
            ]
            archiving.archive(store, [each.id for each in part if each.reason == "archived"])
            for reason in ("contradiction", "restatement"):
                archiving.supersede(
                    store, {each.id: each.superseded_by for each in part if each.reason == reason}, reason
                )
        applied += part
    return applied


def _rival_lessons(store: Store, rulings: _Rulings) -> tuple[list[Finding], int]:
    """Pairs that a person has not yet ruled on, and how many lessons were not checked."""
    rules, everything = store.config[MemorySettings], repository.all_lessons(store)
    checked = {lesson.id: lesson for lesson in everything[: rules.contradiction_scan_max]}
    statements = [Statement(lesson.id, lesson.text, lesson.plugin) for lesson in checked.values()]
    earlier, dismissed = (
        Neighbours(statements, rules.contradiction_min_similarity),
        decisions.dismissed(store),
    )
    found = []
    for statement in statements:
        for other in earlier.near(statement, Statement.shares_subject):
            one, another = checked[other.id], checked[statement.id]
            # Mined lessons share their templates, so two of them are alike without disagreeing.
            if one.source == another.source == MINED:
                continue
            if other.reverses(statement) or rulings.contradict(other, statement):
                found.append(_finding(one, another))
        earlier.add(statement)
    undismissed = [each for each in found if pattern_id(each) not in dismissed]
    return undismissed, len(everything) - len(checked)


def _finding(one: Lesson, other: Lesson) -> Finding:
    key = " ".join(sorted((one.id, other.id)))
    return Finding(
        detector=_DETECTOR,
        id=key,
        key=key,
        type="Contradiction",
        subject=one.id,
        pattern=f"{clip(one.text, 80)} / {clip(other.text, 80)}",
        lesson=other.text,
        score=0.9,
        severity="high",
        detail={"lessons": [one.id, other.id], "texts": [one.text, other.text]},
    )
