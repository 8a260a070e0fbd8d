"""A subagent's Markdown file, and the one section of it that hotstove writes."""

import os
import re
from pathlib import Path

from msgspec import Struct

from hotstove.base.documents import decode
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.limits import KB
from hotstove.base.text import fold
from hotstove.common import front_matter

FOLDER = ".claude/agents"
_FILE_BYTES = 512 * KB
_START = "<!-- hotstove optimize: start -->"
_END = "<!-- hotstove optimize: end -->"
_SECTION = rf"(?s)(?:\r?\n)?{_START}.*?{_END}(?:\r?\n)?"


class AgentFile(Struct):
    name: str  # The agent's type, which is what its runs are recorded under.
    path: str  # From the top of the project.
    text: str  # As it is on disk, with any byte order mark and its own line ends.


def agents(root: str) -> list[AgentFile]:
    """Those that can be read."""
    found = []
    for path in sorted(Path(root, FOLDER).rglob("*.md")):
        try:
            found.append(_read(root, path))
        except (HotstoveError, OSError):
            continue
    return found


def find(root: str, agent: str) -> AgentFile:
    """By the name in its front matter, or else by the file's."""
    wanted = fold(agent.strip()).removesuffix(".md")
    every = agents(root)
    found = [each for each in every if fold(each.name) == wanted] or [
        _read(root, path) for path in sorted(Path(root, FOLDER).rglob("*.md")) if fold(path.stem) == wanted
    ]
    if len(found) > 1:
        raise HotstoveError(f"{found[0].path} and {found[1].path} are both {agent}.", "Rename one of them.")
    if not found:
        names = ", ".join(each.name for each in every[:20])
        remedy = f"Name one of {names}." if names else "Only an agent that has a file there can be patched."
        raise HotstoveError(f"{FOLDER}/ has no agent {agent!r}.", remedy)
    return found[0]


def write(root: str, file: AgentFile, text: str) -> None:
    target = Path(root, file.path).resolve()
    if target.read_bytes() != file.text.encode():
        raise HotstoveError(f"{file.path} changed meanwhile.", "Nothing was written; try again.")
    mode = target.stat().st_mode & 0o777
    Folder(str(target.parent)).write(target.name, text.encode(), durable=True)
    os.chmod(target, mode)


def section(text: str) -> str:
    found = re.search(_SECTION, text)
    return found[0] if found else ""


def with_section(file: AgentFile, new: str) -> str:
    marks = [file.text.count(_START), file.text.count(_END)]
    if marks != [0, 0] and not (marks == [1, 1] and section(file.text)):
        cause = f"The hotstove markers in {file.path} are not one start and then one end."
        raise HotstoveError(cause, "Fix or remove them.")
    if old := section(file.text):
        return file.text.replace(old, new)
    return file.text + ("" if file.text.endswith("\n") else _newline(file.text)) + new


def with_advice(file: AgentFile, advice: list[str]) -> str:
    bullets = [f"- {line.replace('<!--', '<! --')}" for line in advice]
    lines = ["", _START, "## Learned from past runs", "", *bullets, _END, ""]
    return with_section(file, _newline(file.text).join(lines))


def check(file: AgentFile, patched: str) -> None:
    """The client ignores an agent whose front matter it cannot use, and says nothing."""
    remedy = "Nothing was written. Fix the file, and try again."
    fields = front_matter.split(patched, file.path)[0]
    if (
        not patched.removeprefix("\ufeff").startswith("---")
        or fields != front_matter.split(file.text, file.path)[0]
    ):
        raise HotstoveError(
            f"{file.path} would not begin with its front matter, between `---` lines.", remedy
        )
    for key in ("name", "description"):
        if not fields.get(key):
            raise HotstoveError(f"The front matter of {file.path} has no {key}.", remedy)


def _read(root: str, path: Path) -> AgentFile:
    shown = path.relative_to(root).as_posix()
    if not (path.is_file() and path.resolve().is_relative_to(root)):
        raise HotstoveError(f"{shown} is not a file inside the project.", "Copy the agent's file there.")
    if path.stat().st_size > _FILE_BYTES:
        raise HotstoveError(f"{shown} passes the limit of {_FILE_BYTES // KB} KB.", "Shorten it.")
    data = path.read_bytes()
    return AgentFile(_name_in(decode(data, shown), shown) or path.stem, shown, data.decode())


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _name_in(text: str, path: str) -> str:
    try:
        name = front_matter.split(text, path)[0].get("name")
    except HotstoveError:
        return ""  # `check` names the problem before anything is written.
    return name.strip() if isinstance(name, str) else ""
