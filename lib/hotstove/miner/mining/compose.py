"""One lesson from all the cases of a mistake. Pure: what it needs is passed in."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

from hotstove import __version__
from hotstove.base.limits import EVIDENCE_PER_LESSON, LINE_CHARS
from hotstove.base.text import clip
from hotstove.core.lesson import MINED, Evidence, Lesson, On, Trigger
from hotstove.core.recall.matching import LACKS
from hotstove.miner.mining.cues import SAY
from hotstove.miner.mining.precursors import precursors
from hotstove.miner.mining.reach import Reach
from hotstove.miner.mining.records import FADED, Case, Occurrence
from hotstove.miner.shell.signs import COMMAND_NOT_FOUND, UNEXPLAINED

_SURE = 0.6  # Below this score, one session is not enough for a lesson to speak ahead of need.
_VARIANTS = 3
_RETURNS = 24
T = TypeVar("T")


def best_case(cases: list[Case], key: str) -> Case:
    """Of the remedy that worked in most sessions, the wording and the failing form that came up in most."""
    own = [case for case in cases if case.finding.key == key] or cases
    by_remedy = _favourite(own, lambda case: case.detail.remedy)
    by_wording = _favourite(by_remedy, lambda case: case.finding.lesson)
    return max(_favourite(by_wording, lambda case: "".join(case.detail.fails.has)), key=_sureness)


def _sureness(case: Case) -> tuple[float, float]:
    return case.finding.score, case.finding.time


def _favourite(cases: list[Case], by: Callable[[Case], str]) -> list[Case]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(by(case), []).append(case)
    return max(groups.values(), key=lambda group: (round(_votes(group), 2), group[-1].finding.time))


def _votes(cases: list[Case]) -> float:
    return sum({case.finding.session: case.finding.score for case in sorted(cases, key=_sureness)}.values())


def compose(id: str, best: Case, cases: list[Case], slips: list[Occurrence], reach: Reach) -> Lesson:
    sessions = list(dict.fromkeys(slip.session for slip in slips))
    established = len(sessions) > 1
    warns = not reach.faded and (established or best.finding.score >= _SURE)
    cues = precursors(cases, established) if warns else []
    on: list[On] = ["session-start"] if warns and reach.opens else []
    on += ["prompt-submit"] if any(cue.startswith(SAY) for cue in cues) else []
    return Lesson(
        id=id,
        text=_text(best, cases),
        failure=clip(f"{best.finding.type}: {best.finding.failed}", LINE_CHARS),
        trigger=Trigger(
            on=[*on, "post-tool"],
            returns=_returns(cases, established),
            precursors=cues,
            attempts=_attempts(best),
        ),
        evidence=[Evidence("session", session) for session in sessions][:EVIDENCE_PER_LESSON],
        confidence="established" if established else "tentative",
        source=MINED,
        score=best.finding.score_after(len(sessions)),
        tags=[FADED] if reach.faded else [],
        authored_version=__version__,
        last_validated_version=__version__,
        weight=reach.rate,
        last_seen=reach.last_seen,
    )


def _attempts(best: Case) -> list[str]:
    form = best.detail.fails
    return [*form.has, *[LACKS + mark for mark in form.lacks]] if form.has else []


def _returns(cases: list[Case], established: bool) -> list[str]:
    # An unexplained failure is worded anew each time. Once it has recurred, any of that command counts.
    own = [
        case.detail.returns[: 2 if established or case.finding.type != UNEXPLAINED else 1] for case in cases
    ]
    cues = _distinct(cue for returns in reversed(own) for cue in returns)[:_RETURNS]
    # One remedy for several missing programs is worth naming for the next one too.
    missing = {case.detail.cause for case in cases if case.finding.type == COMMAND_NOT_FOUND}
    return sorted(cues + [COMMAND_NOT_FOUND] * (len(missing) > 2))


def _text(best: Case, cases: list[Case]) -> str:
    text = best.finding.lesson
    own = [case for case in cases if case.finding.key == best.finding.key]
    variants = _most_seen(own, lambda case: case.detail.variant, text, 1)
    rivals = [case for case in cases if case.detail.remedy != best.detail.remedy]
    options = _most_seen(rivals, lambda case: case.detail.instead, text, 2)
    return _extended(
        _extended(text, "The same goes for {}.", variants[:_VARIANTS]), "{} also worked.", options[:2]
    )


def _most_seen(cases: list[Case], name: Callable[[Case], str], text: str, least: int) -> list[str]:
    """The names that `text` lacks and that at least so many sessions have."""
    sessions = Counter(each for each, _ in _distinct((name(case), case.finding.session) for case in cases))
    return [each for each, count in sessions.most_common() if each and each not in text and count >= least]


def _extended(text: str, sentence: str, names: list[str]) -> str:
    for count in range(len(names), 0, -1):
        listed = " and ".join(filter(None, [", ".join(names[: count - 1]), names[count - 1]]))
        if len(longer := f"{text} {sentence.format(listed)}") <= LINE_CHARS:
            return longer
    return text


def _distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))
