"""The one list of a project's lessons, and the one place that works out the status of each.

A lesson is in a lesson file if a person wrote, edited or accepted it, and in history.db if it was mined.
What a person forgot is in decisions.jsonl. Whatever else is found out about it comes through `set_status`.
The machine has a store of the same kind. Each project lists its lessons too, with the scope `machine`.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError, OutOfTime
from hotstove.base.redact import scrub
from hotstove.base.text import one_line
from hotstove.core import extensions, scopes, tables
from hotstove.core.lesson import ALWAYS, MINED, REMEMBERED, STATUSES, Lesson, Trigger
from hotstove.core.lookup import complete_id, ids_beginning
from hotstove.core.storage import decisions
from hotstove.core.storage.decisions import Decision
from hotstove.core.storage.files import MACHINE
from hotstove.core.storage.lesson_file import LessonFile, file_owners, read_lesson_file
from hotstove.core.storage.store import Store

RecordedStatus = Literal["proven", "retired", "risky", "unconfirmed", "cured", "replaced"]
_DOUBTS = ("risky", "unconfirmed")  # A person who accepts or edits a lesson settles these.
T = TypeVar("T")
NARROWED = "narrowed"  # In a decision to forget: it left the machine for one project, and others keep theirs.


def set_status(store: Store, id: str, status: RecordedStatus, reason: str | None) -> None:
    """Record that a status holds, with a sentence that says why; or, with None, that it no longer does.

    Each status is recorded apart from the others, so ending a cure does not bring back a retired lesson.
    For `replaced`, give the newer lesson's id. The older one is retired until that one is forgotten.
    What is recorded in the machine's store holds in every project.
    """
    tables.put_status(store, id, status, reason)


def all_lessons(store: Store, inactive: bool = False) -> list[Lesson]:
    """The active ones or, with `inactive`, all that are not forgotten."""
    return with_problems(store, inactive)[0]


def with_problems(store: Store, inactive: bool = False) -> tuple[list[Lesson], list[str]]:
    """As `all_lessons`, and what is wrong with each entry that was skipped."""
    own = _contents(store, mined=True)
    shared = _of_machine(store, mined=True)
    listed = with_status(store, _combined(store, own, shared, tables.statuses(store)))
    if any(each.trigger.returns for each in shared.lessons):
        for owner in extensions.modules("on_lessons"):
            listed = owner.on_lessons(store, listed, own.written | shared.written)
    return [each for each in listed if inactive or each.status == "active"], own.problems + shared.problems


def written_lessons(store: Store) -> list[Lesson]:
    """All that can be listed without history.db, with no status worked out."""
    return _combined(store, _contents(store, mined=False), _of_machine(store, mined=False), {})


class StoreContents(NamedTuple):
    lessons: list[Lesson]
    written: set[str]  # The ids of those in a lesson file.
    problems: list[str]


def _contents(store: Store, mined: bool) -> StoreContents:
    files = lesson_files(store)
    lessons = as_stored_here(store, files, mined)
    if store.project.key == MACHINE:
        lessons = [replace(each, scope="machine", folder="") for each in lessons]
    return StoreContents(
        _with_latest_cues(store, lessons) if mined else lessons,
        {lesson.id for file in files for lesson in file.lessons},
        [problem for file in files for problem in file.problems],
    )


def _of_machine(store: Store, mined: bool) -> StoreContents:
    """Damage to the machine's store must not silence every project."""
    if not store.machine:
        return StoreContents([], set(), [])
    try:
        return _contents(store.machine, mined and store.machine.history.exists())
    except HotstoveError as error:
        if isinstance(error, OutOfTime):  # That is no damage, and the index must not pass for whole.
            raise
        readable = _of_machine(store, mined=False) if mined else StoreContents([], set(), [])
        return readable._replace(problems=[str(error)])


def _combined(
    store: Store, own: StoreContents, shared: StoreContents, recorded: dict[str, dict[str, str]]
) -> list[Lesson]:
    """A person's words come before mined ones, and otherwise the project's before the machine's."""
    gone = forgotten_here(store) if shared.lessons else {}
    lessons = [each for each in shared.lessons if each.id not in gone]
    better = {
        each.id for each in lessons if each.id in shared.written or "unconfirmed" in recorded.get(each.id, ())
    }
    return scopes.combined(own.lessons, lessons, better - own.written)


def as_stored_here(store: Store, files: list[LessonFile], mined: bool = True) -> list[Lesson]:
    """Written lessons, then the others, with no status worked out. Only `mined` ones need history.db."""
    gone = forgotten(store)
    hidden = {entry.id for file in files for entry in file.entries} | gone.keys()
    facts = _facts_of_format_1(store)
    fact_ids = {fact.id for fact in facts}
    written = [_as_fact(each) if each.id in fact_ids else each for file in files for each in file.lessons]
    if everywhere := gone and gone.keys() - forgotten_here(store).keys():
        written = [each for each in written if each.source != MINED or each.id not in everywhere]
    others = [*facts, *(tables.kept_mined_lessons(store) if mined else [])]
    return written + [each for each in others if each.id not in hidden]


def outside_files(store: Store) -> list[Lesson]:
    """Those that a file does not have to hold. A written lesson with the same id takes their place."""
    return [*_facts_of_format_1(store), *tables.kept_mined_lessons(store)]


def with_status(store: Store, lessons: list[Lesson]) -> list[Lesson]:
    """For lessons that are not forgotten."""
    recorded = tables.statuses(store)
    everywhere = _from_machine(store, lambda it: tables.statuses(it) if it.history.exists() else {})
    if doubted := [id for id, reasons in recorded.items() if not reasons.keys().isdisjoint(_DOUBTS)]:
        approved = {entry.id for entry in read_lesson_file(store).entries}.intersection(doubted)
        recorded |= {id: {k: v for k, v in recorded[id].items() if k not in _DOUBTS} for id in approved}
    judged = [_judged(lesson, _reasons(lesson, recorded, everywhere)) for lesson in lessons]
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


def _from_machine(store: Store, read: Callable[[Store], dict[str, T]]) -> dict[str, T]:
    try:
        return read(store.machine) if store.machine else {}
    except HotstoveError:
        return {}  # `with_problems` reports it.


def _reasons(
    lesson: Lesson, recorded: dict[str, dict[str, str]], everywhere: dict[str, dict[str, str]]
) -> dict[str, str]:
    """This project's doubts are about its own copy. A cure changes the machine, so it holds for any copy."""
    here, shared = recorded.get(lesson.id, {}), everywhere.get(lesson.id, {})
    if lesson.scope == "machine":
        return shared | {status: reason for status, reason in here.items() if status not in _DOUBTS}
    return here | {"cured": shared["cured"]} if "cured" in shared else here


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
    """Here or on the whole machine, by lesson id. Each decision's detail holds the `lesson` as it was."""
    latest = _latest_decisions(store)
    for id, decision in _from_machine(store, forgotten_here).items():
        own = latest.get(id)
        if not (
            decision.detail.get(NARROWED) or (own and (own.action == "forget" or own.time > decision.time))
        ):
            latest[id] = decision
    return {id: decision for id, decision in latest.items() if decision.action == "forget"}


def forgotten_here(store: Store) -> dict[str, Decision]:
    """As `forgotten`, by this store's own decisions alone."""
    return {id: each for id, each in _latest_decisions(store).items() if each.action == "forget"}


def _latest_decisions(store: Store) -> dict[str, Decision]:
    return {
        each.id: each for each in decisions.read(store) if each.action in ("forget", "restore", "remember")
    }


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
        if each.action == "remember" and (text := one_line(scrub(str(each.detail.get("text", "")))))
    ]


def _as_fact(lesson: Lesson) -> Lesson:
    """In format 1, the same words could be both a lesson and a fact."""
    is_apart = lesson.source != REMEMBERED and ALWAYS not in lesson.tags
    return replace(lesson, tags=[*lesson.tags, ALWAYS]) if is_apart else lesson
