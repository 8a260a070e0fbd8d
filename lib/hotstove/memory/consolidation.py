"""Keeping memory true: archiving the stale, resolving contradictions, superseding restatements."""

from collections.abc import Callable

from msgspec import Struct

from hotstove.base.text import clip
from hotstove.memory import ageing, observations
from hotstove.memory.claims import Claim, Neighbours
from hotstove.memory.judge import Judge
from hotstove.memory.observations import Observation
from hotstove.model.finding import Finding
from hotstove.model.lesson import MINED, Lesson
from hotstove.store import Store, decisions, findings, lessons

_DETECTOR = "contradiction"
_Pair = frozenset[str]
_Test = Callable[[Claim, Claim], bool]


class Change(Struct, rename="camel"):
    id: str
    reason: str  # archived, restatement or contradiction
    text: str
    superseded_by: str = ""


class Report(Struct, kw_only=True, rename="camel"):
    dry_run: bool
    scanned: int
    archived: int
    superseded: int
    contradictions: int
    lesson_contradictions: int  # Queued for `review`. No lesson is changed.
    undecided: int  # Records with a swapped value or order that no judge ruled on. Both sides stay.
    judged: int  # Questions that the local model answered.
    skipped: int  # Beyond memory.contradictionScanMax, and so not checked for contradictions.
    changes: list[Change]
    lesson_pairs: list[list[str]]


class _Rulings:
    """Whether two claims contradict: by their negations, else by the judge, else it stays unknown."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.compatible: set[_Pair] = set()
        self.undecided: set[str] = set()

    def contradict(self, kept: Claim, claim: Claim) -> bool:
        if kept.denies(claim):
            return True
        if not kept.swapped(claim) and not kept.reverses(claim):
            return False
        ruling = self.judge.contradict(kept.text, claim.text)
        if ruling is None:
            self.undecided.add(claim.id)
        elif not ruling:
            self.compatible.add(frozenset((kept.id, claim.id)))
        return bool(ruling)

    def restate(self, kept: Claim, claim: Claim) -> bool:
        """A long sentence stays close to itself when a value in it changes, and any does when reversed."""
        new_value = any(char.isdigit() for word in kept.swapped(claim) for char in word)
        return not (new_value or kept.reverses(claim)) or frozenset((kept.id, claim.id)) in self.compatible


def consolidate(
    store: Store, now: float, dry_run: bool = False, supersede: bool = True, contradictions: bool = True
) -> Report:
    """All is decided before anything is written, since a judge is slow and hooks are waiting."""
    rules, rulings = store.config.memory, _Rulings(Judge(store.config.local_model))
    revision = store.history.value("SELECT coalesce(max(revision), 0) FROM observations")
    everything = {each.id: each for each in observations.recent(store, -1)}
    stale = dict.fromkeys(id for id in ageing.stale(store, now) if id in everything)
    left = [each for each in everything.values() if each.id not in stale]
    claims = {each.id: _claim(each) for each in left} if supersede or contradictions else {}
    protected = {each.id for each in left if each.restored}

    rivals, skipped = _rival_lessons(store, rulings) if contradictions else ([], 0)
    telling = [claims[each.id] for each in left if each.gist] if contradictions else []
    newest = telling[: rules.contradiction_scan_max]
    denied = _losers(
        newest, rules.contradiction_min_similarity, Claim.shares_subject, rulings.contradict, protected
    )
    best = sorted(left, key=lambda each: (-each.salience, -each.time)) if supersede else []
    standing = [claims[each.id] for each in best if each.id not in denied]
    restated = _losers(standing, rules.supersede_threshold, Claim.negates_alike, rulings.restate, protected)
    denied = {loser: restated.get(winner, winner) for loser, winner in denied.items()}

    changes = [Change(id, "archived", everything[id].statement) for id in stale]
    for reason, winners in (("contradiction", denied), ("restatement", restated)):
        changes += [Change(id, reason, everything[id].statement, winner) for id, winner in winners.items()]
    if not dry_run:
        changes = _apply(store, changes, revision)
        findings.add(store, rivals)
        findings.mark(store, list(map(findings.pattern_id, rivals)), "queued")
    reasons = [change.reason for change in changes]
    return Report(
        dry_run=dry_run,
        scanned=len(everything),
        archived=reasons.count("archived"),
        superseded=reasons.count("restatement"),
        contradictions=reasons.count("contradiction"),
        lesson_contradictions=len(rivals),
        undecided=len(rulings.undecided - denied.keys() - restated.keys()),
        judged=rulings.judge.answered,
        skipped=skipped + len(telling) - len(newest),
        changes=changes,
        lesson_pairs=[finding.detail["lessons"] for finding in rivals],
    )


def _claim(seen: Observation) -> Claim:
    """Two sessions that both said only "Done!" are alike if they touched the same files."""
    return Claim(seen.id, seen.statement if seen.gist else seen.text, f"{seen.profile} {seen.origin}")


def _losers(
    ranked: list[Claim], threshold: float, relevant: _Test, beats: _Test, protected: set[str]
) -> dict[str, str]:
    """Each loser's winner. A claim is compared with winners only, so that likeness does not chain."""
    winners, losers = Neighbours(ranked, threshold), {}
    for claim in ranked:
        rivals = [] if claim.id in protected else winners.near(claim, relevant)
        if winner := next((rival for rival in rivals if beats(rival, claim)), None):
            losers[claim.id] = winner.id
        else:
            winners.add(claim)
    return losers


def _apply(store: Store, changes: list[Change], revision: int) -> list[Change]:
    """Without those whose sessions went on in the meantime. In parts, so that a Stop can get in between."""
    applied = []
    for start in range(0, len(changes), 1000):
        with store.history.transaction():
            # This run's own changes are the only ones that leave a record inactive.
            since = "SELECT id FROM observations WHERE revision > ? AND +state = 'active'"
            moved = {id for (id,) in store.history.rows(since, revision)}
            part = [
                each for each in changes[start : start + 1000] if not moved & {each.id, each.superseded_by}
            ]
            ageing.archive(store, [each.id for each in part if each.reason == "archived"])
            for reason in ("contradiction", "restatement"):
                ageing.supersede(
                    store, {each.id: each.superseded_by for each in part if each.reason == reason}, reason
                )
        applied += part
    return applied


def _rival_lessons(store: Store, rulings: _Rulings) -> tuple[list[Finding], int]:
    """Pairs that a person has not yet ruled on, and how many lessons were not checked."""
    rules, everything = store.config.memory, lessons.all_lessons(store)
    checked = {lesson.id: lesson for lesson in everything[: rules.contradiction_scan_max]}
    claims = [Claim(lesson.id, lesson.lesson, lesson.plugin) for lesson in checked.values()]
    earlier, dismissed = Neighbours(claims, rules.contradiction_min_similarity), decisions.dismissed(store)
    found = []
    for claim in claims:
        for other in earlier.near(claim, Claim.shares_subject):
            one, another = checked[other.id], checked[claim.id]
            # Mined lessons share their templates, so two of them are alike without disagreeing.
            if one.source == another.source == MINED:
                continue
            if other.reverses(claim) or rulings.contradict(other, claim):
                found.append(_finding(one, another))
        earlier.add(claim)
    undismissed = [each for each in found if findings.pattern_id(each) not in dismissed]
    return undismissed, len(everything) - len(checked)


def _finding(one: Lesson, other: Lesson) -> Finding:
    key = " ".join(sorted((one.id, other.id)))
    return Finding(
        detector=_DETECTOR,
        id=key,
        key=key,
        type="Contradiction",
        subject=one.id,
        pattern=f"{clip(one.lesson, 80)} / {clip(other.lesson, 80)}",
        lesson=other.lesson,
        score=0.9,
        severity="high",
        detail={"lessons": [one.id, other.id]},
    )
