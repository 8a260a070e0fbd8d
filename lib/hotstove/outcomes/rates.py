"""Success rates by role and by skill, and the boost that search takes from them."""

from typing import Any, Literal

from msgspec import Struct

from hotstove.base.limits import DAY
from hotstove.store import Store

WINDOW = 30 * DAY
_BOOST_NEEDS = 3
_FLAT = 0.05
# ?1 and ?2 are where the last 30 days, and the 30 before them, begin.
_TALLY = """count(o.id), count(o.success), total(o.success), total(o.escalated), avg(o.duration),
    count(CASE WHEN o.time >= ?1 THEN o.success END),
    avg(CASE WHEN o.time >= ?1 THEN o.success END),
    avg(CASE WHEN o.time >= ?2 AND o.time < ?1 THEN o.success END)"""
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
    query = f"""SELECT role, {_TALLY} FROM outcomes o WHERE ?3 IS NULL OR profile = ?3
        GROUP BY role ORDER BY 2 DESC, role"""
    found = []
    for role, *tally in store.history.rows(query, now - WINDOW, now - 2 * WINDOW, profile):
        rate = _rate(*tally)
        found.append(RoleRate(role=role, boost=_boost(rate["recent_judged"], rate["recent_rate"]), **rate))
    return found


def by_skill(store: Store, now: float, profile: str | None = None) -> list[SkillRate]:
    """Each run counts for every skill that its session loaded."""
    query = f"""SELECT skill, count(DISTINCT s.session), {_TALLY}
        FROM skill_loads s LEFT JOIN outcomes o USING (session) WHERE ?3 IS NULL OR profile = ?3
        GROUP BY skill ORDER BY 3 DESC, 2 DESC, skill"""
    return [
        SkillRate(skill=skill, sessions=sessions, **_rate(*tally))
        for skill, sessions, *tally in store.history.rows(query, now - WINDOW, now - 2 * WINDOW, profile)
    ]


def boosts(store: Store, now: float) -> dict[str, float]:
    """By role, in lower case: at most 0.05 either way. A role that is absent has none."""
    query = "SELECT role, count(success), avg(success) FROM outcomes WHERE time >= ? GROUP BY role"
    rows = store.history.rows(query, now - WINDOW)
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
