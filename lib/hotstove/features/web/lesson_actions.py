"""Changing lessons from the page. All that are named change or none does, and each change can be undone."""

from typing import Annotated

from msgspec import Meta, Struct, field

from hotstove.base.errors import HotstoveError
from hotstove.base.text import counted
from hotstove.core import editing, guards, repository
from hotstove.core.lesson import Lesson
from hotstove.core.recall import guarding
from hotstove.core.storage.store import Store
from hotstove.core.trigger import never_fires
from hotstove.features.web.lesson_edits import EDITS, EditorFields, version
from hotstove.features.web.undo import Done, UndoStep
from hotstove_installers import registration

MOST_AT_ONCE = 200
ACTIONS = {
    "forget": "Forgot {}",
    "forget-here": "Forgot {} in this project",
    "restore": "Restored {}",
    "reword": "Reworded {}",
    "scope": "Changed the scope of {}",
    "trigger": "Changed the trigger of {}",
}


class LessonRequest(Struct):
    # By id, the version of each lesson that the page showed.
    lessons: Annotated[dict[str, str], Meta(min_length=1, max_length=MOST_AT_ONCE)]
    fields: EditorFields = field(default_factory=EditorFields)


def act(store: Store, action: str, request: LessonRequest, now: float) -> Done:
    steps: list[UndoStep] = []
    with store.lock():
        before = _as_shown(store, request.lessons)
        for lesson in before:
            _check_fit(action, lesson)
        guarded = [(it, guards.read(it)[each.id]) for each in before for it in _guarding(store, action, each)]

        def take_back(store: Store, now: float) -> None:
            for step in reversed(steps):
                step(store, now)
            for each, guard in guarded:
                guards.put(each, guard, guard["since"])

        try:
            for lesson in before:
                steps.append(_change(store, action, lesson, request.fields, now))
        except HotstoveError:
            take_back(store, now)
            raise
        listed = _by_id(store)
        after = {id: listed[id] for id in request.lessons if id in listed}
        for each, guard in guarded:
            if action in EDITS:
                guarding.follow(each, after[guard["id"]], now)
            else:
                guards.remove(each, guard["id"])
    notes = _notes(action, before, after)
    if guarded:
        notes += ["Its guard is removed too."] * any(it["id"] not in guards.read(of) for of, it in guarded)
        registration.refresh()

    def undo(store: Store, now: float) -> None:
        with store.lock():
            _as_shown(store, {id: version(lesson) for id, lesson in after.items()})
            take_back(store, now)
        if guarded:
            registration.refresh()

    what = "the lesson" if len(before) == 1 else counted(len(before), "lesson")
    return Done(" ".join([ACTIONS[action].format(what) + ".", *notes]), undo)


def _by_id(store: Store) -> dict[str, Lesson]:
    return {each.id: each for each in [*repository.restorable(store), *repository.all_lessons(store, True)]}


def _as_shown(store: Store, versions: dict[str, str]) -> list[Lesson]:
    listed = _by_id(store)
    for id, shown in versions.items():
        if not (lesson := listed.get(id)):
            raise HotstoveError("A lesson is no longer there.", "Nothing was changed.")
        if version(lesson) != shown:
            how = "was forgotten" if lesson.status == "forgotten" else "was changed"
            raise HotstoveError(
                f'This lesson {how} elsewhere meanwhile: "{lesson.text}"', "Nothing was changed here."
            )
    return [listed[id] for id in versions]


def _check_fit(action: str, lesson: Lesson) -> None:
    if (action == "restore") != (lesson.status == "forgotten"):
        state = "is not forgotten" if action == "restore" else "is forgotten"
        raise HotstoveError(f'This lesson {state}: "{lesson.text}"', "Leave it out.")
    if action in EDITS and lesson.status == "risky":  # An edit would approve it.
        raise HotstoveError(f'This lesson is risky: "{lesson.text}"', "Accept it under Review first.")


def _guarding(store: Store, action: str, lesson: Lesson) -> list[Store]:
    found = guarding.guarded_in(store, lesson) if action != "restore" else []
    return [each for each in found if each is store or action != "forget-here"]


def _change(store: Store, action: str, lesson: Lesson, fields: EditorFields, now: float) -> UndoStep:
    id, plugin = lesson.id, lesson.plugin
    if action in EDITS:
        was_written = editing.entry_of(store, lesson) is not None
        editing.update(store, EDITS[action](store, lesson, fields))
        return lambda store, now: editing.undo_update(store, lesson, was_written, now)
    only_here = action == "forget-here"
    if action == "restore":
        only_here = not (store.machine and id in repository.forgotten_here(store.machine))

    def forget(store: Store, now: float) -> None:
        editing.forget(store, id, now, plugin, only_here)

    def restore(store: Store, now: float) -> None:
        editing.restore(store, id, now, plugin)

    change, undo = (restore, forget) if action == "restore" else (forget, restore)
    change(store, now)
    return undo


def _notes(action: str, before: list[Lesson], after: dict[str, Lesson]) -> list[str]:
    """What a person might not expect."""
    notes = [never_fires(each.trigger) for each in after.values() if action == "trigger"]
    if action not in ("forget-here", "restore") and any(each.scope == "machine" for each in before):
        notes.append("That holds in every project.")
    if action == "restore":
        notes += [
            f"It is {each.status}, so it is not shown." for each in after.values() if each.status != "active"
        ]
    return list(dict.fromkeys(filter(None, notes)))
