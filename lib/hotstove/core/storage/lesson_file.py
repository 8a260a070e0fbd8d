"""A Markdown file of lessons: the project's lessons.md, or a plugin's own.

People edit these, so an entry is written back exactly as it was read unless it was changed.
"""

import re
from itertools import pairwise
from zlib import crc32

import msgspec
from msgspec import Struct

from hotstove.base.documents import decode
from hotstove.base.errors import HotstoveError, Unavailable
from hotstove.base.folder import Folder
from hotstove.base.redact import scrub_all
from hotstove.base.text import one_line
from hotstove.core.lesson import Lesson
from hotstove.core.storage import lesson_entry
from hotstove.core.storage.files import LESSONS, PLUGINS
from hotstove.core.storage.store import EntryParser, Store

FORMAT = 1
MAX_LESSONS = 20_000
_HEADING = r"(?m)^(?= {0,3}##(?!#))"
_FORMAT_LINE = r"(?i)<!--\s*hotstove-format\s*:\s*(\d{1,9})\s*-->"
_VERSION_LINE = r"(?i)<!--\s*plugin-version\s*:\s*(\S+)\s*-->\n?"
_GUIDE = """\
Edit freely: changes apply from the next hook on. An entry is a `##` heading with an id, then
`- lesson:` and `- on:`. Repeat `- term:`, `- command:`, `- path:` or `- tool:` for more values.
"""


class FileEntry(Struct):
    id: str
    text: str
    lesson: Lesson | None = None  # None if it has a typo.
    notes: list[str] = []
    problem: str = ""


class LessonFile(Struct):
    plugin: str
    preamble: str
    entries: list[FileEntry]
    version: str = ""  # Of the plugin, when its lessons were last checked against it.
    revision: str = ""  # Of the file as it was read.
    stray: str = ""  # What is wrong above the first entry.

    @property
    def lessons(self) -> list[Lesson]:
        return [item.lesson for item in self.entries if item.lesson]

    @property
    def problems(self) -> list[str]:
        return list(filter(None, [self.stray, *(item.problem for item in self.entries)]))

    def get(self, id: str) -> FileEntry | None:
        return next((item for item in self.entries if item.id == id and item.lesson), None)

    def put(self, *lessons: Lesson, notes: list[str] | None = None) -> None:
        """Without `notes`, an entry keeps those that it has."""
        positions = {item.id: position for position, item in reversed(list(enumerate(self.entries)))}
        for lesson in lessons:
            position = positions.setdefault(lesson.id, len(self.entries))
            old = self.entries[position] if position < len(self.entries) else None
            if old and old.problem:
                raise HotstoveError(old.problem, "Fix that entry first; nothing was changed.")
            beside = notes if notes is not None else old.notes if old else []
            self.entries[position : position + 1] = [_written(lesson, beside, self.plugin)]

    def remove(self, *ids: str) -> None:
        leaving = set(ids)
        self.entries = [item for item in self.entries if item.id not in leaving or item.problem]


def file_owners(store: Store) -> list[str]:
    """The plugins that have lessons here, after "" for the project itself."""
    names = (store.folder / PLUGINS).names()
    return ["", *(name.removesuffix(".md") for name in names if name.endswith(".md") and name[0] != ".")]


def location(store: Store, plugin: str) -> tuple[Folder, str]:
    return (store.folder / PLUGINS, f"{plugin}.md") if plugin else (store.folder, LESSONS)


def read_lesson_file(store: Store, plugin: str = "") -> LessonFile:
    folder, name = location(store, plugin)
    data = folder.read(name) or b""
    title = f"{plugin} in {store.project.label}" if plugin else store.project.label
    file = parse_lesson_file(decode(data, folder.file(name)), folder.file(name), plugin, store.parse_entry)
    file.preamble = file.preamble if file.preamble.strip() else preamble(title)
    file.revision = _revision(data)
    return file


def write_lesson_file(store: Store, file: LessonFile) -> None:
    if len(file.entries) > MAX_LESSONS:
        raise HotstoveError(f"A file holds at most {MAX_LESSONS:,} lessons.", "Forget some first.")
    folder, name = location(store, file.plugin)
    data = render_lesson_file(file).encode()
    with store.lock():
        # An editor does not take the lock.
        if _revision(folder.read(name) or b"") != file.revision:
            raise HotstoveError(f"{folder.file(name)} changed meanwhile.", "Nothing was written; try again.")
        folder.write(name, data, durable=True)
    file.revision = _revision(data)


def preamble(title: str) -> str:
    return f"# Lessons for {one_line(title)}\n\n<!-- hotstove-format: {FORMAT} -->\n\n{_GUIDE}\n"


def parse_lesson_file(text: str, path: str, plugin: str = "", parse: EntryParser | None = None) -> LessonFile:
    starts = [heading.start() for heading in re.finditer(_HEADING, lesson_entry.masked(text))]
    head, *sections = (text[start:end] for start, end in pairwise([0, *starts, len(text)]))
    if (stated := re.search(_FORMAT_LINE, head)) and int(stated[1]) > FORMAT:
        cause = f"{path} has format {stated[1]}, newer than this hotstove reads ({FORMAT})."
        raise Unavailable(cause, "Upgrade hotstove. The file is unchanged.")
    version = re.search(_VERSION_LINE, head)
    file = LessonFile(plugin, re.sub(_VERSION_LINE + r"\n?", "", head), [], version[1] if version else "")
    if stray := re.search(r"(?im)^[-*+ ]+lesson\W{0,3}:", lesson_entry.masked(head)):
        line = head.count("\n", 0, stray.start()) + 1
        file.stray = f"{path}, line {line}: this lesson is skipped. It needs a `## id` heading above it."
    line, ids = head.count("\n") + 1, set()
    for section in sections:
        item = FileEntry(one_line(section.partition("\n")[0]).strip("#` "), section)
        try:
            if not item.id or item.id in ids:
                raise lesson_entry.Typo(0, "Each entry needs a heading of its own.")
            item.lesson, item.notes = (parse or lesson_entry.parse)(item.id, section, plugin)
        except lesson_entry.Typo as typo:
            item.problem = f"{path}, line {line + typo.line}: the entry {item.id!r} is skipped. {typo}"
        ids.add(item.id)
        line += section.count("\n")
        file.entries.append(item)
    return file


def render_lesson_file(file: LessonFile) -> str:
    version = [f"<!-- plugin-version: {file.version} -->"] if file.version else []
    parts = [file.preamble, *version, *(item.text for item in file.entries)]
    return "\n\n".join(part.rstrip("\n") for part in parts) + "\n"


def _written(lesson: Lesson, notes: list[str], plugin: str) -> FileEntry:
    """Through the gate, and read back: what cannot be read is never written."""
    clean = msgspec.convert(scrub_all(msgspec.to_builtins(lesson)) | {"id": lesson.id}, Lesson)
    text = lesson_entry.render(clean, notes)
    try:
        return FileEntry(lesson.id, text, *lesson_entry.parse(lesson.id, text, plugin))
    except lesson_entry.Typo as typo:
        raise HotstoveError(f"The lesson cannot be stored. {typo}", "Correct it and try again.") from typo


def _revision(data: bytes) -> str:
    return f"{crc32(data):08x}{len(data):x}"
