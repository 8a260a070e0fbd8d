"""Takes output apart into what each task or hook printed, without colours and wrappers' prefixes."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from hotstove.base.text import head_and_tail

_READ_CHARS, _LINE_CHARS = 200_000, 600
_ESCAPES = r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\]8;[^\x1b\x07\n]{0,500}(?:\x1b\\|\x07))"
_PREFIX = (
    r"[@a-z/][\w./-]*(?::[a-z][\w-]*){1,3}:(?: |$)"  # web:lint:
    r"|[@a-z.][\w./-]* [a-z][\w:-]*:(?: |$)"  # packages/web lint:
    r"|\[(?!warn\]|error\])[@a-z\d][\w:./ -]*\](?: |$)"  # [0] or [lint]
    r"|[a-z][\w.-]* +\|(?: |$)"  # web-1  |
)
_HOOK_RESULT = r"\.{3}(?:\([\w ]+\))?(?:Passed|Failed|Skipped)$"
# Spaces are allowed only after a slash, or any sentence would do.
PATH = r"(?P<path>(?:[A-Za-z]:)?[^\s:/\\]*+[/\\][^:\n]*?|[^\s:/\\]*\.[A-Za-z]\w*|[A-Z][a-z]+file)"
BARE_PATH = r"(?P<path>(?:[A-Za-z]:[/\\]|/)[^:\n]*\.[A-Za-z]\w*|[^\s:]*\.[A-Za-z]\w*)"


class Section(NamedTuple):
    hook: str  # The id of the commit hook that printed it, if it says so.
    lines: list[str]


def clean(output: str) -> str:
    text = head_and_tail(output, _READ_CHARS).replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(_ESCAPES, "", text) if "\x1b" in text else text


@lru_cache(maxsize=1)
def sections(text: str) -> list[Section]:
    """The result is shared between callers, who must not change it."""
    found = []
    for lines in _tasks(text):
        found.append(Section("", []))
        for line in lines:
            if line.startswith("-") and (hook := re.fullmatch(r"- hook id: ([A-Za-z][\w-]{0,39})", line)):
                found.append(Section(hook[1], []))
            elif "..." in line and re.search(_HOOK_RESULT, line):
                found.append(Section("", []))
            elif line:
                found[-1].lines.append(line)
    return found


def _tasks(text: str) -> list[list[str]]:
    """The lines of each task. Tasks that run in parallel print theirs in any order."""
    half = _LINE_CHARS // 2  # A long line has its file at the start, and may have its rule at the end.
    lines = [line.rstrip() for line in text.split("\n")]
    lines = [line if len(line) <= _LINE_CHARS else line[:half] + line[-half:] for line in lines]
    prefixes = [match[0].rstrip() if (match := re.match(_PREFIX, line)) else "" for line in lines]
    counts = Counter(prefixes)
    tasks: dict[str, list[str]] = {}
    for prefix, line in zip(prefixes, lines, strict=True):
        if prefix and counts[prefix] > 1:
            tasks.setdefault(prefix, []).append(line[len(prefix) + 1 :])
        else:
            tasks.setdefault("", []).append(line)
    return list(tasks.values())
