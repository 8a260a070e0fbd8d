"""The ways in which a person changes lessons: adding, editing, forgetting and restoring."""

from contextlib import nullcontext
from itertools import count
from typing import Any, Literal

from msgspec.structs import replace

from hotstove import __version__
from hotstove.core import repository, tables
from hotstove.core.lesson import (
    Lesson,
    Trigger,
    as_stored,
    lesson_id,
    lesson_line,
    with_evidence,
    with_support,
)
from hotstove.core.lookup import complete_id
from hotstove.core.repository import as_forgotten, find, forgotten
from hotstove.core.similarity import wording
from hotstove.core.storage import decisions
from hotstove.core.storage.decisions import Decision
from hotstove.core.storage.lesson_file import LessonFile, read_lesson_file, write_lesson_file
from hotstove.core.storage.store import Store

AddResult = Literal["added", "merged", "unchanged"]


def new_lesson(text: str, trigger: Trigger, **fields: Any) -> Lesson:
    """A lesson with its id, ready for `add`."""
    line = lesson_line(text)
    salt = f" {fields['plugin']}" if fields.get("plugin") else ""
    return Lesson(id=lesson_id(line + salt), text=line, trigger=trigger, **fields)


def add(store: Store, lesson: Lesson, now: float, plugin_version: str = "") -> tuple[Lesson, AddResult]:
    return add_many(store, [lesson], now, plugin_version)[0]


def add_many(
    store: Store, lessons: list[Lesson], now: float, plugin_version: str = "", dry_run: bool = False
) -> list[tuple[Lesson, AddResult]]:
    """Add lessons of one file. One that is there already gains the evidence and keeps its trigger.

    Only a person adds a lesson this way, so it undoes an earlier `forget`: an automatic source must leave out
    what `forgotten` lists.
    """
    if not lessons:
        return []
    with nullcontext() if dry_run else store.lock():
        file = read_lesson_file(store, lessons[0].plugin)
        known = [*([] if file.plugin else repository.outside_files(store)), *file.lessons]
        by_name = {name: lesson for lesson in known for name in (lesson.id, wording(lesson.text))}
        version, profile = plugin_version or __version__, store.profile
        written, results = {lesson.id for lesson in file.lessons}, []
        for given in lessons:
            lesson = _with_free_id(given, by_name)
            old = by_name.get(wording(lesson.text)) or by_name.get(lesson.id)
            new = with_support(old, lesson) if old else _stamped(lesson, version, profile)
            results.append((new, old))
            by_name[new.id] = by_name[wording(new.text)] = new
        changed = {new.id: new for new, old in results if new != old or new.id not in written}
        file.version = file.version or plugin_version
        file.put(*changed.values())
        if changed and not dry_run:
            write_lesson_file(store, file)
            if revived := changed.keys() & forgotten(store).keys():
                note_restored(store, sorted(revived), now)
    stored = {lesson.id: lesson for lesson in file.lessons}
    judged = repository.with_status(store, [stored[new.id] for new, _ in results])
    return [(each, _outcome(old, stored[each.id])) for each, (_, old) in zip(judged, results, strict=True)]


def update(store: Store, lesson: Lesson, notes: list[str] | None = None) -> Lesson:
    """Replace the lesson with this id, and its notes if given. A mined one moves into lessons.md."""
    with store.lock():
        old = find(store, lesson.id, lesson.plugin)
        file = read_lesson_file(store, lesson.plugin)
        # `proven` is read from the lesson's effect, and would outlast it if it were written down.
        if lesson.confidence == "proven" and "proven" in tables.statuses(store).get(lesson.id, {}):
            lesson = replace(lesson, confidence="established")
        file.put(replace(lesson, authored_version=old.authored_version or __version__), notes=notes)
        write_lesson_file(store, file)
    return repository.with_status(store, [each for each in file.lessons if each.id == lesson.id])[0]


def forget(store: Store, id: str, now: float, plugin: str | None = None) -> Lesson:
    with store.lock():
        lesson = find(store, id, plugin)
        file = read_lesson_file(store, lesson.plugin)
        if take_out(store, file, [lesson], now):
            write_lesson_file(store, file)
    return repository.once_forgotten(lesson)


def take_out(store: Store, file: LessonFile, leaving: list[Lesson], now: float) -> bool:
    """Forget these; and whether that changed `file`, which the caller must then write.

    The decision is recorded first, since `restore` needs what the file is about to lose.
    """
    written = {item.id: item for item in file.entries if item.lesson}
    details = {}
    for lesson in leaving:
        entry = written.get(lesson.id)
        kept = as_stored(entry.lesson if entry and entry.lesson else lesson)
        details[lesson.id] = {"lesson": kept, "written": bool(entry), "notes": entry.notes if entry else []}
    _decide(store, "forget", details, now)
    file.remove(*details)
    return not written.keys().isdisjoint(details)


def note_restored(store: Store, ids: list[str], now: float) -> None:
    _decide(store, "restore", {id: {} for id in ids}, now)


def restore(store: Store, id: str, now: float, plugin: str | None = None) -> Lesson:
    with store.lock():
        gone = forgotten(store)
        ids = [name for name, each in gone.items() if plugin in (None, each.detail["lesson"].get("plugin"))]
        decision = gone[complete_id(id, ids, "`hotstove list --forgotten` shows what can be restored.")]
        lesson = as_forgotten(decision)
        if decision.detail.get("written") or all(
            each.id != lesson.id for each in tables.kept_mined_lessons(store)
        ):
            file = read_lesson_file(store, lesson.plugin)
            if not file.get(lesson.id):  # One that was written in again by hand is newer.
                file.put(lesson, notes=decision.detail.get("notes"))
                write_lesson_file(store, file)
        note_restored(store, [lesson.id], now)
    return repository.with_status(store, [lesson])[0]


def _decide(store: Store, action: str, details: dict[str, dict[str, Any]], now: float) -> None:
    """Dated no earlier than the decision that it undoes, since a clock can be set back."""
    if details:
        latest = {each.id: each.time for each in decisions.read(store)}
        made = (Decision(action, id, max(now, latest.get(id, now)), each) for id, each in details.items())
        decisions.record(store, *made)


def _with_free_id(lesson: Lesson, by_name: dict[str, Lesson]) -> Lesson:
    """A reworded lesson keeps its id. Someone who then types the old words means another lesson."""
    if lesson.source != "manual" or lesson.id not in by_name or wording(lesson.text) in by_name:
        return lesson
    return replace(lesson, id=next(id for n in count(2) if (id := f"{lesson.id}-{n}") not in by_name))


def _stamped(lesson: Lesson, version: str, profile: str) -> Lesson:
    return replace(
        with_evidence(lesson, []),
        profile=lesson.profile or profile,
        authored_version=lesson.authored_version or version,
        last_validated_version=lesson.last_validated_version or version,
    )


def _outcome(old: Lesson | None, new: Lesson) -> AddResult:
    return "added" if old is None else "unchanged" if old == new else "merged"
