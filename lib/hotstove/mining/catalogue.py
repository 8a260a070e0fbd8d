"""Mined lessons as rows for `learn` to list."""

from msgspec.structs import replace

from hotstove.mining import ledger
from hotstove.mining.revision import settle
from hotstove.model.finding import Pattern
from hotstove.model.lesson import Lesson
from hotstove.store import Store, findings, mined


def patterns(store: Store) -> list[Pattern]:
    """One for each mined lesson, with that lesson's id, and `kept` if it is deliverable."""
    settle(store)
    standings = mined.standings(store)
    kept = {id for (id,) in store.history.rows("SELECT id FROM mined WHERE kept")}
    lessons = store.history.records(Lesson, "SELECT lesson FROM mined ORDER BY rowid")
    rows = (_pattern(store, each, each.id in kept) for each in lessons if standings.get(each.id) != "retired")
    return [row for row in rows if row]


def _pattern(store: Store, lesson: Lesson, kept: bool) -> Pattern | None:
    origin, slips = ledger.origin(store, lesson.id), ledger.slips(store, lesson.id)
    if not (origin and slips and (best := findings.get(store, "cli", origin.finding, origin.session))):
        return None
    sessions = len({slip.session for slip in slips})
    return replace(
        findings.summarise([best]),
        id=lesson.id,
        pattern=lesson.lesson,
        lesson=lesson.lesson,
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
