"""The lessons file that a team commits: entries as in lessons.md, without what differs between machines."""

import re
from hashlib import sha256

from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.base.redact import scrub
from hotstove.base.text import fold, words
from hotstove.model.lesson import MINED, Lesson
from hotstove.store import entry
from hotstove.store.book import FORMAT, Book, parse_book

IMPORTED = "import"
ID_CHARS = 100
_FORMAT_MARK = "hotstove-format"
PREAMBLE = f"""\
# Lessons for coding agents

<!-- {_FORMAT_MARK}: {FORMAT} -->

`hotstove export` adds to this file. An agent hears none of it until you run `hotstove import` on it.
"""
_ADDRESS_WORDS = {"com", "net", "org", "io", "internal", "corp", "lan", "http", "https", "srv", "mnt", "opt"}
_CONFLICT = r"(?ms)^<{7} [^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\n(.*?)^>{7} [^\n]*\n?"


def shared(lesson: Lesson) -> Lesson:
    """No evidence, score or time, so that the file changes only when the advice does."""
    trigger = lesson.trigger
    return Lesson(
        id=shared_id(lesson),
        lesson=lesson.lesson,
        failure=lesson.failure,
        trigger=replace(trigger, returns=sorted(trigger.returns), precursors=sorted(trigger.precursors)),
        confidence="tentative" if lesson.confidence == "tentative" else "established",
        tags=sorted(lesson.tags),
        role=lesson.role,
        upstream=lesson.upstream,
    )


def shared_id(lesson: Lesson) -> str:
    """An id keeps the first words of its lesson, even after an address was edited out of them."""
    dropped = set(words(fold(lesson.id))[:-1]) - set(words(fold(lesson.lesson)))
    was_address = dropped & _ADDRESS_WORDS or sum(map(str.isdigit, dropped)) > 1
    telling = lesson.source not in (IMPORTED, MINED) and (was_address or not _is_id(lesson.id))
    return f"lesson-{fnv1a(lesson.id)[:8]}" if telling else lesson.id


def mark(lesson: Lesson) -> str:
    """Equal for lessons that a team would see as equal."""
    return sha256(render(replace(lesson, id="")).encode()).hexdigest()[:12]


def render(lesson: Lesson, notes: list[str] | None = None) -> str:
    text = entry.render(replace(shared(lesson), id=lesson.id), notes or [])
    return re.sub(r"(?m)^- (source|score): .*\n", "", text, count=2)


def parse(text: str, path: str) -> Book:
    """All or nothing: an entry that was skipped would pass for one that was removed."""
    if re.search(r"(?m)^(<{7}|>{7}) ", text):
        raise HotstoveError(f"{path} has a merge conflict.", "Resolve it, or let `hotstove export` do so.")
    book = parse_book(text, path)
    if text.strip() and not re.search(rf"(?im){_FORMAT_MARK}|^[^\w#]{{0,8}}(lesson|on)\W{{0,4}}:", text):
        raise HotstoveError(
            f"{path} is not a lessons file.", "Name one that `hotstove export` wrote without --format."
        )
    if book.problems:
        raise HotstoveError(book.problems[0], "Mend it; nothing was changed.")
    if not all(_is_id(item.id) for item in book.entries):
        cause = f"A heading in {path} holds a secret, or more than {ID_CHARS} characters."
        raise HotstoveError(cause, "Give that entry a plain id.")
    return book


def parse_merging(text: str, path: str) -> tuple[Book, bool]:
    """And whether it had a conflict. Git makes one when two branches add entries at the same place."""
    ours, theirs = (re.sub(_CONFLICT, side, text) for side in (r"\1", r"\2"))
    book = parse(ours, path)
    if ours == text:
        return book, False
    known = {item.id: item.lesson for item in book.entries}
    for item in parse(theirs, path).entries:
        if item.id not in known:
            book.entries.append(item)
        elif item.lesson != known[item.id]:
            raise HotstoveError(
                f"Both sides of the merge changed {item.id} in {path}.", "Choose one by hand."
            )
    return book, True


def _is_id(id: str) -> bool:
    return len(id) <= ID_CHARS and scrub(id) == id
