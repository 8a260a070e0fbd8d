"""Bringing one mined lesson, and its status, up to date with the ledger."""

from functools import partial

from msgspec.structs import replace

from hotstove.core import repository, tables
from hotstove.core.lesson import Lesson, with_evidence
from hotstove.core.recall.context import FAILURE
from hotstove.core.storage.store import Store
from hotstove.miner.mining import ledger
from hotstove.miner.mining.compose import best_case, compose
from hotstove.miner.mining.reach import reach
from hotstove.miner.mining.records import RETIRED, Case, Delivery, Origin, mined_id

_PROOF_SESSIONS = 5
_PROOF_SHARE = 0.8
_WORKING_FORMS = 8
_PROVEN = "It has been followed in five sessions or more."


def file_case(store: Store, case: Case, now: float) -> set[str]:
    """Count a fix as a vote on its cause. Returns the lessons that this bears on."""
    cause = case.detail.cause
    ledger.add_case(store, case)
    key = ledger.leading_key(store, cause)
    lesson, former = mined_id(key), ledger.lesson_for(store, cause)
    if former and former != lesson and former in repository.forgotten(store):
        return {former}  # Under another id it would come back.
    if lesson != former:
        store.history.write("REPLACE INTO causes VALUES (?, ?)", cause, lesson)
        insert = "INSERT OR IGNORE INTO origins (lesson, key, origin, learned) VALUES (?, ?, ?, ?)"
        store.history.write(insert, lesson, key, Origin("", "", []), now)
    return {lesson, former or lesson}


def settle(store: Store) -> None:
    """Revise every lesson that a scan left stale."""
    if stale := store.history.rows("SELECT lesson FROM origins WHERE stale ORDER BY learned, lesson"):
        with store.history.transaction():
            for (id,) in stale:
                revise(store, id, keep=False)


def revise(store: Store, id: str, keep: bool) -> Lesson | None:
    """The lesson, if this made it deliverable. Of one that was not mined here, only the status changes."""
    told = ledger.deliveries(store, id)
    repository.set_status(store, id, "proven", _PROVEN if is_proven(told) else None)
    rows = store.history.write("UPDATE origins SET stale = 0 WHERE lesson = ? RETURNING key, passed", id)
    slips = ledger.slips(store, id) if rows else []
    if rows and not slips:  # Every cause that it answered has found a better fix.
        ledger.drop(store, id)
    elif rows and (cases := ledger.cases(store, id)):
        key, passed = rows[0]
        repository.set_status(store, id, "retired", RETIRED if passed > slips[-1].time else None)
        best = best_case(cases, key)
        _note_origin(store, id, best, cases)
        voice = reach(best, slips, told, partial(ledger.sessions_between, store))
        lesson = _continuing(store, compose(id, best, cases, slips, voice))
        return lesson if tables.put_mined_lesson(store, lesson, keep) else None
    return None


def _note_origin(store: Store, id: str, best: Case, cases: list[Case]) -> None:
    works = list(dict.fromkeys(case.detail.works for case in [best, *reversed(cases)]))[:_WORKING_FORMS]
    # A lesson with several causes is not outdated by a success with one of them.
    single = len({case.detail.cause for case in cases}) == 1 and best.detail.fails.has
    store.history.write(
        "UPDATE origins SET origin = ?, fails = ?, program = ? WHERE lesson = ?",
        Origin(best.finding.id, best.detail.fix_call, works, best.finding.session),
        *((best.detail.fails, best.detail.fails.has[0].removeprefix("^")) if single else (None, None)),
        id,
    )


def _continuing(store: Store, lesson: Lesson) -> Lesson:
    """With what an earlier form of it had: its stamps, and evidence from other machines."""
    stored = store.history.records(Lesson, "SELECT lesson FROM mined WHERE id = ?", lesson.id)
    if not stored:
        return replace(lesson, profile=store.profile)
    old = stored[0]
    carried = replace(
        lesson, authored_version=old.authored_version, profile=old.profile, evidence=old.evidence
    )
    return with_evidence(carried, lesson.evidence)


def is_proven(told: list[Delivery]) -> bool:
    """A line that came with the failure does not count: the fix would mostly have followed anyway."""
    warnings = [delivery for delivery in told if delivery.occasion != FAILURE]
    ignored = {delivery.session for delivery in warnings if delivery.outcome == "ignored"}
    held = {delivery.session for delivery in warnings if delivery.outcome == "held"} - ignored
    return len(held) >= _PROOF_SESSIONS and len(held) >= _PROOF_SHARE * (len(held) + len(ignored))
