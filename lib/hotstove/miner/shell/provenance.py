"""Whether an error in a call's output is the command's own, or a test's, a compiler's or a log's."""

from __future__ import annotations

from hotstove.miner.shell import signs
from hotstove.miner.shell.blame import Blame
from hotstove.shell.steps import Step

_TESTS_RAN = ("--- FAIL", "--- PASS", "=== RUN", "test result: ", "\nFAILED ", "(fail)", "AssertionError")
_INLINE_SOURCES = ('File "<string>"', 'File "<stdin>"', "[eval]:")
# A test or a compiler may report these, and the command line still be at fault.
_OF_THE_SURROUNDINGS = (
    signs.COMMAND_NOT_FOUND,
    signs.MISSING_DEPENDENCY,
    signs.MISSING_ENVIRONMENT,
    signs.PERMISSION_DENIED,
)


def is_verdict(output: str) -> bool:
    """Whether tests, a compiler or a linter got as far as judging the project's code."""
    lines = [line.strip() for line in output.splitlines()]
    judged = any(sign in output for sign in (*_TESTS_RAN, " passed", "1 failed", " --> ", "  = note: "))
    return judged or any(_is_located(line) and " " not in line.partition(":")[0] for line in lines)


def is_about_source(kind: str, blamed: Blame, line: str, output: str) -> bool:
    """Whether a compiler or a test said it. Projects that are tools themselves print every usage error."""
    words = line.split()
    if "|" in words[:3] and "".join(words[: words.index("|")]).strip(">0123456789") == "":
        return True  # A line of source, quoted beside its number.
    step = blamed.step
    if kind in _OF_THE_SURROUNDINGS or not step.acts or step.program in ("git", "gh"):
        return False
    if line.startswith((step.program + ":", "(eval)", "/bin/", "bash:", "zsh:")):
        return False
    return _is_located(line) or line.startswith("error[") or any(sign in output for sign in _TESTS_RAN)


def _is_located(line: str) -> bool:
    """Whether it opens with a place in a file, as grep and compilers print it."""
    opening, _, rest = line.partition(":")
    return "." in opening and (rest.partition(":")[0].isdecimal() or rest.startswith(" error TS"))


def is_its_own(kind: str, blamed: Blame, line: str, steps: list[Step], output: str) -> bool:
    """Whether an error in the output of a call that succeeded arose there, and is not just being shown."""
    opening = line.partition(":")[0]
    if _is_located(line) and kind != signs.MISSING_DEPENDENCY:
        return False
    if opening in (blamed.step.program, "(eval)", "zsh") or kind == signs.IGNORED_PATH:
        named = bool(blamed.word) or kind == signs.UNMATCHED_GLOB
        return named or blamed.step.acts or opening == blamed.step.program
    if blamed.step.program == "gh" and line.startswith(("GraphQL: ", "accepts ")):
        return True
    if kind == signs.WRONG_SYNTAX and blamed.step.acts and any(name in output for name in _INLINE_SOURCES):
        return True
    if blamed.word and kind not in (signs.WRONG_ARGUMENT, signs.MISSING_DEPENDENCY):
        return True
    shows_text = any(
        not (step.acts or step.piped) and step.program in ("cat", "grep", "head", "rg", "sed", "tail")
        for step in steps
    )
    lowered = line.lower()
    return (
        not shows_text
        and (blamed.step.acts or bool(blamed.word))
        and any(alarm in lowered for alarm in signs.ALARMS)
    )
