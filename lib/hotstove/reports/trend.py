"""Whether the repeat rate is falling. It describes; only the holdout can say that lessons are the cause."""

import math
from itertools import groupby
from typing import Literal

from msgspec import Struct

from hotstove.core.storage.store import Store
from hotstove.miner import effect
from hotstove.miner.effect import Week

_WEEKS = 12
_WEEKS_READ = 520
_LONGEST_BREAK = 3  # In weeks.
_LEAST_CALLS = 50  # In each half.
_Z = 2.58  # 99% rather than 95%, since repeats come in bursts within a session.


class Trend(Struct):
    direction: Literal["falling", "rising", "unclear"]
    before: float  # Repeats per 100 shell calls, in the earlier half of the weeks that had any call.
    after: float
    since: float  # When the later half begins.


def recent_weeks(store: Store) -> list[Week]:
    """Oldest first. A long break counts as one idle week, so that it does not hide what came before it."""
    listed: list[Week] = []
    for is_active, group in groupby(effect.weeks(store, _WEEKS_READ), lambda week: week.calls > 0):
        run = list(group)
        if is_active or listed:
            listed += run if is_active or len(run) <= _LONGEST_BREAK else run[:1]
    return listed[-_WEEKS:]


def per_hundred(count: int, calls: int) -> float:
    return 100 * count / calls if calls else 0.0


def trend(weeks: list[Week]) -> Trend | None:
    """None if there is too little to compare. By rate, so that a quiet week is no progress."""
    active = [week for week in weeks if week.calls]
    if not (halves := _halves(active)):
        return None
    early_calls, late_calls = map(_calls, halves)
    early, late = (sum(week.repeats for week in half) for half in halves)
    # At an unchanged rate, repeats would divide between the halves as calls do.
    share = late_calls / (early_calls + late_calls)
    excess = late - (early + late) * share
    clear = abs(excess) > _Z * math.sqrt((early + late) * share * (1 - share)) + 0.5
    return Trend(
        direction="unclear" if not clear else "rising" if excess > 0 else "falling",
        before=round(per_hundred(early, early_calls), 2),
        after=round(per_hundred(late, late_calls), 2),
        since=halves[1][0].start,
    )


def _halves(weeks: list[Week]) -> tuple[list[Week], list[Week]] | None:
    """Cut as near the middle as leaves enough calls on each side. Repeats have no say in where."""
    for at in sorted(range(len(weeks)), key=lambda at: abs(at - len(weeks) / 2)):
        if min(_calls(weeks[:at]), _calls(weeks[at:])) >= _LEAST_CALLS:
            return weeks[:at], weeks[at:]
    return None


def _calls(weeks: list[Week]) -> int:
    return sum(week.calls for week in weeks)
