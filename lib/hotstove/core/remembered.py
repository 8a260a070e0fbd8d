"""Remembered facts: lessons that hold whatever the task, and so open every session."""

from hotstove.base.errors import HotstoveError
from hotstove.core import editing, repository
from hotstove.core.lesson import ALWAYS, REMEMBERED, TYPED, Lesson, Trigger, lesson_id
from hotstove.core.lookup import complete_id
from hotstove.core.storage.files import MACHINE
from hotstove.core.storage.projects import known_stores
from hotstove.core.storage.store import Store

BLOCK_CHARS = 600  # Half of what may open a session besides the lessons that are chosen for it.
_HEADING = "hotstove: remembered for this project"


def facts(store: Store) -> list[Lesson]:
    return among(repository.all_lessons(store))


def is_fact(lesson: Lesson) -> bool:
    """One that was limited to a folder no longer opens every session."""
    return ALWAYS in lesson.tags and not lesson.folder


def among(lessons: list[Lesson]) -> list[Lesson]:
    """The user's own, oldest first; then the rules typed in sessions, newest first; then a team's."""
    found = [lesson for lesson in lessons if is_fact(lesson)]
    found.sort(key=lambda lesson: -lesson.last_seen if lesson.source == TYPED else lesson.last_seen)
    return sorted(found, key=lambda lesson: (lesson.source != REMEMBERED, lesson.source != TYPED))


def remember(store: Store, text: str, now: float) -> tuple[Lesson, bool]:
    """The fact, and whether it is new. One that would not be shown is refused."""
    trigger = Trigger(on=["session-start"])
    is_global = store.project.key == MACHINE
    fact = editing.new_lesson(
        text, trigger, confidence="established", source=REMEMBERED, tags=[ALWAYS], last_seen=now
    )
    if is_global:
        fact.scope = "machine"
        _check_room_everywhere(fact)
    with store.lock():
        known = facts(store)
        if same := [each for each in known if fact.id in (each.id, lesson_id(each.text))]:
            return same[0], False
        ahead = [each for each in known if each.source != TYPED]  # A typed rule makes room.
        if (excess := len(_rendered([*ahead, fact])) - BLOCK_CHARS) > 0:
            raise HotstoveError(
                f"Remembered facts share {BLOCK_CHARS} characters, and this one needs {excess} more.",
                "Drop one with `hotstove remember --remove ID`, or give it a trigger with `hotstove add`.",
            )
        return editing.add(store, fact, now)[0], True


def _check_room_everywhere(fact: Lesson) -> None:
    for store in known_stores():
        try:
            known = among(repository.written_lessons(store))
        except HotstoveError:
            continue  # For its own `doctor` to report.
        others = [each for each in known if each.source == REMEMBERED and each.id != fact.id]
        if (excess := len(_rendered([*others, fact])) - BLOCK_CHARS) > 0:
            raise HotstoveError(
                f"Remembered facts share {BLOCK_CHARS} characters, and in {store.project.label} this one "
                f"needs {excess} more.",
                "Drop one there with `hotstove remember --remove ID`, or use `hotstove add --global`.",
            )


def remove(store: Store, id: str, now: float) -> Lesson:
    """By its id, the start of its id, or its text."""
    ids = [fact.id for fact in facts(store)]
    typed = lesson_id(id) if lesson_id(id) in ids else id
    return editing.forget(store, complete_id(typed, ids, "`hotstove remember --list` shows every id."), now)


def block(lessons: list[Lesson]) -> str:
    return _rendered(shown) if (shown := in_block(lessons)) else ""


def in_block(lessons: list[Lesson]) -> list[Lesson]:
    """Whole facts only. All of them fit, unless some were typed in sessions or came from another store."""
    shown = among(lessons)[:BLOCK_CHARS]
    while shown and len(_rendered(shown)) > BLOCK_CHARS:
        shown.pop()
    return shown


def _rendered(shown: list[Lesson]) -> str:
    return "\n".join([_HEADING, *[f"- {fact.text}" for fact in shown]])
