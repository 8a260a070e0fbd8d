"""One lesson from all the cases of a mistake. Pure: what it needs is passed in."""

from collections.abc import Callable, Iterable

from hotstove import __version__
from hotstove.base.limits import EVIDENCE_PER_LESSON, LINE_CHARS
from hotstove.base.text import clip
from hotstove.mining.precursors import precursors
from hotstove.mining.records import FADED, Case, Delivery, Slip
from hotstove.model.lesson import MINED, Evidence, Lesson, On, Trigger
from hotstove.recall.mined import DAY, worth
from hotstove.recall.ranking import AHEAD

SURE = 0.6  # Below this score, one session is not enough for a lesson to speak ahead of need.
# Conversations that a lesson may warn in a row without its subject coming up.
_TENTATIVE_PATIENCE = 4
_PATIENCE_PER_SESSION = 10
_MOST_PATIENCE = 40
_VARIANTS = 3
_RETURNS = 24


def best_case(cases: list[Case], key: str) -> Case:
    """Of the remedy that worked in most sessions, the wording that came up in most."""
    own = [case for case in cases if case.finding.key == key] or cases
    by_remedy = _favourite(own, lambda case: case.detail.remedy)
    return max(_favourite(by_remedy, lambda case: case.finding.lesson), key=_sureness)


def _sureness(case: Case) -> tuple[float, float]:
    return case.finding.score, case.finding.time


def _favourite(cases: list[Case], by: Callable[[Case], str]) -> list[Case]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(by(case), []).append(case)
    return max(groups.values(), key=lambda group: (round(_votes(group), 2), group[-1].finding.time))


def _votes(cases: list[Case]) -> float:
    return sum({case.finding.session: case.finding.score for case in sorted(cases, key=_sureness)}.values())


def compose(id: str, best: Case, cases: list[Case], slips: list[Slip], told: list[Delivery]) -> Lesson:
    sessions = {slip.session: slip.time for slip in slips}
    last_slip, established = max(sessions.values()), len(sessions) > 1
    warnings = [delivery for delivery in told if delivery.occasion == AHEAD]
    # Being followed stops the clock. By the day, so that it seldom changes the lesson.
    last_held = max((each.time for each in warnings if each.outcome == "held"), default=0.0)
    last_seen = max(last_slip, last_held // DAY * DAY)
    since = max(last_slip, last_held if established else 0)
    idle = len({(each.session, each.agent) for each in warnings if each.time > since})
    patience = (
        min(_PATIENCE_PER_SESSION * len(sessions), _MOST_PATIENCE) if established else _TENTATIVE_PATIENCE
    )
    faded = idle >= patience
    ahead = not faded and (established or best.finding.score >= SURE)
    cues = precursors(cases, established) if ahead else []
    on: list[On] = ["session-start"] if ahead else []
    on += ["prompt-submit"] if any(cue.startswith("say:") for cue in cues) else []
    returns = _distinct(cue for case in reversed(cases) for cue in case.detail.returns)[:_RETURNS]
    return Lesson(
        id=id,
        lesson=_with_variants(best, cases),
        failure=clip(f"{best.finding.type}: {best.finding.failed}", LINE_CHARS),
        trigger=Trigger(on=[*on, "post-tool"], returns=sorted(returns), precursors=cues),
        evidence=[Evidence("session", session) for session in sessions][:EVIDENCE_PER_LESSON],
        confidence="established" if established else "tentative",
        source=MINED,
        score=round(1 - (1 - best.finding.score) * 0.7 ** (len(sessions) - 1), 2),
        tags=[FADED] if faded else [],
        authored_version=__version__,
        last_validated_version=__version__,
        weight=round(sum(worth(1, time, last_slip) for time in sessions.values()), 2),
        last_seen=last_seen,
    )


def _with_variants(best: Case, cases: list[Case]) -> str:
    text = best.finding.lesson
    names = [case.detail.variant for case in cases if case.finding.key == best.finding.key]
    others = [name for name in _distinct(names) if name and name not in text]
    others = sorted(others, key=lambda name: -names.count(name))[:_VARIANTS]
    while others:
        listed = " and ".join(filter(None, [", ".join(others[:-1]), others[-1]]))
        if len(longer := f"{text} The same goes for {listed}.") <= LINE_CHARS:
            return longer
        others.pop()
    return text


def _distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
