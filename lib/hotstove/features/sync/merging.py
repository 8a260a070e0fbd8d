"""Deciding what each lesson becomes, here and on the server. It reads and writes nothing."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.limits import EVIDENCE_PER_LESSON
from hotstove.common.privacy import PrivacyCheck, Withheld, check_lessons, with_withheld
from hotstove.core.lesson import Lesson, with_evidence
from hotstove.core.merge import merged
from hotstove.features.sync.local_lessons import LocalLesson
from hotstove.features.sync.records import Stamp, Support, SyncRecord, Version, advice, fits, stamp
from hotstove.features.sync.replica import Agreed, Replica
from hotstove.miner.machine_facts import stays_on_machine

Move = Literal["send", "take", "stay"]
_REF_CHARS = 500


class SyncStep(Struct):
    key: str
    before: LocalLesson | None
    after: LocalLesson
    stamp: Stamp


class SyncPlan(Struct):
    steps: list[SyncStep] = []
    outgoing: list[SyncRecord] = []
    withheld: list[Withheld] = []


class Merger(Struct):
    replica: Replica
    agreed: dict[str, Agreed]
    machine: str
    check: PrivacyCheck
    profile: str
    full: bool

    def plan(self, local_lessons: dict[str, LocalLesson], apart: set[str]) -> SyncPlan:
        plan = SyncPlan()
        for key in dict.fromkeys([*local_lessons, *self.replica.versions]):
            if key not in apart and (step := self._step(key, local_lessons.get(key), plan)):
                if not step.after.forgotten:
                    self._pool_support(step, plan)
                plan.steps.append(step)
        return plan

    def _step(self, key: str, ours: LocalLesson | None, plan: SyncPlan) -> SyncStep | None:
        versions, last = self.replica.versions.get(key, {}), self.agreed.get(key)
        top = max((stamp(machine, version) for machine, version in versions.items()), default=None)
        theirs = versions[top.machine] if top else None
        if theirs and theirs.lesson and stays_on_machine(theirs.lesson):
            return None  # An earlier version sent it.
        move = _move(ours, top, last, self.full)
        if move == "send" and ours:
            return self._send(key, ours, theirs, top or (last and last.stamp) or Stamp(), plan)
        if move == "take" and top and theirs:
            after = _taken(ours, theirs, last.id if last else key, self.profile, self.check)
            return SyncStep(key, ours, after, top) if after else None
        return SyncStep(key, ours, ours, top) if ours and top else None

    def _send(
        self, key: str, ours: LocalLesson, theirs: Version | None, base: Stamp, plan: SyncPlan
    ) -> SyncStep | None:
        passed, withheld = check_lessons(self.check, [] if ours.forgotten else [advice(ours.lesson, key)])
        life = base.life + (base.life % 2 != ours.forgotten)
        version = Version(life, ours.written, base.edition + 1, passed[0] if passed else None)
        if withheld or not fits(version):
            plan.withheld.append(Withheld(ours.lesson.id, withheld[0].reasons if withheld else ["its size"]))
            return None
        if theirs and replace(version, edition=theirs.edition) == theirs:
            return SyncStep(key, ours, ours, base)  # What changed does not leave this machine.
        plan.outgoing.append(SyncRecord("lesson", key, self.machine, version))
        return SyncStep(key, ours, ours, stamp(self.machine, version))

    def _pool_support(self, step: SyncStep, plan: SyncPlan) -> None:
        """Report what only this machine has seen, and take in what all have."""
        reports = self.replica.support.get(step.key, {})
        own = reports.get(self.machine, Support())
        pooled = _pooled([reports[machine] for machine in sorted(reports)])
        lesson = _supported(step.after.lesson, pooled)
        known = set(pooled.evidence)
        new = [item for item in lesson.evidence if item not in known]
        new = [item for item in new if len(item.ref) <= _REF_CHARS and not self.check.check(item.ref)]
        report = replace(
            own,
            evidence=(own.evidence + new)[:EVIDENCE_PER_LESSON],
            established=own.established or (lesson.confidence != "tentative" and not pooled.established),
        )
        if lesson.last_seen > pooled.last_seen:
            report = replace(report, last_seen=lesson.last_seen, weight=lesson.weight)
        delivered, held, ignored = step.after.counts
        if delivered >= own.delivered:  # Pruning the history takes nothing back.
            report = replace(report, delivered=delivered, held=held, ignored=ignored)
        if report != own and fits(report):
            plan.outgoing.append(SyncRecord("evidence", step.key, self.machine, report))
        step.after = replace(step.after, lesson=lesson)


def _move(ours: LocalLesson | None, top: Stamp | None, last: Agreed | None, full: bool) -> Move:
    is_news = top is not None and (last is None or last.stamp != top)
    if ours is None:  # Never had, or deleted by hand.
        return "take" if is_news or full else "stay"
    if top is None:
        return "stay" if ours.inactive or (ours.forgotten and last is None) else "send"
    if (last is None or ours.mark not in last.marks) and _prevails(ours, top, last):
        return "send"
    return "take" if is_news else "stay"


def _prevails(ours: LocalLesson, top: Stamp, last: Agreed | None) -> bool:
    """Whether a change made here becomes the current version."""
    is_gone = top.life % 2 == 1
    if ours.forgotten:
        return not is_gone
    if is_gone:  # Only a machine that knew it was forgotten can have restored it.
        return bool(last and last.stamp and last.stamp.life == top.life)
    if ours.written != top.written:
        return ours.written
    return last is not None


def _taken(
    ours: LocalLesson | None, theirs: Version, id: str, profile: str, check: PrivacyCheck
) -> LocalLesson | None:
    if ours is None:
        new = theirs.lesson
        return LocalLesson(replace(new, id=id, profile=profile), theirs.written) if new else None
    lesson = ours.lesson  # One that was mined here has its cues from this machine's own sessions.
    if theirs.lesson and (theirs.written or not ours.mined_here):
        # Confidence travels apart, with the evidence.
        lesson = with_withheld(check, replace(theirs.lesson, confidence=lesson.confidence), lesson)
    return merged(ours, LocalLesson(lesson, theirs.written, forgotten=not theirs.lesson), is_newer=True)


def _pooled(reports: list[Support]) -> Support:
    latest = max(reports, key=lambda report: report.last_seen, default=Support())
    evidence = list(dict.fromkeys([item for report in reports for item in report.evidence]))
    return Support(evidence, any(report.established for report in reports), latest.weight, latest.last_seen)


def _supported(lesson: Lesson, pooled: Support) -> Lesson:
    if not set(pooled.evidence) <= set(lesson.evidence):
        lesson = with_evidence(lesson, pooled.evidence)
    if pooled.established and lesson.confidence == "tentative":
        lesson = replace(lesson, confidence="established")
    if pooled.last_seen > lesson.last_seen:
        lesson = replace(lesson, last_seen=pooled.last_seen, weight=pooled.weight)
    return lesson
