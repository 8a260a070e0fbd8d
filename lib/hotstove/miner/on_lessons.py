"""Fitting the machine's mined lessons to one project. It only reads, so a new project needs no history."""

from msgspec.structs import replace

from hotstove.core import repository
from hotstove.core.lesson import Lesson
from hotstove.core.storage.store import Store
from hotstove.miner import machine_claims, passing, revision, tables
from hotstove.miner.claims import ranking
from hotstove.miner.claims.session_cues import SessionCues
from hotstove.miner.machine_claims import MachineClaim


def on_lessons(store: Store, lessons: list[Lesson], written: set[str]) -> list[Lesson]:
    """They and the project's own compete for the same opening lines, and the same budget of warnings."""
    since, sessions = tables.recent_sessions(store)
    made, claims = tables.first_times(store, since), machine_claims.read(store)
    own = revision.candidates(store, made)
    visiting = {
        each.id: each
        for each in lessons
        if each.scope == "machine" and each.status == "active" and each.trigger.returns and each.id not in own
    }
    doubles = _known_by_another_id(store, lessons, visiting)
    excused = {
        id
        for id, each in visiting.items()
        if passing.passes_here(store, each.trigger.attempts, each.trigger.returns)
    }
    active = {each.id for each in lessons if each.status == "active"} - doubles - excused
    candidates = [each for id, each in own.items() if id in active] + [
        _candidate(store, visiting[id], claims[id], made.get(id, {}), sessions)
        for id in active & visiting.keys() & claims.keys()
    ]
    plans = ranking.plan(candidates, sessions)
    return [
        replace(each, status="retired", reason=passing.EXCUSED)
        if each.id in excused
        else _planned(each, plans.get(each.id), each.id in written)
        for each in lessons
        if each.id not in doubles
    ]


def _known_by_another_id(store: Store, lessons: list[Lesson], visiting: dict[str, Lesson]) -> set[str]:
    """A lesson that format 1 mined has kept its id, which may not be the machine's for that mistake."""
    known = {each.id for each in lessons if each.status != "unconfirmed"} | repository.forgotten(store).keys()
    return {
        id for id, each in visiting.items() if tables.lessons_for(store, each.trigger.returns) & known - {id}
    }


def _candidate(
    store: Store,
    lesson: Lesson,
    claim: MachineClaim,
    made: dict[str, float],
    sessions: list[SessionCues],
) -> ranking.Candidate:
    """A new project starts from the others' rate. Each session here without the mistake lowers it."""
    failed = tables.failure_times(store, lesson.trigger.returns)
    made = made | {session: first for session, (first, _) in failed.items()}
    is_made_here = any(each.id in made for each in sessions)
    prior = claim.prior if is_made_here else 2 * ranking.PRIOR_SESSIONS * claim.rate
    return ranking.Candidate(lesson.id, made, prior, claim.cost, claim.cues, claim.may_open)


def _planned(lesson: Lesson, plan: ranking.WarningPlan | None, is_written: bool) -> Lesson:
    """A person's choice of events and tags stands."""
    if plan is None or not lesson.trigger.returns:
        return lesson
    planned = revision.planned(lesson, revision.coarse(plan))
    if is_written:
        return replace(planned, trigger=replace(planned.trigger, on=lesson.trigger.on), tags=lesson.tags)
    return planned
