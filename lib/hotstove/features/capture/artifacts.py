"""Reading finished work: Markdown files, and exports of the beads issue tracker."""

import os
import re
import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from hotstove.base.documents import decode, read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.limits import MB
from hotstove.base.paths import relative_to
from hotstove.base.text import fold, one_line, words
from hotstove.common.excerpts import excerpt
from hotstove.common.markdown import sections
from hotstove.core.lesson import Evidence

BEADS = ".beads/issues.jsonl"
_MARKDOWN_BYTES = 2 * MB
_EXPORT_BYTES = 64 * MB
_FILES = 5000
_MARKDOWN = (".md", ".markdown")


class Artifact(Struct, kw_only=True):
    id: str  # A bead's id, or a file's path.
    title: str
    text: str
    evidence: Evidence
    closed: bool = True
    labels: list[str] = []
    depends_on: dict[str, str] = {}  # The type of each link, by the id that it leads to.


class _Link(Struct):
    issue_id: str = ""
    depends_on_id: str = ""
    type: str = ""


class _Bead(Struct):
    id: str
    title: str | None = None
    description: str | None = None
    notes: str | None = None
    status: str | None = None
    close_reason: str | None = None
    labels: list[str] | None = None
    dependencies: list[_Link] | None = None


def read(paths: list[str], root: str) -> tuple[list[Artifact], list[str]]:
    """The artifacts, and what could not be read. `-` is an export on standard input."""
    if not paths and not os.path.exists(os.path.join(root, BEADS)):
        raise HotstoveError(
            f"This project has no {BEADS}.", "Name Markdown files, a folder of them, or a beads export."
        )
    found: list[Artifact] = []
    problems: list[str] = []
    for path in paths or [os.path.join(root, BEADS)]:
        if not os.path.isdir(path):
            found += _read_file(path, root, problems)
            continue
        for file in _files(path):
            try:
                found += _read_file(file, root, problems)
            except HotstoveError as error:
                problems.append(str(error))
    return list({each.id: each for each in found}.values()), problems


def _files(folder: str) -> list[str]:
    files: list[str] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in (".git", "node_modules", ".venv")]
        files += [
            os.path.join(parent, n) for n in names if n.lower().endswith(_MARKDOWN) or n == "issues.jsonl"
        ]
        if len(files) > _FILES:
            raise HotstoveError(
                f"{folder} holds more than {_FILES:,} files to read.", "Name a smaller folder."
            )
    return sorted(files)


def _read_file(path: str, root: str, problems: list[str]) -> list[Artifact]:
    name = relative_to(os.path.realpath(path), root)
    if path == "-":
        name, data = "standard input", sys.stdin.buffer.read(_EXPORT_BYTES + 1)
        if len(data) > _EXPORT_BYTES:
            raise HotstoveError(f"The export passes the limit of {_EXPORT_BYTES // MB} MB.", "Split it.")
        return _beads(decode(data, name), name, problems)
    if path.lower().endswith(_MARKDOWN):
        return [_document(read_document(path, _MARKDOWN_BYTES), name)]
    text = read_document(path, _EXPORT_BYTES)
    is_export = path.lower().endswith((".jsonl", ".json")) or text.lstrip().startswith("{")
    return _beads(text, name, problems) if is_export else [_document(text, name)]


def _document(text: str, name: str) -> Artifact:
    front = re.match(r"(?s)\s*---[ \t]*\n(.{0,4000}?)\n\s*---[ \t]*\n", text)
    status = re.search(r"(?im)^\s*status\s*:\W*(\w+)", front[1]) if front else None
    body = text[front.end() :] if front else text
    title = next((each.title for each in sections(body) if each.level == 1), Path(name).stem)
    unfinished = bool(status and status[1].lower() in ("open", "draft", "in_progress", "in", "blocked"))
    return Artifact(id=name, title=title, text=body, evidence=Evidence("text", name), closed=not unfinished)


def _beads(text: str, name: str, problems: list[str]) -> list[Artifact]:
    if text.lstrip().startswith("["):  # As `bd list --json` prints them.
        try:
            return [_artifact(bead) for bead in msgspec.json.decode(text, type=list[_Bead])]
        except (msgspec.DecodeError, RecursionError) as error:
            raise HotstoveError(f"{name} is not a list of beads: {error}.", "Export it again.") from error
    beads, faults = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            beads += [msgspec.json.decode(line.strip(), type=_Bead)] if line.strip() else []
        except (msgspec.DecodeError, RecursionError) as error:
            faults.append(f"{name}, line {number} is skipped: {error}.")
    if faults and not beads:
        raise HotstoveError(faults[0], "A beads export has one JSON object, with an `id`, on each line.")
    problems += faults[:20] + [f"{name}: {len(faults) - 20:,} more lines are skipped."] * (len(faults) > 20)
    return [_artifact(bead) for bead in beads]


def _artifact(bead: _Bead) -> Artifact:
    id = one_line(bead.id)
    # A bare heading between the fields keeps a section of one from running on into the next.
    text = "\n\n# \n".join(filter(None, (bead.description, bead.notes, bead.close_reason)))
    links = [link for link in bead.dependencies or [] if link.issue_id.strip() in ("", id)]
    return Artifact(
        id=id,
        title=excerpt(bead.title or "", 1000),
        text=text.replace("\r\n", "\n"),
        evidence=Evidence("bead", id),
        closed=words(fold(bead.status or "")) == ["closed"],
        labels=[fold(one_line(label)) for label in bead.labels or []],
        depends_on={link.depends_on_id.strip(): link.type.strip().lower() for link in links},
    )
