"""How a project's lessons and the machine's make one list. No I/O."""

from msgspec.structs import replace

from hotstove.core.lesson import FOR_THIS_PROJECT, MINED, Lesson
from hotstove.core.similarity import wording


def combined(own: list[Lesson], shared: list[Lesson], giving_way: set[str]) -> list[Lesson]:
    """A lesson that both have is listed once: as the project has it, unless its id is in `giving_way`."""
    if not shared:
        return own
    by_wording = {wording(lesson.text): lesson for lesson in shared}
    kept = [lesson for lesson in own if lesson.id not in giving_way]
    ids, wordings = {lesson.id for lesson in kept}, {wording(each.text) for each in kept if not each.folder}
    # What the project mined for itself is about the machine too, if the machine has it in the same words.
    return [
        replace(each, scope="machine") if _is_copy(each) and wording(each.text) in by_wording else each
        for each in kept
    ] + [lesson for said, lesson in by_wording.items() if lesson.id not in ids and said not in wordings]


def _is_copy(lesson: Lesson) -> bool:
    return lesson.source == MINED and FOR_THIS_PROJECT not in lesson.tags


def counterpart(lesson: Lesson, shared: list[Lesson]) -> Lesson | None:
    """Which of the machine's lessons this one is. A project's copy may have an older id."""
    same_words = (each for each in shared if wording(each.text) == wording(lesson.text))
    return next((each for each in shared if each.id == lesson.id), None) or next(same_words, None)
