"""The shapes in which formatters say that a file differs from what they would write."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hotstove.miner.check_output.sections import BARE_PATH, PATH, Section

_SAYS = (
    rf"[Ww]ould reformat:? {PATH}$",
    r"\d+ files? would be reformatted",
    r"(?:\[warn\] )?Code style issues found in .* [Rr]un (?P<tool>Prettier)",
    rf"Diff in {PATH}(?::\d+| at line \d+):$",
    rf"ERROR: {PATH} Imports are incorrectly sorted",
    rf"(?:at )?{PATH} format [ A-Z]*━+\n *[×✖] (?!.*(?:aborted|pars))",
    r"[×✖] (?:Formatter would have printed|File content differs from formatting output)",
    rf"from {PATH}:\n *\d+ \| [-+]",
    r"error: Found \d+ not formatted file",
    rf"unformatted: .*\n *--> {PATH}:\d",
    rf"{PATH}:\d+:\d+: unformatted: ",
    r"\*\* \(Mix\) (?P<tool>mix format) failed due to --check-formatted",
)
_FORMATTER_NAME = r"(?:fmt|fumpt|goimports|golines|prettier|black|format)"
_FORMATTER = rf"\S*{_FORMATTER_NAME}"
_LISTS = (
    rf"(?m)^(?!.* (?:-w|--write)\b)(?:\S+ ){{0,3}}{_FORMATTER} (?:\S+ ){{0,4}}(?:-l|--list-different)(?: |$)"
)
_DIFFS = rf"(?:\S+ ){{0,4}}{_FORMATTER} (?:\S+ ){{0,4}}(?:-d|--?diff)(?: |$)"
_ALSO_LISTS = (
    r"(?:ls|find|fd|echo \S+\.\w+$|git (?:\S+ )*(?:--name-only|ls-files)|(?:grep|rg) -\w*l\w*)(?: |$)"
)
# Hooks also rewrite lock files and generated code, which says nothing about style.
_TIDIES = r"(?i)format|fmt|fix|prett|sort|style|lint|space|line"


def behind_rule(rule: str) -> str:
    """The formatter, where a linter reports its complaint as a rule."""
    name = rule.partition("/")[0]
    return name if re.fullmatch(r"gofmt|gofumpt|goimports|golines|gci|prettier|clang-format", name) else ""


def may_be_terse(ran: list[str], text: str) -> bool:
    """Whether a formatter was asked for a bare list or diff. `make` prints the commands that it runs."""
    asked = [each for each in (*ran, text) if " -l" in each or " -d" in each or "-diff" in each]
    return any(re.search(_FORMATTER_NAME, each) for each in asked)


def complaints(section: Section, ran: list[str]) -> Iterator[tuple[str, str]]:
    """Each file, and the formatter's name. Either may be empty."""
    lines = [line.strip() for line in section.lines]
    text = "\n".join(lines)
    for pattern in _SAYS:
        for match in re.finditer(f"\n{pattern}", f"\n{text}", re.MULTILINE):
            parts = match.groupdict("")
            yield parts.get("path", ""), parts.get("tool", "").lower()
    if re.search(r"Checking formatting\.\.\.|Code style issues found", text) or "prettier" in " ".join(ran):
        yield from ((path, "prettier") for path in _paths(rf"\[warn\] {PATH}", lines))
    if any(re.match(_DIFFS, step) for step in ran):
        yield from ((path, "") for path in _paths(rf"\+\+\+ (?!b/){BARE_PATH}(?:\t.*)?", lines))
    if may_be_terse(ran, text):
        yield from ((path, "") for path in _listed(lines, ran))
    if "- files were modified by this hook" in lines and re.search(_TIDIES, f"{section.hook} {text}"):
        yield from ((path, "") for path in _paths(rf"(?:Fixing|reformatted) {PATH}", lines) or [""])


def _paths(pattern: str, lines: list[str]) -> list[str]:
    return [match["path"] for line in lines if (match := re.fullmatch(pattern, line))]


def _listed(lines: list[str], ran: list[str]) -> list[str]:
    asked = re.search(_LISTS, "\n".join([*ran, *lines]))
    if not asked or any(re.match(_ALSO_LISTS, step) for step in ran):
        return []
    # A file's name above a linter's rows is their heading.
    alone = [
        line for line, below in zip(lines, [*lines[1:], ""], strict=False) if not re.match(r"\d+:\d+ ", below)
    ]
    return [
        path for path in _paths(BARE_PATH, alone) if path.endswith(".go") or not re.search(r"\bgo", asked[0])
    ]
