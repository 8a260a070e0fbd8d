"""The lessons file that a team commits: entries as in lessons.md, without what differs between machines."""

import re
from hashlib import sha256

from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.common.privacy import ID_CHARS, is_shareable_id, shared_id
from hotstove.core.lesson import Lesson
from hotstove.core.storage import lesson_entry
from hotstove.core.storage.lesson_file import FORMAT, LessonFile, parse_lesson_file

_FORMAT_MARK = "hotstove-format"
PREAMBLE = f"""\
# Lessons for coding agents

<!-- {_FORMAT_MARK}: {FORMAT} -->

`hotstove export` adds to this file. An agent is shown none of it until you run `hotstove import` on it.
"""
_CONFLICT = r"(?ms)^<{7} [^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\n(.*?)^>{7} [^\n]*\n?"


def shared(lesson: Lesson) -> Lesson:
    """No evidence, score or time, so that the file changes only when the advice does."""
    trigger = lesson.trigger
    return Lesson(
        id=shared_id(lesson),
        text=lesson.text,
        failure=lesson.failure,
        trigger=replace(trigger, returns=sorted(trigger.returns), precursors=sorted(trigger.precursors)),
        confidence="tentative" if lesson.confidence == "tentative" else "established",
        tags=sorted(lesson.tags),
        role=lesson.role,
        upstream=lesson.upstream,
        scope=lesson.scope,
        folder=lesson.folder,
    )


def fingerprint(lesson: Lesson) -> str:
    """Equal for lessons that a team would see as equal."""
    return sha256(render(replace(lesson, id="")).encode()).hexdigest()[:12]


def render(lesson: Lesson, notes: list[str] | None = None) -> str:
    text = lesson_entry.render(replace(shared(lesson), id=lesson.id), notes or [])
    return re.sub(r"(?m)^- (source|score): .*\n", "", text, count=2)


def parse(text: str, path: str) -> LessonFile:
    """All or nothing: an entry that was skipped would pass for one that was removed."""
    if re.search(r"(?m)^(<{7}|>{7}) ", text):
        raise HotstoveError(f"{path} has a merge conflict.", "Resolve it, or let `hotstove export` do so.")
    file = parse_lesson_file(text, path)
    if text.strip() and not re.search(rf"(?im){_FORMAT_MARK}|^[^\w#]{{0,8}}(lesson|on)\W{{0,4}}:", text):
        raise HotstoveError(
            f"{path} is not a lessons file.", "Name one that `hotstove export` wrote without --format."
        )
    if file.problems:
        raise HotstoveError(file.problems[0], "Fix it; nothing was changed.")
    if not all(is_shareable_id(item.id) for item in file.entries):
        cause = f"A heading in {path} holds a secret, or more than {ID_CHARS} characters."
        raise HotstoveError(cause, "Give that entry a plain id.")
    return file


def parse_merging(text: str, path: str) -> tuple[LessonFile, bool]:
    """And whether it had a conflict. Git makes one when two branches add entries at the same place."""
    ours, theirs = (re.sub(_CONFLICT, side, text) for side in (r"\1", r"\2"))
    file = parse(ours, path)
    if ours == text:
        return file, False
    known = {item.id: item.lesson for item in file.entries}
    for item in parse(theirs, path).entries:
        if item.id not in known:
            file.entries.append(item)
        elif item.lesson != known[item.id]:
            raise HotstoveError(
                f"Both sides of the merge changed {item.id} in {path}.", "Choose one by hand."
            )
    return file, True
