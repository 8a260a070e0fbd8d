"""Which lessons are worth a warning, and on what cue: expected saving, within a budget of lines. Pure."""

from collections.abc import Iterable
from typing import NamedTuple

from hotstove.miner.claims.session_cues import SessionCues

OPENING_LINES = 3
LINES_PER_SESSION = 3.0  # Of warnings. An answer to a failure is never withheld.
CALLS_PER_EXTRA_LINE = 25  # A long session has room for more.
MOST_LINES = 8.0
LEAST_RATE_TO_OPEN = 0.07
LEAST_SAVING_AFTER_A_CUE = 0.08  # In model requests.
LEAST_CHANCE_AFTER_A_LEARNED_CUE = 0.15
PRIOR_SESSIONS = 2
SESSIONS_TO_TRUST_A_CUE = 3
HALF_LIFE = 25  # In sessions.
MOST_COST = 4.0  # In model requests. Beyond that, the time mostly went on other work.


class Candidate(NamedTuple):
    id: str
    made: dict[str, float]  # For each session that made the mistake or used the fix, when it first did.
    prior: float  # How likely a mistake of its kind is to be made again, from 0 to 1.
    cost: float  # In model requests.
    cues: list[str]  # Those that follow from what the mistake is about.
    may_open: bool = True
    may_learn_cues: bool = True


class WarningPlan(NamedTuple):
    saving: float = 0.0  # Model requests per session.
    opens: bool = False
    cues: tuple[str, ...] = ()


def plan(candidates: Iterable[Candidate], sessions: list[SessionCues]) -> dict[str, WarningPlan]:
    """`sessions` are oldest first. A lesson with no warning still answers its failure."""
    weights = {each.id: 0.5 ** ((len(sessions) - 1 - at) / HALF_LIFE) for at, each in enumerate(sessions)}
    rated = [(each, _rate(each, sessions, weights)) for each in candidates]
    rated.sort(key=lambda pair: (-pair[1] * min(pair[0].cost, MOST_COST), pair[0].id))
    count = max(len(sessions), 1)
    left = min(
        LINES_PER_SESSION + sum(each.calls for each in sessions) / count / CALLS_PER_EXTRA_LINE, MOST_LINES
    )
    # A subagent is told about half of what its session is.
    copies = 1 + sum(each.conversations - 1 for each in sessions) / count / 2
    plans, slots = {}, OPENING_LINES
    for candidate, rate in rated:
        saving = rate * min(candidate.cost, MOST_COST)
        cues = [cue for cue in candidate.cues if saving / _share([cue], sessions) >= LEAST_SAVING_AFTER_A_CUE]
        before = _cues_before(candidate, sessions)
        # A rare cue that comes in time does as well as an opening line, for less.
        in_time = sum(not each.isdisjoint(cues) for each in before[-SESSIONS_TO_TRUST_A_CUE:])
        is_cued = in_time == SESSIONS_TO_TRUST_A_CUE and _share(cues, sessions) < 0.5
        opens = slots > 0 and candidate.may_open and not is_cued and rate >= LEAST_RATE_TO_OPEN and left >= 1
        if not opens and candidate.may_learn_cues:
            cues = _with_learned_cue(before, cues, rate, sessions)
        lines = copies * (1 if opens else _share(cues, sessions) if cues else 0)
        if lines > left and not opens:
            cues, lines = [], 0
        left, slots = left - lines, slots - opens
        plans[candidate.id] = WarningPlan(saving, opens, tuple(sorted(cues)))
    return plans


def _rate(candidate: Candidate, sessions: list[SessionCues], weights: dict[str, float]) -> float:
    """The share of sessions that will make the mistake. Its first time only shows that it can be made."""
    made = [at for at, each in enumerate(sessions) if each.id in candidate.made]
    if not made:  # It was last made before these sessions.
        return candidate.prior / 2 / (len(sessions) + PRIOR_SESSIONS)
    since = sessions[made[0] + 1 :]
    repeats = sum(weights[each.id] for each in since if each.id in candidate.made)
    first = weights[sessions[made[0]].id] * (candidate.prior if len(made) == 1 else max(candidate.prior, 0.5))
    return (repeats + first) / (sum(weights[each.id] for each in since) + PRIOR_SESSIONS)


def _share(cues: list[str], sessions: list[SessionCues]) -> float:
    """Of sessions, in which one of these cues comes up."""
    return (sum(any(cue in each.cues for cue in cues) for each in sessions) + 0.5) / (len(sessions) + 1)


def _cues_before(candidate: Candidate, sessions: list[SessionCues]) -> list[set[str]]:
    """For each session that made the mistake."""
    return [
        {cue for cue, time in each.cues.items() if time < candidate.made[each.id]}
        for each in sessions
        if each.id in candidate.made
    ]


def _with_learned_cue(
    before: list[set[str]], cues: list[str], rate: float, sessions: list[SessionCues]
) -> list[str]:
    """Where its own cues have mostly come too late, add the one that best came before the mistake."""
    missed = [earlier for earlier in before if earlier.isdisjoint(cues)]
    if len(before) < 2 or 4 * len(missed) <= len(before):
        return cues

    def cover(cue: str) -> float:
        return sum(cue in earlier for earlier in before) / len(before)

    def chance(cue: str) -> float:
        return rate * cover(cue) / _share([cue], sessions)

    # A rare cue that fits two sessions is mostly chance, so coverage counts for more than precision.
    able = [
        cue
        for cue in sorted(set().union(*missed))
        if cover(cue) >= 0.75 and chance(cue) >= LEAST_CHANCE_AFTER_A_LEARNED_CUE
    ]
    return cues + sorted(able, key=lambda cue: (-round(cover(cue), 1), -min(chance(cue), 2 * rate)))[:1]
