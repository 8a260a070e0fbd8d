"""Mined lessons as rows for `learn` to list."""

from msgspec.structs import replace

from hotstove.core import repository, tables
from hotstove.core.finding import Pattern, summarise
from hotstove.core.lesson import Lesson
from hotstove.core.storage.store import Store
from hotstove.miner.mining import ledger
from hotstove.miner.mining.revision import settle


def patterns(store: Store) -> list[Pattern]:
    """One for each mined lesson, with that lesson's id, and `kept` if it is deliverable."""
    settle(store)
    kept = {lesson.id for lesson in tables.kept_mined_lessons(store)}
    lessons = repository.with_status(store, tables.mined_lessons(store))
    rows = (_pattern(store, each, each.id in kept) for each in lessons if each.status != "retired")
    return [row for row in rows if row]


def _pattern(store: Store, lesson: Lesson, kept: bool) -> Pattern | None:
    origin, slips = ledger.origin(store, lesson.id), ledger.slips(store, lesson.id)
    if not (origin and slips and (best := tables.get_finding(store, "cli", origin.finding, origin.session))):
        return None
    sessions = len({slip.session for slip in slips})
    return replace(
        summarise([best]),
        id=lesson.id,
        pattern=lesson.text,
        lesson=lesson.text,
        trigger=lesson.trigger,
        evidence=lesson.evidence,
        score=lesson.score,
        severity="high" if sessions > 2 else best.severity,
        count=len(slips),
        sessions=sessions,
        cross_session=sessions > 1,
        last_seen=slips[-1].time,
        state="kept" if kept else "new",
    )
