"""Lessons as lines of AGENTS.md, where no trigger can pick the moment."""

from hotstove.base.errors import HotstoveError
from hotstove.core.lesson import Lesson, with_folder

AGENTS_MD = "AGENTS.md"
HEADING = "## Lessons"
_BEGIN = "<!-- hotstove: begin. `hotstove export --format agents-md` rewrites this part. -->"
_END = "<!-- hotstove: end -->"


def bullet(lesson: Lesson) -> str:
    """It says when it applies, unless the advice already does."""
    match = lesson.trigger.match
    occasions = [
        f"{lead} {' or '.join(f'`{value}`' for value in values)}"
        for lead, values in (("running", match.commands), ("working on", match.paths))
        if not all(value in lesson.text for value in values)
    ]
    text = f"When {' and '.join(occasions)}: {with_folder(lesson)}" if occasions else with_folder(lesson)
    return "- " + text.replace("<!--", "&lt;!--")  # It would hide the lines after it.


def with_additions(document: str, additions: list[str]) -> str:
    """At the end, under a heading of their own unless that is the last one already."""
    text = document.replace("\r\n", "\n")
    headings = [line.strip() for line in text.splitlines() if line.startswith("#")]
    under_heading = headings[-1:] == [HEADING] and not text.rstrip().endswith(_END)
    added = "\n".join([*([] if under_heading else [HEADING, ""]), *additions, ""])
    gap = "" if not text else "\n" * (not text.endswith("\n"))
    gap += "\n" * (bool(text) and not under_heading and not text.endswith("\n\n"))
    return document + (gap + added).replace("\n", "\r\n" if "\r\n" in document else "\n")


def with_block(document: str, lessons: list[Lesson], path: str) -> str:
    """Whatever lies outside the two markers stays as it is."""
    block = "\n".join([_BEGIN, "", HEADING, "", *map(bullet, lessons), "", _END])
    if _BEGIN not in document and _END not in document:
        gap = "" if not document or document.endswith("\n\n") else "\n" if document.endswith("\n") else "\n\n"
        return f"{document}{gap}{block}\n" if lessons else document
    before, _, rest = document.partition(_BEGIN)
    if document.count(_BEGIN) != 1 or document.count(_END) != 1 or _END not in rest:
        raise HotstoveError(f"hotstove's markers in {path} are not one pair.", "Fix or delete them.")
    return before + block + rest.partition(_END)[2]
