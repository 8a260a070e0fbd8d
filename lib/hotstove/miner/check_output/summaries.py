"""The closing lines in which a check, or the script or hook that ran it, says how it ended."""

from __future__ import annotations

import re

from hotstove.miner.check_output.sections import sections

_SOME = r"[1-9]\d*"
_FAILED = (
    rf"Found (?:\d+ warnings? and )?{_SOME} (?:errors?|problems?)\b(?! \(\d+ fixed, 0 remaining)",
    rf"[✖×⚠] \d+ problems? \({_SOME} errors?",
    rf"{_SOME} (?:issues?:$|errors?, \d+ warnings?)",
    rf"Summary: {_SOME} (?:error|issue|fail)",
    r"\d+ files? inspected, ([1-9]\d*) offenses? detected(?!, \1 offenses? corrected)",
    r"\d+ mods/funs, found [1-9]",
    r"(?:\w+ found too many warnings|Max warnings exceeded|Exceeded maximum number of warnings)",
    r"[×✖] Some (?:errors|warnings) were emitted",
    r"(?:\[warn\] )?Code style issues found|Error occurred when checking code style",
    r"Oh no! 💥|\d+ files? would (?:be reformatted|fail to reformat)",
    r"Your code has been rated .* below fail-under",
    r"error: (?:could not compile|Found \d+ not formatted) ",
    r"\*\* \(Mix\) .* failed",
    r"- (?:exit code: [1-9]|files were modified by this hook)",
    rf"husky - .* (?:failed|exited with code)|\[FAILED\] |[✗✖] {_SOME} failed ·|🥊 ",
    r"ELIFECYCLE\s|ERR_PNPM_RECURSIVE_\w*FAIL",
    r"npm (?:ERR!|error) (?:Lifecycle|code ELIFECYCLE)|ERROR\s+run failed",
    rf"(?:error:? )?(?:Command failed with exit|.* exited with) code {_SOME}\.?$",
    r"g?make(?:\[\d+\])?: \*\*\* .*Error \d|error: [Rr]ecipe .* failed",
)
_PASSED = (
    r"All checks passed|Success: no issues found|No issues identified|0 issues\.$|Summary: 0 (?:error|issue)",
    r"Found (?:0 warnings and 0 errors|\d+ errors? \(\d+ fixed, 0 remaining)",
    r"[✖×⚠] \d+ problems? \(0 errors|0 errors, \d+ warnings?|✔ No ESLint warnings or errors",
    r"\d+ files? inspected, |\d+ mods/funs, found no issues",
    r"Checked \d+ files? in |All matched files use .* code style",
    r"All done! ✨|\d+ files? (?:already formatted|(?:would be )?left unchanged|reformatted)",
    r"Your code has been rated at 10\.00/10|Finished `?\w+`? (?:profile )?\[",
    r"Tasks: +(\d+) successful, \1 total",
)
# Each line above has one of these. Most output has none, and is not read further.
_WORDS = (
    *(" error", "fail", " issue", " problem", " warning", " offense", "funs, found", "exited", "exit code"),
    *("lifecycle", "🥊", "💥", "could not compile"),
    *("checks passed", "checked ", "code style", "✨", "formatted", "unchanged", "been rated", "finished "),
    *("successful", "were modified"),
)


def says_failed(text: str) -> bool:
    return _says(_FAILED, text) or "...Failed\n" in text + "\n"


def says_passed(text: str) -> bool:
    return _says(_PASSED, text) or "...Passed\n" in text + "\n"


def _says(patterns: tuple[str, ...], text: str) -> bool:
    lowered = text.lower()
    if not any(word in lowered for word in _WORDS):
        return False
    bare = "\n".join([line.strip() for section in sections(text) for line in section.lines])
    return bool(re.search(f"(?m)^(?:{'|'.join(patterns)})", bare))
