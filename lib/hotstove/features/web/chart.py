"""The geometry of the chart of repeats. Lengths are percentages of the plot, so it fits any width."""

from itertools import count

from msgspec import Struct

from hotstove.miner.effect import Week
from hotstove.reports.trend import Trend, per_hundred

_MOST_STEPS = 4


class Bar(Struct):
    week: Week
    rate: float  # Repeats per 100 shell calls.
    centre: float
    repeats: float  # Heights; the second is of all failures, repeats included.
    failures: float


class Chart(Struct):
    bars: list[Bar]
    slot: float  # The width that each week has.
    ticks: list[tuple[float, float]]  # A rate, and its height.
    averages: list[tuple[float, float, float]]  # Left end, right end and height of each half's repeat rate.


def chart(weeks: list[Week], trend: Trend | None) -> Chart:
    highest = max(per_hundred(week.failures, week.calls) for week in weeks)
    steps = (digit * 10**power for power in count() for digit in (0.5, 1, 2))
    step = next(step for step in steps if step * _MOST_STEPS >= highest)
    lines = next(lines for lines in count(1) if lines * step >= highest)
    scale, slot = 100 / (lines * step), 100 / len(weeks)
    bars = []
    for at, week in enumerate(weeks):
        rate, failures = per_hundred(week.repeats, week.calls), per_hundred(week.failures, week.calls)
        bars.append(Bar(week, rate, (at + 0.5) * slot, rate * scale, failures * scale))
    ticks = [(line * step, line * step * scale) for line in range(lines + 1)]
    if trend is None:
        return Chart(bars, slot, ticks, [])
    split = slot * sum(week.start < trend.since for week in weeks)
    return Chart(bars, slot, ticks, [(0, split, trend.before * scale), (split, 100, trend.after * scale)])
