"""Bringing one mined lesson, and its standing, up to date with the ledger."""

from msgspec.structs import replace

from hotstove.mining import ledger
from hotstove.mining.compose import best_case, compose
from hotstove.mining.records import Case, Delivery, Origin, mined_id
from hotstove.model.lesson import Lesson
from hotstove.recall.ranking import AHEAD
from hotstove.store import Store, lessons, mined

_PROOF_SESSIONS = 5
_PROOF_SHARE = 0.8
_WORKING_FORMS = 8


def file_case(store: Store, case: Case, now: float) -> set[str]:
    """Count a fix as a vote on its cause. Returns the lessons that this bears on."""
    cause = case.detail.cause
    ledger.add_case(store, case)
    key = ledger.leading_key(store, cause)
    lesson, former = mined_id(key), ledger.lesson_for(store, cause)
    if former and former != lesson and former in lessons.forgotten(store):
        return {former}  # Under another id it would come back.
    if lesson != former:
        store.history.write("REPLACE INTO causes VALUES (?, ?)", cause, lesson)
        insert = "INSERT OR IGNORE INTO origins (lesson, key, origin, learned) VALUES (?, ?, ?, ?)"
        store.history.write(insert, lesson, key, Origin("", "", []), now)
    return {lesson, former or lesson}


def revise(store: Store, id: str, keep: bool) -> Lesson | None:
    """The lesson, if this made it deliverable."""
    rows = store.history.rows("SELECT key, passed FROM origins WHERE lesson = ?", id)
    slips = ledger.slips(store, id)
    if not rows or not slips:
        if rows:  # Every cause that it answered has found a better fix.
            ledger.drop(store, id)
        return None
    if not (cases := ledger.cases(store, id)):
        return None
    (key, passed), told = rows[0], ledger.deliveries(store, id)
    best = best_case(cases, key)
    works = list(dict.fromkeys(case.detail.works for case in [best, *reversed(cases)]))[:_WORKING_FORMS]
    # A lesson with several causes is not outdated by a success with one of them.
    single = len({case.detail.cause for case in cases}) == 1 and best.detail.fails.has
    store.history.write(
        "UPDATE origins SET origin = ?, fails = ? WHERE lesson = ?",
        Origin(best.finding.id, best.detail.fix_call, works),
        best.detail.fails if single else None,
        id,
    )
    mined.set_standing(
        store, id, "retired" if passed > slips[-1].time else "proven" if is_proven(told) else None
    )
    lesson = compose(id, best, cases, slips, told)
    stored = store.history.records(Lesson, "SELECT lesson FROM mined WHERE id = ?", id)
    first = stored[0] if stored else replace(lesson, profile=store.profile)
    lesson = replace(lesson, authored_version=first.authored_version, profile=first.profile)
    return lesson if mined.put(store, lesson, keep) else None


def is_proven(told: list[Delivery]) -> bool:
    """Only warnings count: a fix that follows its own failure would mostly have come anyway."""
    warnings = [delivery for delivery in told if delivery.occasion == AHEAD]
    ignored = {delivery.session for delivery in warnings if delivery.outcome == "ignored"}
    held = {delivery.session for delivery in warnings if delivery.outcome == "held"} - ignored
    return len(held) >= _PROOF_SESSIONS and len(held) >= _PROOF_SHARE * (len(held) + len(ignored))
