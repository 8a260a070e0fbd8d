"""Echo files: `.rune/echoes/<role>/MEMORY.md`, where a neighbouring tool keeps its agents' memory."""

import re
from datetime import UTC, datetime

from msgspec import Struct

from hotstove.base.documents import decode
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.folder import Folder
from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line
from hotstove.core import repository, tables
from hotstove.core.finding import Pattern
from hotstove.core.lesson import MINED, Lesson
from hotstove.core.storage.store import Store
from hotstove.learning.accepting import by_origin
from hotstove.learning.patterns import patterns_of
from hotstove.miner import catalogue
from hotstove.miner.machine_facts import stays_on_machine

HEADER = "<!-- echo-schema: v1 -->"
_FILE = "MEMORY.md"
_GRADES = ((0.8, "inscribed", "HIGH"), (0.6, "notes", "MEDIUM"), (float("-inf"), "observations", "LOW"))
_TITLES = {
    "cli": "CLI Fix: {0.type} for {0.subject}",
    "review": "Review Recurrence: {0.subject} — {0.pattern}",
    "arc": "Workflow Failure: {0.subject}",
    "hook": "Hook Denial: {0.subject}",
    "revert": "Revert: {0.subject}",
}


class Echo(Struct):
    role: str
    title: str
    score: float
    source: str
    tags: list[str]
    body: str


def of_pattern(pattern: Pattern) -> Echo:
    title = _TITLES.get(pattern.detector, "{0.type}: {0.pattern}").format(pattern)
    tags = [pattern.detector, pattern.type, pattern.subject]
    return Echo(_role(pattern.role), title, pattern.score, f"learn:{pattern.detector}", tags, pattern.lesson)


def of_lessons(store: Store, listed: list[Lesson]) -> list[Echo]:
    """One that came from a finding is titled and tagged as the finding is."""
    patterns = catalogue.patterns(store) if any(each.source == MINED for each in listed) else []
    for detector in set(tables.detectors_with_findings(store)) - {"cli"}:
        patterns += patterns_of(store, detector)
    made = {lesson.id: lesson for lesson in listed} | by_origin(listed)
    found = {made[each.id].id: of_pattern(each) for each in patterns if each.id in made}
    return [_of_lesson(each, found.get(each.id)) for each in listed]


def of_scan(store: Store, detectors: list[str], chosen: list[Pattern]) -> list[Echo]:
    """The chosen rows, and what was accepted earlier and so is listed no more. Stored words come first."""
    listed = repository.all_lessons(store)
    made = {lesson.id: lesson for lesson in listed} | by_origin(listed)
    sources = {f"learn:{name}" for name in detectors} - {MINED}
    stored = [made[each.id] for each in chosen if each.id in made]
    stored += [each for each in listed if each.source in sources]
    stored = [each for each in stored if not stays_on_machine(each)]  # The files are in the checkout.
    return of_lessons(store, stored) + [of_pattern(each) for each in chosen if each.id not in made]


def render(echo: Echo, now: float) -> str:
    layer, confidence = next(grade[1:] for grade in _GRADES if echo.score >= grade[0])
    lines = [
        f"## {echo.title} ({datetime.fromtimestamp(now, UTC):%Y-%m-%d})",
        f"- **layer**: {layer}",
        f"- **source**: {echo.source}",
        f"- **confidence**: {confidence}",
        f"- **tags**: {', '.join(filter(None, echo.tags))}",
    ]
    return "\n".join([*[one_line(scrub(line)) for line in lines], "", _body(echo), ""])


def append(store: Store, echoes: list[Echo], now: float, dry_run: bool = False) -> dict[str, int]:
    """How many entries each file gained, by its path in the project. What a file holds already stays."""
    gained = {}
    for role in dict.fromkeys(echo.role for echo in echoes):
        # A cloned repository may have put links there, which a Folder does not follow.
        folder, path = Folder(store.project.root, ".rune", "echoes", role), f".rune/echoes/{role}/{_FILE}"
        own = [echo for echo in echoes if echo.role == role]
        try:
            if dry_run:
                count = _addition(folder.read(_FILE) or b"", path, own, now)[0]
            else:
                with store.lock():
                    count, data = _addition(folder.read(_FILE) or b"", path, own, now)
                    if count:
                        folder.append(_FILE, data, durable=True)
        except Unavailable as error:
            remedy = "Make it a plain, writable file that lies behind no symbolic link."
            raise HotstoveError(f"Cannot add to {path}.", remedy) from error
        if count:
            gained[path] = count
    return gained


def _of_lesson(lesson: Lesson, found: Echo | None) -> Echo:
    title = found.title if found else f"Lesson: {clip(lesson.text, 60)}"
    tags = found.tags if found else lesson.tags or [lesson.source]
    return Echo(_role(lesson.role), title, lesson.score, lesson.source, tags, lesson.text)


def _addition(existing: bytes, path: str, echoes: list[Echo], now: float) -> tuple[int, bytes]:
    text = decode(existing, path)
    known = {one_line(line) for line in text.splitlines()}
    new = {_body(echo): render(echo, now) for echo in echoes if _body(echo) not in known}
    added = "\n".join(["" if text.strip() else HEADER + "\n", *new.values()])
    return len(new), added.replace("\n", "\r\n" if b"\r\n" in existing else "\n").encode()


def _body(echo: Echo) -> str:
    """A lesson that begins with `#` must not read as the next entry."""
    return re.sub(r"^#", r"\\#", one_line(scrub(echo.body)))


def _role(role: str) -> str:
    return role.lower() if re.fullmatch(r"[\w-]{1,40}", role) else "workers"
