"""Which calls a guard stops. The guard hook imports this module."""

from __future__ import annotations

from hotstove.base.errors import HotstoveError
from hotstove.recall import mined
from hotstove.recall.matching import failing
from hotstove.store import guards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotstove.model.lesson import Lesson
    from hotstove.recall.facts import Facts
    from hotstove.recall.index import Entry
    from hotstove.store import Store


def stops(guard: Entry, facts: Facts) -> bool:
    if any(failing(guard["match"], facts)):
        return False
    return mined.attempts(guard, facts) if mined.foreseeable(guard) else True


def guard_entry(lesson: Lesson) -> Entry:
    """The lesson's text, and the part of its trigger that can be told before a call runs."""
    from hotstove.recall.compiler import compile_entry

    entry = compile_entry(lesson)
    entry["match"].pop("errors", None)
    if not (entry["match"] or mined.foreseeable(entry)):
        raise HotstoveError(
            f"Nothing in the trigger of {lesson.id} picks out a call before it runs.",
            f"Say which calls it is about: hotstove edit {lesson.id} --match-commands PREFIX",
        )
    return {key: entry[key] for key in ("id", "text", "match", "attempts") if key in entry}


def follow(store: Store, lesson: Lesson, now: float) -> None:
    """After a person edits a lesson, its guard changes with it, or goes if it would match every call."""
    if lesson.id in guards.read(store):
        try:
            entry = guard_entry(lesson)
        except HotstoveError:
            guards.remove(store, lesson.id)
        else:
            guards.put(store, entry, now)


def is_current(guard: Entry, lesson: Lesson) -> bool:
    try:
        return guard == guard_entry(lesson) | {"since": guard["since"]}
    except HotstoveError:
        return False
