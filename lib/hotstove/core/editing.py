"""The ways in which a person changes lessons: adding, editing, forgetting and restoring."""

import time
from contextlib import nullcontext
from itertools import count
from typing import Any, Literal

from msgspec.structs import replace

from hotstove import __version__
from hotstove.base.errors import UsageError
from hotstove.core import repository, scopes, tables
from hotstove.core.lesson import (
    MINED,
    Lesson,
    Trigger,
    advice_key,
    as_stored,
    lesson_id,
    lesson_line,
    with_evidence,
    with_support,
    without_secrets_of,
)
from hotstove.core.lookup import complete_id
from hotstove.core.repository import NARROWED, as_forgotten, find, forgotten, forgotten_here
from hotstove.core.storage import decisions
from hotstove.core.storage.decisions import Decision
from hotstove.core.storage.lesson_file import FileEntry, LessonFile, read_lesson_file, write_lesson_file
from hotstove.core.storage.store import Store

AddResult = Literal["added", "merged", "unchanged"]


def new_lesson(text: str, trigger: Trigger, **fields: Any) -> Lesson:
    """A lesson with its id, ready for `add`."""
    line = lesson_line(text)
    salt = "".join(f" {fields[name]}" for name in ("plugin", "folder") if fields.get(name))
    lesson = Lesson(id=lesson_id(line + salt), text=line, trigger=trigger, **fields)
    return without_secrets_of(text, lesson)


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
    if (home := _home(store, lessons[0])) is not store:
        added = add_many(home, lessons, now, plugin_version, dry_run)
        if not dry_run:
            note_restored(store, sorted(forgotten_here(store).keys() & {each.id for each, _ in added}), now)
        return added
    with nullcontext() if dry_run else store.lock():
        file = read_lesson_file(store, lessons[0].plugin)
        known = [*([] if file.plugin else repository.outside_files(store)), *file.lessons]
        by_name = {name: lesson for lesson in known for name in (lesson.id, advice_key(lesson))}
        version, profile = plugin_version or __version__, store.profile
        written, results = {lesson.id for lesson in file.lessons}, []
        for given in lessons:
            lesson = _with_free_id(given, by_name)
            old = by_name.get(advice_key(lesson)) or by_name.get(lesson.id)
            new = with_support(old, lesson) if old else _stamped(lesson, version, profile)
            results.append((new, old))
            by_name[new.id] = by_name[advice_key(new)] = new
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
    """Replace the lesson with this id, and its notes if given. A mined one moves into lessons.md.

    Its scope decides whether that is the project's file or the machine's.
    """
    home = _home(store, lesson)
    with store.lock(), home.lock():
        old, entry = find(store, lesson.id, lesson.plugin), entry_of(store, lesson)
        file = read_lesson_file(home, lesson.plugin)
        narrowed = old.scope == "machine" and lesson.scope != "machine"
        # `proven` is read from the lesson's effect, and would outlast it if it were written down.
        if lesson.confidence == "proven" and "proven" in tables.statuses(store).get(lesson.id, {}):
            lesson = replace(lesson, confidence="established")
        notes = entry.notes if notes is None and entry else notes
        file.put(replace(lesson, authored_version=old.authored_version or __version__), notes=notes)
        write_lesson_file(home, file)  # First, so that a move which is cut short loses nothing.
        if home is not store:
            _leave_project(store, home, lesson.id)
        elif narrowed:
            _forget_on_machine(store, old, time.time(), {NARROWED: True})
    return repository.with_status(store, [each for each in file.lessons if each.id == lesson.id])[0]


def undo_update(store: Store, before: Lesson, was_written: bool, now: float) -> None:
    """Put a lesson back as `find` gave it. One that was in no file leaves its file, and is mined again."""
    if was_written:
        update(store, before)
        return
    with store.lock():
        home = _home(store, find(store, before.id))
        with home.lock():
            file = read_lesson_file(home)
            file.remove(before.id)
            write_lesson_file(home, file)
        if before.scope == "machine" and store.machine and before.id in forgotten_here(store.machine):
            note_restored(store.machine, [before.id], now)


def entry_of(store: Store, lesson: Lesson) -> FileEntry | None:
    """As it is written down, in the project's file or else in the machine's."""
    stores = filter(None, (store, None if lesson.plugin else store.machine))
    return next(filter(None, (read_lesson_file(each, lesson.plugin).get(lesson.id) for each in stores)), None)


def _home(store: Store, lesson: Lesson) -> Store:
    if lesson.plugin and lesson.scope == "machine":
        raise UsageError(
            "A lesson about a plugin belongs to one project.", "Leave out the plugin or the scope."
        )
    return store.machine if store.machine and lesson.scope == "machine" else store


def _leave_project(store: Store, machine: Store, id: str) -> None:
    if id in forgotten(machine):
        note_restored(machine, [id], time.time())
    if (file := read_lesson_file(store)).get(id):
        file.remove(id)
        write_lesson_file(store, file)


def forget(store: Store, id: str, now: float, plugin: str | None = None, only_here: bool = False) -> Lesson:
    """One of the machine's is forgotten in every project, unless `only_here`."""
    with store.lock():
        lesson = find(store, id, plugin)
        is_shared = lesson.scope == "machine" and not only_here
        shared = _forget_on_machine(store, lesson, now, {}) if is_shared else None
        file = read_lesson_file(store, lesson.plugin)
        is_gone = shared and shared.id == lesson.id and (lesson.source == MINED or not file.get(lesson.id))
        if not is_gone and take_out(store, file, [lesson], now):
            write_lesson_file(store, file)
    return repository.once_forgotten(lesson)


def _forget_on_machine(store: Store, lesson: Lesson, now: float, detail: dict[str, Any]) -> Lesson | None:
    """Returns the machine's version of it, if there was one."""
    if not (machine := store.machine):
        return None
    with machine.lock():
        shared = scopes.counterpart(lesson, repository.all_lessons(machine, inactive=True))
        file = read_lesson_file(machine)
        if shared and take_out(machine, file, [shared], now, detail):
            write_lesson_file(machine, file)
    return shared


def take_out(
    store: Store, file: LessonFile, leaving: list[Lesson], now: float, detail: dict[str, Any] | None = None
) -> bool:
    """Forget these; and whether that changed `file`, which the caller must then write.

    The decision is recorded first, since `restore` needs what the file is about to lose.
    """
    written = {item.id: item for item in file.entries if item.lesson}
    details = {}
    for lesson in leaving:
        entry = written.get(lesson.id)
        kept = as_stored(entry.lesson if entry and entry.lesson else lesson)
        details[lesson.id] = {"lesson": kept, "written": bool(entry), "notes": entry.notes if entry else []}
    decisions.record_latest(store, "forget", {id: each | (detail or {}) for id, each in details.items()}, now)
    file.remove(*details)
    return not written.keys().isdisjoint(details)


def note_restored(store: Store, ids: list[str], now: float) -> None:
    decisions.record_latest(store, "restore", {id: {} for id in ids}, now)


def restore(store: Store, id: str, now: float, plugin: str | None = None) -> Lesson:
    with store.lock():
        gone = forgotten(store)
        ids = [name for name, each in gone.items() if plugin in (None, each.detail["lesson"].get("plugin"))]
        decision = gone[complete_id(id, ids, "`hotstove list --forgotten` shows what can be restored.")]
        lesson = as_forgotten(decision)
        for each in filter(None, (store, store.machine)):
            if (own := forgotten_here(each).get(lesson.id)) and (each is store or NARROWED not in own.detail):
                _bring_back(each, own, now)
    return repository.with_status(store, [lesson])[0]


def _bring_back(store: Store, decision: Decision, now: float) -> None:
    lesson = as_forgotten(decision)
    with store.lock():
        mined = {each.id for each in tables.kept_mined_lessons(store)}
        if decision.detail.get("written") or (lesson.id not in mined and _home(store, lesson) is store):
            file = read_lesson_file(store, lesson.plugin)
            if not file.get(lesson.id):  # One that was written in again by hand is newer.
                file.put(lesson, notes=decision.detail.get("notes"))
                write_lesson_file(store, file)
        note_restored(store, [lesson.id], now)


def _with_free_id(lesson: Lesson, by_name: dict[str, Lesson]) -> Lesson:
    """A reworded lesson keeps its id. Someone who then types the old words means another lesson."""
    if lesson.source != "manual" or lesson.id not in by_name or advice_key(lesson) in by_name:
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
