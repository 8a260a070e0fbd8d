"""What mistakes have cost, beside what the lessons' lines cost, and an estimate of what those saved."""

from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct

from hotstove.base.text import counted
from hotstove.core import repository, tables
from hotstove.core.recall.delivery import as_context
from hotstove.core.storage.store import Store
from hotstove.miner import effect
from hotstove.miner.effect import Spending

_CHARS_PER_TOKEN = 4
_MEASURED = (
    "From each failure to the start of its fix, for at most 10 requests and without waits for a person. A "
    "failure that was never fixed adds nothing. Tokens are input, cache writes and output, not cache reads."
)
_BY_HOLDOUT = (
    "What known mistakes cost in an average session without lessons, less the same with lessons, times the "
    "sessions with lessons. It counts only sessions that ran with learn.holdout."
)
_BY_HELD = (
    "Each warning that the agent followed, times the average cost of that mistake. It may not have made the "
    "mistake without the warning; learn.holdout measures that."
)


class LessonCost(Struct):
    id: str
    lesson: str
    failures: int  # Those that were fixed, and so have a cost.
    cost: Spending


class LineCost(Struct):
    lines: int
    tokens: int  # Approximate. As for a mistake, reading them again from the cache is left out.


class Saving(Struct):
    """An estimate. By the holdout it may be negative."""

    estimate: Spending
    basis: Literal["holdout", "held"]
    method: str


class CostReport(Struct):
    failures: int
    total: Spending
    lessons: list[LessonCost]  # The most costly first.
    lines: LineCost
    saving: Saving | None  # None while there is nothing to estimate it from.
    method: str = _MEASURED


def cost_report(store: Store, only: Collection[str] | None = None) -> CostReport:
    """With `only`, of the lessons with those ids. Otherwise of all, whether or not they are still shown."""
    known = [*tables.mined_lessons(store), *repository.all_lessons(store, inactive=True)]
    texts = {each.id: each.text for each in (*repository.restorable(store), *known)}
    texts = {id: text for id, text in texts.items() if only is None or id in only}
    lessons = lesson_costs(store, texts)
    shown = [[texts[id] for id in ids if id in texts] for ids in effect.shown_together(store)]
    return CostReport(
        failures=sum(each.failures for each in lessons),
        total=added(each.cost for each in lessons),
        lessons=lessons,
        lines=line_cost(shown),
        saving=(_by_holdout(store) if only is None else None) or _by_held(store, lessons),
    )


def lesson_costs(store: Store, texts: dict[str, str]) -> list[LessonCost]:
    """The most costly first. `texts` has the lessons to count, by id."""
    found = [
        LessonCost(id, texts[id], len(calls), added(calls.values()))
        for id, calls in effect.costs(store).items()
        if id in texts
    ]
    return sorted(found, key=lambda each: (-each.cost.requests, -each.cost.seconds, each.id))


def line_cost(shown: list[list[str]]) -> LineCost:
    """`shown` has the lines of each hook's reply."""
    chars = sum(len(as_context([{"text": line} for line in lines])) for lines in shown)
    return LineCost(sum(map(len, shown)), round(chars / _CHARS_PER_TOKEN))


def added(costs: Iterable[Spending]) -> Spending:
    return _weighted((cost, 1.0) for cost in costs)


def in_words(cost: Spending) -> str:
    """Some transcripts record no tokens, and "0 tokens" would then be false."""
    tokens = [f"{short_number(cost.tokens)} tokens"] if cost.tokens else []
    return ", ".join([counted(cost.requests, "model request"), *tokens, duration(cost.seconds)])


def short_number(number: int) -> str:
    size = abs(number)
    return (
        f"{number / 1e6:.1f}M"
        if size >= 999_500
        else f"{number / 1e3:.0f}k"
        if size >= 1e4
        else f"{number:,}"
    )


def duration(seconds: float) -> str:
    size = abs(seconds)
    if size >= 5400:
        return f"{seconds / 3600:.1f} h"
    return f"{round(seconds / 60)} min" if size >= 90 else f"{round(seconds)} s"


def _by_holdout(store: Store) -> Saving | None:
    holdout = effect.holdout(store)
    if not holdout or holdout.difference is None:
        return None
    told, withheld = effect.holdout_costs(store)
    scale = holdout.told.sessions / holdout.withheld.sessions
    return Saving(_weighted([(withheld, scale), (told, -1.0)]), "holdout", _BY_HOLDOUT)


def _by_held(store: Store, lessons: list[LessonCost]) -> Saving | None:
    held = {id: each.held for id, each in effect.counts(store).items()}
    parts = [(each.cost, held[each.id] / each.failures) for each in lessons if held.get(each.id)]
    return Saving(_weighted(parts), "held", _BY_HELD) if parts else None


def _weighted(parts: Iterable[tuple[Spending, float]]) -> Spending:
    requests = tokens = seconds = 0.0
    for cost, weight in parts:
        requests += cost.requests * weight
        tokens += cost.tokens * weight
        seconds += cost.seconds * weight
    return Spending(round(requests), round(tokens), round(seconds, 1))
