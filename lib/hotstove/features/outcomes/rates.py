"""Success rates by role and by skill, and the boost that search takes from them."""

from typing import Any, Literal

from msgspec import Struct

from hotstove.base.limits import DAY
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import tables

WINDOW = 30 * DAY
_BOOST_NEEDS = 3
_FLAT = 0.05
Trend = Literal["up", "down", "flat"]


class Rate(Struct, kw_only=True):
    """A rate leaves out runs whose result is unknown, and is None if no other is left."""

    runs: int
    successes: int
    failures: int
    unknown: int
    escalated: int
    success_rate: float | None
    mean_duration: float | None
    recent_judged: int  # Successes and failures in the last 30 days.
    recent_rate: float | None
    previous_rate: float | None  # In the 30 days before those.
    trend: Trend | None


class RoleRate(Rate, kw_only=True):
    role: str
    boost: float


class SkillRate(Rate, kw_only=True):
    skill: str
    sessions: int


def by_role(store: Store, now: float, profile: str | None = None) -> list[RoleRate]:
    """Busiest first. With a `profile`, only the runs made under it."""
    found = []
    for role, *tally in tables.tally_by_role(store, now - WINDOW, now - 2 * WINDOW, profile):
        rate = _rate(*tally)
        found.append(RoleRate(role=role, boost=_boost(rate["recent_judged"], rate["recent_rate"]), **rate))
    return found


def by_skill(store: Store, now: float, profile: str | None = None) -> list[SkillRate]:
    """Each run counts for every skill that its session loaded."""
    return [
        SkillRate(skill=skill, sessions=sessions, **_rate(*tally))
        for skill, sessions, *tally in tables.tally_by_skill(store, now - WINDOW, now - 2 * WINDOW, profile)
    ]


def boosts(store: Store, now: float) -> dict[str, float]:
    """By role, in lower case: at most 0.05 either way. A role that is absent has none."""
    rows = tables.success_since(store, now - WINDOW)
    return {role.lower(): boost for role, judged, rate in rows if (boost := _boost(judged, rate))}


def _boost(judged: int, rate: float) -> float:
    return round(0.1 * (rate - 0.5), 6) if judged >= _BOOST_NEEDS else 0.0


def _rate(
    runs: int,
    judged: int,
    successes: float,
    escalated: float,
    duration: float | None,
    recent_judged: int,
    recent: float | None,
    previous: float | None,
) -> dict[str, Any]:
    return {
        "runs": runs,
        "successes": int(successes),
        "failures": judged - int(successes),
        "unknown": runs - judged,
        "escalated": int(escalated),
        "success_rate": successes / judged if judged else None,
        "mean_duration": duration,
        "recent_judged": recent_judged,
        "recent_rate": recent,
        "previous_rate": previous,
        "trend": None if recent is None or previous is None else _trend(recent - previous),
    }


def _trend(change: float) -> Trend:
    return "flat" if abs(change) < _FLAT else "up" if change > 0 else "down"
