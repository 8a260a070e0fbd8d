"""The one list of a project's lessons, and the one place that works out the status of each.

A lesson is in a lesson file if a person wrote, edited or accepted it, and in history.db if it was mined.
What a person forgot is in decisions.jsonl. Whatever else is found out about it comes through `set_status`.
"""

from typing import Literal

import msgspec
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.text import one_line
from hotstove.core import tables
from hotstove.core.lesson import ALWAYS, REMEMBERED, STATUSES, Lesson, Trigger
from hotstove.core.lookup import complete_id, ids_beginning
from hotstove.core.storage import decisions
from hotstove.core.storage.decisions import Decision
from hotstove.core.storage.lesson_file import LessonFile, file_owners, read_lesson_file
from hotstove.core.storage.store import Store

RecordedStatus = Literal["proven", "retired", "risky", "unconfirmed", "cured", "replaced"]
_DOUBTS = ("risky", "unconfirmed")  # A person who accepts or edits a lesson settles these.


def set_status(store: Store, id: str, status: RecordedStatus, reason: str | None) -> None:
    """Record that a status holds, with a sentence that says why; or, with None, that it no longer does.

    Each status is recorded apart from the others, so ending a cure does not bring back a retired lesson.
    For `replaced`, give the newer lesson's id. The older one is retired until that one is forgotten.
    """
    tables.put_status(store, id, status, reason)


def all_lessons(store: Store, inactive: bool = False) -> list[Lesson]:
    """The active ones or, with `inactive`, all that are not forgotten."""
    return with_problems(store, inactive)[0]


def with_problems(store: Store, inactive: bool = False) -> tuple[list[Lesson], list[str]]:
    """As `all_lessons`, and what is wrong with each entry that was skipped."""
    files = lesson_files(store)
    lessons = _with_latest_cues(store, as_stored_here(store, files))
    listed = [each for each in with_status(store, lessons) if inactive or each.status == "active"]
    return listed, [problem for file in files for problem in file.problems]


def as_stored_here(store: Store, files: list[LessonFile], mined: bool = True) -> list[Lesson]:
    """Written lessons, then the others, with no status worked out. Only `mined` ones need history.db."""
    hidden = {entry.id for file in files for entry in file.entries} | forgotten(store).keys()
    facts = _facts_of_format_1(store)
    fact_ids = {fact.id for fact in facts}
    written = [_as_fact(each) if each.id in fact_ids else each for file in files for each in file.lessons]
    others = [*facts, *(tables.kept_mined_lessons(store) if mined else [])]
    return written + [each for each in others if each.id not in hidden]


def outside_files(store: Store) -> list[Lesson]:
    """Those that a file does not have to hold. A written lesson with the same id takes their place."""
    return [*_facts_of_format_1(store), *tables.kept_mined_lessons(store)]


def with_status(store: Store, lessons: list[Lesson]) -> list[Lesson]:
    """For lessons that are not forgotten."""
    recorded = tables.statuses(store)
    if doubted := [id for id, reasons in recorded.items() if not reasons.keys().isdisjoint(_DOUBTS)]:
        approved = {entry.id for entry in read_lesson_file(store).entries}.intersection(doubted)
        recorded |= {id: {k: v for k, v in recorded[id].items() if k not in _DOUBTS} for id in approved}
    judged = [_judged(lesson, recorded.get(lesson.id, {})) for lesson in lessons]
    newer = {id: reasons["replaced"] for id, reasons in recorded.items() if "replaced" in reasons}
    gone = forgotten(store) if newer else {}
    return [_unless_replaced(lesson, newer, gone) for lesson in judged]


def _unless_replaced(lesson: Lesson, newer: dict[str, str], gone: dict[str, Decision]) -> Lesson:
    id, passed = newer.get(lesson.id), {lesson.id}
    while id in gone and id not in passed:
        passed.add(id)
        id = newer.get(id)
    if not id or id in passed:
        return lesson
    reason = f"A newer rule replaced it. `hotstove forget {id}` undoes that."
    return replace(lesson, status="retired", reason=reason)


def silenced(store: Store) -> set[str]:
    """The ids of the mined lessons that are forgotten or cured, without reading any lesson."""
    return forgotten(store).keys() | {
        id for id, reasons in tables.statuses(store).items() if "cured" in reasons
    }


def _judged(lesson: Lesson, reasons: dict[str, str]) -> Lesson:
    # A lesson that a person has given a trigger of their own has no failing form left to retire it.
    found = [each for each in STATUSES if each in reasons and (each != "retired" or lesson.trigger.attempts)]
    if found:
        return replace(lesson, status=found[0], reason=reasons[found[0]])
    confidence = "proven" if "proven" in reasons else lesson.confidence
    return replace(lesson, status="active", confidence=confidence, reason=reasons.get("proven", ""))


def lesson_files(store: Store) -> list[LessonFile]:
    return [read_lesson_file(store, plugin) for plugin in file_owners(store)]


def find(store: Store, id: str, plugin: str | None = None) -> Lesson:
    """By its id, or by the start of its id where only one begins so."""
    lessons, problems = with_problems(store, inactive=True)
    by_id = {lesson.id: lesson for lesson in lessons if plugin in (None, lesson.plugin)}
    if id not in by_id:
        gone = ids_beginning(id, list(forgotten(store)))
        if id in gone or (len(gone) == 1 and not ids_beginning(id, list(by_id))):
            remedy = f"`hotstove restore {gone[0]}` brings it back."
            raise HotstoveError(f"The lesson {gone[0]} was forgotten.", remedy)
        if broken := [problem for problem in problems if repr(id) in problem]:
            raise HotstoveError(broken[0], "Fix it in an editor.")
    return by_id[complete_id(id, list(by_id), "`hotstove list` shows every id.")]


def forgotten(store: Store) -> dict[str, Decision]:
    """By lesson id. Each decision's detail holds the `lesson` as it was."""
    actions = ("forget", "restore", "remember")
    latest = {each.id: each for each in decisions.read(store) if each.action in actions}
    return {id: decision for id, decision in latest.items() if decision.action == "forget"}


def as_forgotten(decision: Decision) -> Lesson:
    return once_forgotten(msgspec.convert(decision.detail["lesson"], Lesson))


def once_forgotten(lesson: Lesson) -> Lesson:
    return replace(lesson, status="forgotten", reason="`hotstove restore` brings it back.")


def restorable(store: Store) -> list[Lesson]:
    return [as_forgotten(decision) for decision in forgotten(store).values()]


def _with_latest_cues(store: Store, lessons: list[Lesson]) -> list[Lesson]:
    """A mined lesson that a person edited or accepted keeps their words, and goes on learning its cues."""
    if not any(lesson.trigger.returns for lesson in lessons):
        return lessons
    latest = {lesson.id: lesson for lesson in tables.mined_lessons(store)}
    return [
        _cued(each, latest[each.id]) if each.trigger.returns and each.id in latest else each
        for each in lessons
    ]


def _cued(lesson: Lesson, latest: Lesson) -> Lesson:
    cues = latest.trigger
    trigger = replace(
        lesson.trigger, returns=cues.returns, precursors=cues.precursors, attempts=cues.attempts
    )
    return replace(lesson, trigger=trigger, weight=latest.weight, last_seen=latest.last_seen)


def _facts_of_format_1(store: Store) -> list[Lesson]:
    """Format 1 kept remembered facts in decisions.jsonl, and they are read from there."""
    latest = {each.id: each for each in decisions.read(store) if each.action in ("remember", "unremember")}
    return [
        Lesson(
            id=each.id,
            text=text,
            trigger=Trigger(on=["session-start"]),
            confidence="established",
            source=REMEMBERED,
            tags=[ALWAYS],
            last_seen=each.time,
        )
        for each in latest.values()
        if each.action == "remember" and (text := one_line(str(each.detail.get("text", ""))))
    ]


def _as_fact(lesson: Lesson) -> Lesson:
    """In format 1, the same words could be both a lesson and a fact."""
    is_apart = lesson.source != REMEMBERED and ALWAYS not in lesson.tags
    return replace(lesson, tags=[*lesson.tags, ALWAYS]) if is_apart else lesson
