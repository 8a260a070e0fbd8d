"""Mined lessons, and what any lesson's effect has earned it."""

from typing import Literal

from msgspec.structs import replace

from hotstove.model.lesson import Lesson
from hotstove.store import Store

Standing = Literal["proven", "retired"]


def kept(store: Store) -> list[Lesson]:
    return store.history.records(Lesson, "SELECT lesson FROM mined WHERE kept ORDER BY rowid")


def up_to_date(store: Store, lessons: list[Lesson]) -> list[Lesson]:
    """A mined lesson that a person edited or accepted keeps their words, and goes on learning its cues."""
    if not any(lesson.trigger.returns for lesson in lessons):
        return lessons
    latest = {lesson.id: lesson for lesson in store.history.records(Lesson, "SELECT lesson FROM mined")}
    return [
        _cued(lesson, latest.get(lesson.id, lesson)) if lesson.trigger.returns else lesson
        for lesson in lessons
    ]


def _cued(lesson: Lesson, latest: Lesson) -> Lesson:
    cues = latest.trigger
    trigger = replace(
        lesson.trigger, returns=cues.returns, precursors=cues.precursors, attempts=cues.attempts
    )
    return replace(lesson, trigger=trigger, weight=latest.weight, last_seen=latest.last_seen)


def put(store: Store, lesson: Lesson, keep: bool) -> bool:
    """Whether this made it deliverable. One that is kept stays so."""
    with store.history.transaction():
        was_kept = store.history.value("SELECT kept FROM mined WHERE id = ?", lesson.id)
        changed = store.history.write(
            "INSERT INTO mined VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET kept = max(kept, excluded.kept), lesson = excluded.lesson"
            " WHERE kept < excluded.kept OR lesson != excluded.lesson RETURNING kept",
            lesson.id,
            keep,
            lesson,
        )
        if changed == [(1,)]:
            store.history.after_commit(store.mark_changed)
    return keep and not was_kept


def keep(store: Store, ids: list[str]) -> None:
    with store.history.transaction():
        store.history.write_many("UPDATE mined SET kept = 1 WHERE id = ?", [(id,) for id in ids])
        store.history.after_commit(store.mark_changed)


def remove(store: Store, id: str) -> None:
    with store.history.transaction():
        if store.history.write("DELETE FROM mined WHERE id = ? RETURNING kept", id) == [(1,)]:
            store.history.after_commit(store.mark_changed)


def standings(store: Store) -> dict[str, Standing]:
    return dict(store.history.rows("SELECT lesson, standing FROM standing"))


def standing(store: Store, id: str) -> Standing | None:
    found: Standing | None = store.history.value("SELECT standing FROM standing WHERE lesson = ?", id)
    return found


def set_standing(store: Store, id: str, earned: Standing | None) -> None:
    if standing(store, id) == earned:
        return
    with store.history.transaction():
        store.history.write("DELETE FROM standing WHERE lesson = ?", id)
        if earned:
            store.history.write("INSERT INTO standing VALUES (?, ?)", id, earned)
        store.history.after_commit(store.mark_changed)
