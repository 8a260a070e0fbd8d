"""Making a guard from a lesson, and keeping the two alike."""

from contextlib import suppress

from hotstove.base.errors import HotstoveError
from hotstove.core import guards
from hotstove.core.lesson import Lesson
from hotstove.core.recall import Entry
from hotstove.core.recall.compiler import compile_entry
from hotstove.core.storage.projects import known_stores
from hotstove.core.storage.store import Store


def guard_entry(lesson: Lesson) -> Entry:
    """The lesson's text, and the part of its trigger that can be checked before a call runs."""
    entry = compile_entry(lesson)
    entry["match"].pop("errors", None)
    if not (entry["match"] or entry.get("attempts")):
        raise HotstoveError(
            f"Nothing in the trigger of {lesson.id} picks out a call before it runs.",
            f"Say which calls it is about: hotstove edit {lesson.id} --match-commands PREFIX",
        )
    return {key: entry[key] for key in ("id", "text", "match", "attempts", "folder") if key in entry}


def guarded_in(store: Store, lesson: Lesson) -> list[Store]:
    """The projects that guard it. Each project guards one of the machine's lessons for itself."""
    found = [store] if lesson.id in guards.read(store) else []
    for other in known_stores() if lesson.scope == "machine" else ():
        with suppress(HotstoveError):  # For its own `doctor` to report.
            found += [other] * (other.project.key != store.project.key and lesson.id in guards.read(other))
    return found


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
