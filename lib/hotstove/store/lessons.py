"""The one list of lessons that users see, and the ways to change it."""

from contextlib import nullcontext
from itertools import count
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from hotstove import __version__
from hotstove.base.errors import HotstoveError
from hotstove.base.text import fold
from hotstove.model.lesson import CONFIDENCES, Lesson, Trigger, lesson_id, lesson_line, with_evidence, wording
from hotstove.store import Store, decisions, mined
from hotstove.store.book import Book, read_book, shelves, write_book
from hotstove.store.decisions import Decision

Outcome = Literal["added", "merged", "unchanged"]


def new_lesson(text: str, trigger: Trigger, **fields: Any) -> Lesson:
    """A lesson with its id, ready for `add`."""
    line = lesson_line(text)
    salt = f" {fields['plugin']}" if fields.get("plugin") else ""
    return Lesson(id=lesson_id(line + salt), lesson=line, trigger=trigger, **fields)


def books(store: Store) -> list[Book]:
    return [read_book(store, plugin) for plugin in shelves(store)]


def all_lessons(store: Store, retired: bool = False) -> list[Lesson]:
    return survey(store, retired)[0]


def survey(store: Store, retired: bool = False) -> tuple[list[Lesson], list[str]]:
    """Written lessons, then mined ones; and what is wrong with each entry that was skipped."""
    shelved = books(store)
    standings = mined.standings(store)
    hidden = {item.id for book in shelved for item in book.entries} | forgotten(store).keys()
    if not retired:
        hidden |= {id for id, standing in standings.items() if standing != "proven"}
    listed = [lesson for book in shelved for lesson in book.lessons]
    listed += [lesson for lesson in mined.kept(store) if lesson.id not in hidden]
    return (
        [
            replace(each, confidence="proven") if standings.get(each.id) == "proven" else each
            for each in listed
        ],
        [problem for book in shelved for problem in book.problems],
    )


def find(store: Store, id: str, plugin: str | None = None) -> Lesson:
    """By its id, or by the start of its id where only one begins so."""
    lessons, problems = survey(store, retired=True)
    by_id = {lesson.id: lesson for lesson in lessons if plugin in (None, lesson.plugin)}
    if id not in by_id:
        gone = _beginning(id, list(forgotten(store)))
        if id in gone or (len(gone) == 1 and not _beginning(id, list(by_id))):
            remedy = f"`hotstove restore {gone[0]}` brings it back."
            raise HotstoveError(f"The lesson {gone[0]} was forgotten.", remedy)
        if broken := [problem for problem in problems if repr(id) in problem]:
            raise HotstoveError(broken[0], "Mend it in an editor.")
    return by_id[_complete(id, list(by_id), "`hotstove list` shows every id.")]


def add(store: Store, lesson: Lesson, now: float, plugin_version: str = "") -> tuple[Lesson, Outcome]:
    return add_many(store, [lesson], now, plugin_version)[0]


def add_many(
    store: Store, lessons: list[Lesson], now: float, plugin_version: str = "", dry_run: bool = False
) -> list[tuple[Lesson, Outcome]]:
    """Add lessons of one book. One that is there already gains the evidence and keeps its trigger.

    Adding is a person's say, so it undoes an earlier `forget`: an automatic source must leave out
    what `forgotten` lists.
    """
    if not lessons:
        return []
    with nullcontext() if dry_run else store.lock():
        book = read_book(store, lessons[0].plugin)
        known = [*([] if book.plugin else mined.kept(store)), *book.lessons]
        by_name = {name: lesson for lesson in known for name in (lesson.id, wording(lesson.lesson))}
        version, profile = plugin_version or __version__, store.profile
        written, results = {lesson.id for lesson in book.lessons}, []
        for given in lessons:
            lesson = _with_free_id(given, by_name)
            old = by_name.get(wording(lesson.lesson)) or by_name.get(lesson.id)
            new = _merged(old, lesson) if old else _stamped(lesson, version, profile)
            results.append((new, old))
            by_name[new.id] = by_name[wording(new.lesson)] = new
        changed = {new.id: new for new, old in results if new != old or new.id not in written}
        book.version = book.version or plugin_version
        book.put(*changed.values())
        if changed and not dry_run:
            write_book(store, book)
            if revived := changed.keys() & forgotten(store).keys():
                note_restored(store, sorted(revived), now)
    stored = {lesson.id: lesson for lesson in book.lessons}
    return [(stored[new.id], _outcome(old, stored[new.id])) for new, old in results]


def update(store: Store, lesson: Lesson, notes: list[str] | None = None) -> Lesson:
    """Replace the lesson with this id, and its notes if given. A mined one moves into lessons.md."""
    with store.lock():
        old = find(store, lesson.id, lesson.plugin)
        book = read_book(store, lesson.plugin)
        # `proven` is read from the lesson's effect, and would outlast it if it were written down.
        if lesson.confidence == "proven" and mined.standings(store).get(lesson.id) == "proven":
            lesson = replace(lesson, confidence="established")
        book.put(replace(lesson, authored_version=old.authored_version or __version__), notes=notes)
        write_book(store, book)
    return next(stored for stored in book.lessons if stored.id == lesson.id)


def forget(store: Store, id: str, now: float, plugin: str | None = None) -> Lesson:
    with store.lock():
        lesson = find(store, id, plugin)
        book = read_book(store, lesson.plugin)
        if take_out(store, book, [lesson], now):
            write_book(store, book)
    return lesson


def take_out(store: Store, book: Book, leaving: list[Lesson], now: float) -> bool:
    """Forget these; and whether that changed `book`, which the caller must then write.

    The journal comes first, since `restore` needs what the book is about to lose.
    """
    written = {item.id: item for item in book.entries if item.lesson}
    details = {}
    for lesson in leaving:
        entry = written.get(lesson.id)
        kept = msgspec.to_builtins(entry.lesson if entry else lesson)
        details[lesson.id] = {"lesson": kept, "written": bool(entry), "notes": entry.notes if entry else []}
    _decide(store, "forget", details, now)
    book.remove(*details)
    return not written.keys().isdisjoint(details)


def note_restored(store: Store, ids: list[str], now: float) -> None:
    _decide(store, "restore", {id: {} for id in ids}, now)


def restore(store: Store, id: str, now: float, plugin: str | None = None) -> Lesson:
    with store.lock():
        gone = forgotten(store)
        ids = [name for name, each in gone.items() if plugin in (None, each.detail["lesson"].get("plugin"))]
        decision = gone[_complete(id, ids, "`hotstove list --forgotten` shows what can be restored.")]
        lesson = as_forgotten(decision)
        if decision.detail.get("written") or all(each.id != lesson.id for each in mined.kept(store)):
            book = read_book(store, lesson.plugin)
            if not book.get(lesson.id):  # One that was written in again by hand is newer.
                book.put(lesson, notes=decision.detail.get("notes"))
                write_book(store, book)
        note_restored(store, [lesson.id], now)
    return lesson


def forgotten(store: Store) -> dict[str, Decision]:
    """By lesson id. Each decision's detail holds the `lesson` as it was."""
    latest = {each.id: each for each in decisions.read(store) if each.action in ("forget", "restore")}
    return {id: decision for id, decision in latest.items() if decision.action == "forget"}


def as_forgotten(decision: Decision) -> Lesson:
    return msgspec.convert(decision.detail["lesson"], Lesson)


def restorable(store: Store) -> list[Lesson]:
    return [as_forgotten(decision) for decision in forgotten(store).values()]


def _decide(store: Store, action: str, details: dict[str, dict[str, Any]], now: float) -> None:
    """Dated no earlier than the decision that it undoes, since a clock can be set back."""
    if details:
        latest = {each.id: each.time for each in decisions.read(store)}
        made = (Decision(action, id, max(now, latest.get(id, now)), each) for id, each in details.items())
        decisions.record(store, *made)


def _with_free_id(lesson: Lesson, by_name: dict[str, Lesson]) -> Lesson:
    """A reworded lesson keeps its id. Someone who then types the old words means another lesson."""
    if lesson.source != "manual" or lesson.id not in by_name or wording(lesson.lesson) in by_name:
        return lesson
    return replace(lesson, id=next(id for n in count(2) if (id := f"{lesson.id}-{n}") not in by_name))


def _stamped(lesson: Lesson, version: str, profile: str) -> Lesson:
    return replace(
        with_evidence(lesson, []),
        profile=lesson.profile or profile,
        authored_version=lesson.authored_version or version,
        last_validated_version=lesson.last_validated_version or version,
    )


def _merged(old: Lesson, new: Lesson) -> Lesson:
    return replace(
        with_evidence(
            replace(old, confidence=max(old.confidence, new.confidence, key=CONFIDENCES.index)), new.evidence
        ),
        failure=old.failure or new.failure,
        tags=list(dict.fromkeys(old.tags + new.tags)),
        upstream=old.upstream or new.upstream,
    )


def _outcome(old: Lesson | None, new: Lesson) -> Outcome:
    return "added" if old is None else "unchanged" if old == new else "merged"


def _beginning(start: str, ids: list[str]) -> list[str]:
    if start in ids:
        return [start]
    typed = fold(start.strip())
    begun = [id for id in ids if typed and fold(id).startswith(typed)]
    return [id for id in begun if fold(id) == typed] or begun


def _complete(start: str, ids: list[str], remedy: str) -> str:
    matches = _beginning(start, ids)
    if len(matches) > 1:
        raise HotstoveError(f"{start!r} begins {len(matches)} ids.", f"Give one of {', '.join(matches[:5])}.")
    if not matches:
        raise HotstoveError(f"There is no such lesson: {start!r}.", remedy)
    return matches[0]
