"""Reads what linters, formatters and commit hooks print. Pure functions of the command and its output."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from hotstove.miner.check_output import formatters, linters, summaries
from hotstove.miner.check_output.commands import only_shows_text, steps
from hotstove.miner.check_output.sections import Section, clean, sections

# Every shape has one of these. Most output of other commands has none, and is not read further.
_SIGNS = (
    *(
        "eformat",
        "nformatted",
        "not formatted",
        "| P:",
        "ormatter would",
        "ormatting output",
        "Diff in ",
        "rectly sorted",
        "[warn] ",
    ),
    *(
        "Code style",
        "check-formatted",
        "- hook id",
        ">> Issue",
        " title=",
        "━━",
        "┃ [",
        "^-",
        "^ SC",
        " --> ",
    ),
    *("= note: `", " issues:\n", " issue:\n", ", col ", ",-[", "╭─"),
)
_NUMBERED_SIGNS = (
    r":(?:(?<=[A-Za-z]:)(?:\d+(?::\d+)?:? \S| *\d+: +\d)|\d+ +(?:[Ee]rror|[Ww]arning|[✖×⚠‼]|[A-Z]+\d))",
    r"\n *[A-Z]{1,6}\d\d",
    r"\t[A-Z]{1,6}\d\d",
)
_WARNINGS_FAIL = (
    r"--(?:max-warnings[= ]0\b|deny-warnings|error-on-warnings)"
    r"|too many warnings|Max warnings exceeded|Exceeded maximum number of warnings|warnings were emitted"
)


class Violation(NamedTuple):
    rule: str  # A short identifier. Empty for a formatter's complaint.
    path: str  # As printed. Empty where the output was cut, or names no file.
    kind: str  # "lint" or "format"
    tool: str  # Only where the output names it.


def read_violations(command: str, output: str) -> list[Violation]:
    """The lint rules and formatter checks that failed, once for each file.

    Type errors, syntax errors, failing tests and warnings that fail nothing are left out.
    """
    text = clean(output)
    if not _may_report(text) and not formatters.may_be_terse([command], text):
        return []
    ran = steps(command)
    if only_shows_text(ran):
        return []
    return list(dict.fromkeys(each for section in sections(text) for each in _in_section(section, ran)))


@lru_cache(maxsize=1)  # Each check that waits asks about the same output.
def reports_failure(output: str) -> bool | None:
    """Whether a summary in the output says that a check failed (True) or passed (False).

    One failure outweighs any number of passes. The summaries of test runners are not read.
    """
    text = clean(output)
    if summaries.says_failed(text):
        return True
    # Some tools print no summary, so another tool's "passed" can stand beside their complaints.
    return False if summaries.says_passed(text) and not read_violations("", text) else None


def _may_report(text: str) -> bool:
    return any(sign in text for sign in _SIGNS) or any(
        re.search(sign, f"\n{text}") for sign in _NUMBERED_SIGNS
    )


def _in_section(section: Section, ran: list[str]) -> list[Violation]:
    context = "\n".join([*ran, *section.lines])
    warnings_fail = re.search(_WARNINGS_FAIL, context)
    found = []
    for report in linters.reports(section.lines, context):
        if report.level == "error" or (report.level == "warning" and warnings_fail):
            formatter = formatters.behind_rule(report.rule)
            rule, kind = ("", "format") if formatter else (report.rule, "lint")
            found.append(Violation(rule, report.path, kind, section.hook or formatter))
    for path, tool in formatters.complaints(section, ran):
        found.append(Violation("", path, "format", section.hook or tool))
    # A closing summary repeats the complaints above it, without their files.
    placed = {each._replace(path="") for each in found if each.path}
    return [each for each in found if each not in placed]
