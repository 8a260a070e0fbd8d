"""What an agent's worst runs have in common, as lines of advice."""

from collections import Counter

from msgspec import Struct

from hotstove.base.text import fold, one_line
from hotstove.core import repository
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import tables
from hotstove.features.outcomes.records import FailedStep, Outcome
from hotstove.miner.examples import lessons_for

_RUNS_READ = 100
_WORST = 10
_RECURS = 2
_LINES = 8
_ADVICE = {
    "gate": "Run `{subject}` before you report, and fix what it finds.",
    "shell": "Seen more than once: `{subject}` {phrase}. Check how this project runs it first.",
    "refused": "`{subject}` was refused in past runs. Find another way, or say at once that you need it.",
    "unknown-tool": "You have no tool named `{subject}`. Use only the tools that you are given.",
    "invalid": "Calls to `{subject}` have been rejected for their input. Read the current state first.",
    "failed": "Calls to `{subject}` have often failed. Check that what you pass it exists.",
}
_OFTEN_FAILS = "Before you report, check your result against the task, and say plainly what is not done."
_OFTEN_ESCALATES = (
    "Decide what the task and the code let you decide. Hand back only a choice that they leave open."
)


class Suggestion(Struct):
    line: str
    basis: str


class Diagnosis(Struct):
    runs: int
    failed: int
    escalated: int
    worst: list[Outcome]
    advice: list[Suggestion]


def diagnose(store: Store, role: str) -> Diagnosis:
    recent = tables.latest_runs(store, role, _RUNS_READ)
    failed_steps = {run.id: _failed_steps(store, run) for run in recent}
    troubled = [run for run in recent if run.success is False or run.escalated or failed_steps[run.id]]
    troubled.sort(key=lambda run: (run.success is not False, not run.escalated, -len(failed_steps[run.id])))
    worst = troubled[:_WORST]
    failed, escalated = sum(run.success is False for run in recent), sum(run.escalated for run in recent)
    advice = _from_lessons(store, role, worst)[: _LINES - 3]
    for step, count in Counter(each for run in worst for each in failed_steps[run.id]).most_common():
        if count >= _RECURS and step.kind in _ADVICE:
            advice.append(Suggestion(_worded(step), f"in {count} of its {len(worst)} worst runs"))
    if escalated >= _RECURS:
        advice.append(Suggestion(_OFTEN_ESCALATES, f"{escalated} runs were handed back"))
    if failed >= _RECURS and not advice:
        advice.append(Suggestion(_OFTEN_FAILS, f"{failed} runs failed, with no cause in common"))
    return Diagnosis(len(recent), failed, escalated, worst, advice[:_LINES])


def _failed_steps(store: Store, run: Outcome) -> list[FailedStep]:
    """A gate that went on to pass was only doing its job."""
    own = tables.activity_of(store, run.session, run.child) if run.child else None
    return (
        [each for each in own.failures if each.kind != "gate" or not all(own.gates.values())] if own else []
    )


def _from_lessons(store: Store, role: str, worst: list[Outcome]) -> list[Suggestion]:
    answers = {id for run in worst if run.child for id in lessons_for(store, run.session, run.child)}
    found = [
        each for each in repository.all_lessons(store) if each.id in answers or fold(each.role) == fold(role)
    ]
    found.sort(key=lambda each: (each.id not in answers, -each.score, each.id))
    return [Suggestion(each.text, f"lesson {each.id}") for each in found]


def _worded(step: FailedStep) -> str:
    subject = one_line(step.subject).replace("`", "'")
    return _ADVICE[step.kind].format(subject=subject, phrase=step.phrase)
