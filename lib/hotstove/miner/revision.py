"""Bringing mined lessons up to date with their cases: text, status, and when each is worth a warning."""

import math
from functools import partial

import msgspec
from msgspec.structs import astuple, replace

from hotstove.core import repository
from hotstove.core.lesson import Lesson, On, with_evidence
from hotstove.core.storage.store import Store
from hotstove.core.tables import mined_lesson, put_mined_lesson
from hotstove.miner import deliveries, machine_claims, passing, promotion, tables
from hotstove.miner.claims import compose, ranking
from hotstove.miner.claims.compose import WarningTerms
from hotstove.miner.claims.judge import judge
from hotstove.miner.claims.session_cues import SESSIONS
from hotstove.miner.fixes.records import Case, Cost
from hotstove.miner.machine_facts import projects_needed, without_the_task
from hotstove.shell.programs import VIEWERS

FADED = "faded"  # The tag of a true lesson that is not worth a warning, and so only answers its failure.
UNCONFIRMED = "Its error does not blame what changed, and no second session has shown the same fix."
_RECENT_FAILURES = 500
_RANKED = 200
_AGE = "age-of-machine-lessons"


def file_case(store: Store, case: Case, cost: Cost) -> set[str]:
    """Returns the lessons that it bears on."""
    tables.add_case(store, case, cost)
    former = next(iter(tables.lessons_for(store, [case.cause])), None)
    lesson = tables.lesson_with_key(store, case.key)
    if former and former != lesson:
        has_cases = any(each.call != case.call for each in tables.cases(store, former))
        if former in repository.forgotten(store) or not (lesson or has_cases):
            lesson = former  # Under another id, what a person forgot would come back.
    lesson = lesson or compose.mined_id(case.key)
    tables.file_under(store, case, lesson)
    return {lesson, former or lesson}


def settle(store: Store) -> None:
    """Revise every lesson that a scan left stale."""
    if stale := tables.stale_claims(store):
        with store.history.transaction():
            for id in stale:
                revise(store, id, keep=False)
            rank(store)


def revise(store: Store, id: str, keep: bool) -> Lesson | None:
    """The lesson, if this made it deliverable. Of one that was not mined here, only `proven` can change."""
    repository.set_status(store, id, "proven", deliveries.proof(store, id))
    if not (row := tables.claim(store, id, "key, learned")):
        return None
    (key, learned), stored = row, mined_lesson(store, id)
    all_cases = tables.cases(store, id)
    if not (cases := [case for case in all_cases if case.key == key]):
        if not stored or (learned and tables.claim(store, id, "fix_call")[0] and not all_cases):
            tables.drop(store, id)  # Every cause that it answered has found a better fix.
        tables.update_claim(store, id, stale=0)
        return None
    made = tables.occurrences(store, id, _RECENT_FAILURES)
    first_sessions = set(tables.known_checkouts(store).values())
    claim = judge(cases, [each.time for each in made], partial(tables.passes_with, store), first_sessions)
    claim = without_the_task(claim)
    believed, risky = claim.verdict != "unconfirmed", bool(claim.case.risk)
    terms = compose.warning_terms(claim, cases, tables.usual_cost(store, id))
    learned = learned or made[-1].time * believed
    tables.update_claim(
        store,
        id,
        stale=0,
        form=claim.form,
        works=_telling_change(store, claim.case, made[0].time),
        fix_call=claim.case.fix_call,
        warning=terms,
        learned=learned,
    )
    promotion.note(store, id, projects_needed(claim))
    if not believed:
        if id in machine_claims.read(store):  # The machine's lesson is the one that is shown here.
            is_excused = passing.passes_here(store, list(claim.form), [key])
            repository.set_status(store, id, "retired", passing.EXCUSED if is_excused else None)
        if stored and stored.id not in repository.forgotten(store):
            repository.set_status(store, id, "unconfirmed", UNCONFIRMED)
        return None
    repository.set_status(store, id, "unconfirmed", None)
    repository.set_status(store, id, "risky", compose.risk_reason(claim) if risky else None)
    repository.set_status(store, id, "retired", passing.RETIRED if claim.verdict == "retired" else None)
    lesson = compose.lesson_of(id, claim, cases, [each.session for each in made], made[-1].time)
    lesson = (
        _continuing(stored, lesson, warns=terms is not None)
        if stored
        else replace(lesson, profile=store.profile)
    )
    if not terms:
        tables.update_claim(store, id, plan=None)
    is_new = put_mined_lesson(store, lesson, keep and not risky)
    return lesson if is_new and claim.verdict != "retired" else None


def _telling_change(store: Store, case: Case, first_failure: float) -> tuple[str, ...]:
    """The marks of a step that follows the lesson; or none, if the agent wrote such steps anyway."""
    only_names_a_viewer = len(case.works) == 1 and case.works[0] in VIEWERS
    return (
        ()
        if only_names_a_viewer or deliveries.is_ordinary(store, list(case.works), first_failure)
        else case.works
    )


def _continuing(old: Lesson, lesson: Lesson, warns: bool) -> Lesson:
    """With what its earlier form had: its stamps, its warnings, and evidence from other machines."""
    carried = replace(
        lesson, authored_version=old.authored_version, profile=old.profile, evidence=old.evidence
    )
    if warns:
        trigger = replace(lesson.trigger, on=old.trigger.on, precursors=old.trigger.precursors)
        carried = replace(carried, trigger=trigger, weight=old.weight, tags=old.tags)
    return with_evidence(carried, lesson.evidence)


def rank(store: Store) -> None:
    """Decide which lessons open a session, and on which cues the others warn."""
    _age_machine_lessons(store)
    if rows := tables.warnings(store, _RANKED):
        since, sessions = tables.recent_sessions(store)
        silent = repository.silenced(store)
        able = candidates(store, tables.first_times(store, since))
        plans = ranking.plan([each for id, each in able.items() if id not in silent], sessions)
        for id, _, former in rows:
            plan = id in plans and coarse(plans[id])
            if plan and msgspec.json.encode(plan).decode() != former and (lesson := mined_lesson(store, id)):
                tables.update_claim(store, id, plan=plan)
                put_mined_lesson(store, planned(lesson, plan), keep=False)
    promotion.offer(store)


def _age_machine_lessons(store: Store) -> None:
    """They are ranked whenever the index is built, and their rates here fall as sessions go by."""
    if machine_claims.read(store):
        step = round(2 * math.log2(1 + tables.session_count(store, SESSIONS)))
        if store.history.get(_AGE, int) != step:
            with store.history.transaction():
                store.history.put(_AGE, step)
                store.history.after_commit(store.mark_changed)


def candidates(store: Store, made: dict[str, dict[str, float]]) -> dict[str, ranking.Candidate]:
    """This project's own lessons that may be shown ahead of their failures, by id."""
    return {
        id: ranking.Candidate(id, made.get(id, {}), *astuple(msgspec.json.decode(terms, type=WarningTerms)))
        for id, terms, _ in tables.warnings(store, _RANKED)
    }


def coarse(plan: ranking.WarningPlan) -> ranking.WarningPlan:
    """In steps, since each change makes the hooks rebuild their index."""
    return plan._replace(
        saving=round(2 ** (round(2 * math.log2(plan.saving)) / 2), 3) if plan.saving else 0.0
    )


def planned(lesson: Lesson, plan: ranking.WarningPlan) -> Lesson:
    on: list[On] = ["session-start", "post-tool"] if plan.opens else ["post-tool"]
    trigger = replace(lesson.trigger, on=on, precursors=list(plan.cues))
    return replace(
        lesson, trigger=trigger, weight=plan.saving, tags=[] if plan.opens or plan.cues else [FADED]
    )
