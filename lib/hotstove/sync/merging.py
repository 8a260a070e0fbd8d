"""Deciding what each lesson becomes, here and on the server. It reads and writes nothing."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.limits import EVIDENCE_PER_LESSON
from hotstove.model.lesson import Lesson, with_evidence
from hotstove.sharing.screen import Screen, Withheld, screen_lessons, with_withheld
from hotstove.sync.holdings import Holding
from hotstove.sync.records import Record, Stamp, Support, Version, advice, fits, stamp
from hotstove.sync.replica import Agreed, Replica

Move = Literal["send", "take", "stay"]
_REF_CHARS = 500


class Step(Struct):
    key: str
    before: Holding | None
    after: Holding
    stamp: Stamp


class Plan(Struct):
    steps: list[Step] = []
    outgoing: list[Record] = []
    withheld: list[Withheld] = []


class Merger(Struct):
    replica: Replica
    agreed: dict[str, Agreed]
    machine: str
    screen: Screen
    profile: str
    full: bool

    def plan(self, holdings: dict[str, Holding], apart: set[str]) -> Plan:
        plan = Plan()
        for key in dict.fromkeys([*holdings, *self.replica.versions]):
            if key not in apart and (step := self._step(key, holdings.get(key), plan)):
                if not step.after.forgotten:
                    self._pool_support(step, plan)
                plan.steps.append(step)
        return plan

    def _step(self, key: str, ours: Holding | None, plan: Plan) -> Step | None:
        versions, last = self.replica.versions.get(key, {}), self.agreed.get(key)
        top = max((stamp(machine, version) for machine, version in versions.items()), default=None)
        theirs = versions[top.machine] if top else None
        move = _move(ours, top, last, self.full)
        if move == "send" and ours:
            return self._send(key, ours, theirs, top or (last and last.stamp) or Stamp(), plan)
        if move == "take" and top and theirs:
            after = _taken(ours, theirs, last.id if last else key, self.profile, self.screen)
            return Step(key, ours, after, top) if after else None
        return Step(key, ours, ours, top) if ours and top else None

    def _send(self, key: str, ours: Holding, theirs: Version | None, base: Stamp, plan: Plan) -> Step | None:
        passed, withheld = screen_lessons(self.screen, [] if ours.forgotten else [advice(ours.lesson, key)])
        life = base.life + (base.life % 2 != ours.forgotten)
        version = Version(life, ours.written, base.edition + 1, passed[0] if passed else None)
        if withheld or not fits(version):
            plan.withheld.append(Withheld(ours.lesson.id, withheld[0].reasons if withheld else ["its size"]))
            return None
        if theirs and replace(version, edition=theirs.edition) == theirs:
            return Step(key, ours, ours, base)  # What changed does not leave this machine.
        plan.outgoing.append(Record("lesson", key, self.machine, version))
        return Step(key, ours, ours, stamp(self.machine, version))

    def _pool_support(self, step: Step, plan: Plan) -> None:
        """Report what only this machine has seen, and take in what all have."""
        reports = self.replica.support.get(step.key, {})
        own = reports.get(self.machine, Support())
        pooled = _pooled([reports[machine] for machine in sorted(reports)])
        lesson = _supported(step.after.lesson, pooled)
        known = set(pooled.evidence)
        new = [item for item in lesson.evidence if item not in known]
        new = [item for item in new if len(item.ref) <= _REF_CHARS and not self.screen.check(item.ref)]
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
            plan.outgoing.append(Record("evidence", step.key, self.machine, report))
        step.after = replace(step.after, lesson=lesson)


def _move(ours: Holding | None, top: Stamp | None, last: Agreed | None, full: bool) -> Move:
    is_news = top is not None and (last is None or last.stamp != top)
    if ours is None:  # Never had, or deleted by hand.
        return "take" if is_news or full else "stay"
    if top is None:
        return "stay" if ours.retired or (ours.forgotten and last is None) else "send"
    if (last is None or ours.mark not in last.marks) and _prevails(ours, top, last):
        return "send"
    return "take" if is_news else "stay"


def _prevails(ours: Holding, top: Stamp, last: Agreed | None) -> bool:
    """Whether a change made here becomes the current version."""
    is_gone = top.life % 2 == 1
    if ours.forgotten:
        return not is_gone
    if is_gone:  # Only a machine that knew it was forgotten can have restored it.
        return bool(last and last.stamp and last.stamp.life == top.life)
    if ours.written != top.written:
        return ours.written
    return last is not None


def _taken(ours: Holding | None, theirs: Version, id: str, profile: str, screen: Screen) -> Holding | None:
    if theirs.lesson is None:
        return ours and replace(ours, forgotten=True)
    if ours is None:
        return Holding(replace(theirs.lesson, id=id, profile=profile), theirs.written)
    if ours.mined_here and not theirs.written:  # Its cues were drawn from this machine's own sessions.
        return replace(ours, forgotten=False)
    own = ("id", "evidence", "confidence", "weight", "last_seen", "profile", "authored_version")
    lesson = replace(theirs.lesson, **{name: getattr(ours.lesson, name) for name in own})
    lesson = with_withheld(screen, lesson, ours.lesson)
    return replace(ours, lesson=lesson, written=ours.written or theirs.written, forgotten=False)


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
