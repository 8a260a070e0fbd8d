"""Merging lessons from elsewhere into a store: from a team's file, a sync server, or an earlier remote.

Each of those knows in its own way whether its copy is newer than ours. What follows from that is decided
and written here.
"""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hotstove.core import editing, repository, tables
from hotstove.core.lesson import MINED, Lesson, as_stored, with_evidence
from hotstove.core.storage import decisions
from hotstove.core.storage.decisions import Decision
from hotstove.core.storage.lesson_file import FileEntry, LessonFile, write_lesson_file
from hotstove.core.storage.store import Store

# What each store knows for itself, and a newer copy does not replace.
_LOCAL_FIELDS = ("id", "evidence", "weight", "last_seen", "profile", "authored_version", "plugin")


class LessonCopy(Struct):
    """A lesson as one store has it."""

    lesson: Lesson
    written: bool  # By a person, and so kept in a lesson file.
    forgotten: bool = False
    entry: FileEntry | None = None  # With its notes and its exact text.


C = TypeVar("C", bound=LessonCopy)


def written_copies(file: LessonFile) -> dict[str, LessonCopy]:
    return {each.id: LessonCopy(each.lesson, True, entry=each) for each in file.entries if each.lesson}


def copies(store: Store, file: LessonFile) -> dict[str, LessonCopy]:
    """By id: the lessons of this file, and the mined or forgotten ones that belong with them."""
    others = [] if file.plugin else repository.outside_files(store)
    found = {lesson.id: LessonCopy(lesson, written=lesson.source != MINED) for lesson in others}
    for id, decision in repository.forgotten(store).items():
        if (lesson := repository.as_forgotten(decision)).plugin == file.plugin:
            found[id] = LessonCopy(lesson, bool(decision.detail.get("written")), forgotten=True)
    return found | written_copies(file)


def merged(ours: C | None, theirs: C, is_newer: bool) -> C:
    """The newer copy gives the advice, and says whether the lesson is forgotten.

    Otherwise what was forgotten here stays so, and a person's words replace mined ones. Evidence adds up.
    """
    if ours is None:
        return theirs
    if theirs.forgotten or (ours.forgotten and not is_newer):
        return replace(ours, forgotten=ours.forgotten or is_newer)
    lesson = ours.lesson
    if is_newer or (theirs.written and not ours.written):
        lesson = replace(theirs.lesson, **{name: getattr(lesson, name) for name in _LOCAL_FIELDS})
    if not set(theirs.lesson.evidence) <= set(lesson.evidence):
        lesson = with_evidence(lesson, theirs.lesson.evidence)
    written, entry = ours.written or theirs.written, ours.entry or theirs.entry
    return replace(ours, lesson=lesson, written=written, forgotten=False, entry=entry)


def apply(store: Store, file: LessonFile, changes: Sequence[tuple[C | None, C | None]], now: float) -> None:
    """Each change is our copy before and after; None after removes it without forgetting it.

    The caller has held the store's lock since it read `file`. This can be cut short at any point.
    """
    changes = [(before, after) for before, after in changes if before != after]
    staying = [(before, after) for before, after in changes if after and not after.forgotten]
    if replaced := [old.lesson for old, new in staying if old and _loses_words(old, new)]:
        kept = (Decision("replace", old.id, now, {"lesson": as_stored(old)}) for old in replaced)
        decisions.record(store, *kept)
    entries = list(file.entries)
    file.remove(*(before.lesson.id for before, after in changes if before and not after))
    written = [after for _, after in staying if after.written]
    present = {entry.id for entry in file.entries}
    file.entries += [each.entry for each in written if each.entry and each.entry.id not in present]
    file.put(*(each.lesson for each in written if not each.entry or each.entry.lesson != each.lesson))
    editing.take_out(store, file, [after.lesson for _, after in changes if after and after.forgotten], now)
    if file.entries != entries:
        write_lesson_file(store, file)  # Refused if an editor has saved it since it was read.
    if mined := [after.lesson for _, after in staying if not after.written]:
        with store.history.transaction():
            for lesson in mined:
                tables.put_mined_lesson(store, lesson, keep=True)
    editing.note_restored(store, [new.lesson.id for old, new in staying if old and old.forgotten], now)


def _loses_words(old: LessonCopy, new: LessonCopy) -> bool:
    """Whether something that a person wrote here is replaced. It is then kept in decisions.jsonl."""
    before, after = ((it.text, it.failure, it.trigger, it.tags) for it in (old.lesson, new.lesson))
    return old.written and not old.forgotten and before != after
