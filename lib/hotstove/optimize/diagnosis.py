"""What an agent's worst runs have in common, as lines of advice."""

from collections import Counter

from msgspec import Struct

from hotstove.base.text import fold, one_line
from hotstove.outcomes import runs, trail
from hotstove.outcomes.runs import Outcome
from hotstove.outcomes.trail import Setback
from hotstove.store import Store, lessons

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
_MINED = "SELECT lesson FROM slips JOIN causes USING (cause) WHERE session = ? AND agent = ?"


class Advice(Struct):
    line: str
    basis: str


class Diagnosis(Struct):
    runs: int
    failed: int
    escalated: int
    worst: list[Outcome]
    advice: list[Advice]


def diagnose(store: Store, role: str) -> Diagnosis:
    recent = runs.latest(store, role, _RUNS_READ)
    setbacks = {run.id: _setbacks(store, run) for run in recent}
    troubled = [run for run in recent if run.success is False or run.escalated or setbacks[run.id]]
    troubled.sort(key=lambda run: (run.success is not False, not run.escalated, -len(setbacks[run.id])))
    worst = troubled[:_WORST]
    failed, escalated = sum(run.success is False for run in recent), sum(run.escalated for run in recent)
    advice = _from_lessons(store, role, worst)[: _LINES - 3]
    for setback, count in Counter(each for run in worst for each in setbacks[run.id]).most_common():
        if count >= _RECURS and setback.kind in _ADVICE:
            advice.append(Advice(_worded(setback), f"in {count} of its {len(worst)} worst runs"))
    if escalated >= _RECURS:
        advice.append(Advice(_OFTEN_ESCALATES, f"{escalated} runs were handed back"))
    if failed >= _RECURS and not advice:
        advice.append(Advice(_OFTEN_FAILS, f"{failed} runs failed, with no cause in common"))
    return Diagnosis(len(recent), failed, escalated, worst, advice[:_LINES])


def _setbacks(store: Store, run: Outcome) -> list[Setback]:
    """A gate that went on to pass was only doing its job."""
    own = trail.load(store, run.session, run.child) if run.child else None
    return (
        [each for each in own.failures if each.kind != "gate" or not all(own.gates.values())] if own else []
    )


def _from_lessons(store: Store, role: str, worst: list[Outcome]) -> list[Advice]:
    answers = {
        id for run in worst if run.child for (id,) in store.history.rows(_MINED, run.session, run.child)
    }
    found = [
        each for each in lessons.all_lessons(store) if each.id in answers or fold(each.role) == fold(role)
    ]
    found.sort(key=lambda each: (each.id not in answers, -each.score, each.id))
    return [Advice(each.lesson, f"lesson {each.id}") for each in found]


def _worded(setback: Setback) -> str:
    subject = one_line(setback.subject).replace("`", "'")
    return _ADVICE[setback.kind].format(subject=subject, phrase=setback.phrase)
