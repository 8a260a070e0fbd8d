"""How loudly a mined lesson may speak: a few lines of arithmetic on how often its mistake is made."""

import math
from collections.abc import Callable

from msgspec import Struct

from hotstove.base.limits import DAY
from hotstove.core.recall.context import AHEAD
from hotstove.miner.mining.records import Case, Delivery, Occurrence

_RECENT = 6  # The rate is taken over the last few sessions with the mistake.
_PRIOR_SESSIONS = 3
_OPENING_RATE = 0.08
_LEAST_CREDIT = 0.2
# Conversations in a row that a lesson may warn without its subject coming up.
_TENTATIVE_OPENINGS = 3
_TENTATIVE_PATIENCE = 8
_PATIENCE_PER_SESSION = 6
_MOST_PATIENCE = 40


class Reach(Struct):
    rate: float  # The share of sessions in which the mistake is to be expected.
    last_seen: float
    opens: bool
    faded: bool


def reach(
    best: Case, slips: list[Occurrence], told: list[Delivery], between: Callable[[float, float], int]
) -> Reach:
    """`between` counts the sessions that began between two times."""
    times = sorted({slip.session: slip.time for slip in slips}.values())
    recent, repeated = times[-_RECENT:], len(times) > 1
    span = max(between(recent[0], recent[-1]), len(recent) - 1) + _PRIOR_SESSIONS
    repeats = len(recent) - 0.5
    warnings = [each for each in told if each.occasion == AHEAD]
    # Being followed stops the clock. But where the working form is just the plain command, using it
    # shows little, so that counts only for a mistake that used to be common.
    plain = set(best.detail.works.has) <= set(best.detail.head)
    counts = not plain or (repeated and repeats / span >= 2 * _OPENING_RATE)
    since = [each for each in warnings if each.time > times[-1]]
    held = [each for each in since if counts and each.outcome == "held"]
    last_held = max((each.time for each in held), default=0.0)
    idle = _conversations([each for each in since if each.time > last_held])
    # A conversation that followed the lesson might have made the mistake without it.
    prevented = max(repeats / span, _LEAST_CREDIT) * _conversations(held)
    rate = (repeats + prevented) / (span + _conversations(since))
    return Reach(
        # In coarse steps, as is the time: each change makes the hooks rebuild their index.
        rate=round(2 ** (round(2 * math.log2(rate)) / 2), 3),
        last_seen=max(times[-1], last_held // DAY * DAY),
        opens=rate >= _OPENING_RATE if repeated else idle < _TENTATIVE_OPENINGS,
        faded=idle
        >= (min(_PATIENCE_PER_SESSION * len(times), _MOST_PATIENCE) if repeated else _TENTATIVE_PATIENCE),
    )


def _conversations(deliveries: list[Delivery]) -> int:
    return len({(each.session, each.agent) for each in deliveries})
