"""The patch that a diagnosis leads to. Making one changes no file of the project."""

import difflib
import re

from msgspec import Struct

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub
from hotstove.base.text import one_line
from hotstove.common.local_model import complete
from hotstove.common.settings import LocalModelSettings
from hotstove.core.storage.store import Store
from hotstove.features.optimize import agent_file
from hotstove.features.optimize.agent_file import AgentFile
from hotstove.features.optimize.diagnosis import Diagnosis, diagnose

_REWORDINGS = "optimize-rewordings"
_REWORDINGS_KEPT = 20
_PROMPT = """Reword each line below as one clear instruction to a coding agent named {name}.
Keep the meaning, and keep text in backticks exactly as it is. Add nothing.
Answer with the same number of lines, each starting with "- ".

{lines}"""


class Proposal(Struct):
    file: AgentFile
    diagnosis: Diagnosis
    patched: str
    reworded: bool


def propose(store: Store, agent: str) -> Proposal:
    file = agent_file.find(store.project.root, agent)
    diagnosis = diagnose(store, file.name)
    lines = [each.line for each in diagnosis.advice]
    reworded = _reworded(store, file.name, lines) if lines and store.config[LocalModelSettings].url else None
    patched = agent_file.with_advice(file, reworded or lines) if lines else file.text
    return Proposal(file, diagnosis, patched, reworded is not None)


def diff(path: str, before: str, after: str) -> str:
    """In the unified format."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    lines = difflib.unified_diff(old, new, f"a/{path}", f"b/{path}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _reworded(store: Store, name: str, lines: list[str]) -> list[str] | None:
    """Answers are kept, so that --apply writes the words that the dry run showed."""
    prompt = _PROMPT.format(name=name, lines="\n".join(f"- {line}" for line in lines))
    shown = store.history.get(_REWORDINGS, dict[str, list[str]]) or {}
    key = fnv1a(f"{store.config[LocalModelSettings].model} {prompt}")
    if _faithful(lines, shown.get(key, [])):
        return shown[key]
    answer = complete(store.config[LocalModelSettings], prompt) or ""
    found = [one_line(scrub(line)) for line in re.findall(r"(?m)^[ \t]*(?:[-*]|\d+\.) +(\S.*)", answer)]
    if not _faithful(lines, found):
        return None
    store.history.put(_REWORDINGS, dict([*shown.items(), (key, found)][-_REWORDINGS_KEPT:]))
    return found


def _faithful(lines: list[str], reworded: list[str]) -> bool:
    """Line for line, with no command lost or made up."""
    return len(lines) == len(reworded) and all(
        len(new) <= LINE_CHARS and new == one_line(new) and _commands(old) == _commands(new)
        for old, new in zip(lines, reworded, strict=True)
    )


def _commands(line: str) -> set[str]:
    return set(re.findall(r"`[^`]+`", line))
