"""Reading a call's output: which lines may be errors, and whose errors they are."""

import re

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import FILTERED, Action
from hotstove.miner.calls.alarms import NO_TESTS_SIGNS
from hotstove.miner.calls.blame import Blame, is_signed_by_shell, speaker
from hotstove.shell.commands import program_name
from hotstove.shell.programs import INTERPRETERS, word_set

_LINE_CHARS = 500
_LINES = 25
_TESTS_RAN = (
    r"--- (FAIL|PASS)|=== RUN|test result: |(?m:^FAILED )|\(fail\)|AssertionError|"
    r"\d (passed|passing|failed|failing)\b|\d (tests?|examples?|assertions), \d+ failures?|"
    r"(Failures|Failed|Passed): +\d|tests? (completed|failed)"
)
_LOCATED = r"[^\s:]{1,200}\.\w+(:\d+[:)]|\(\d+,\d+\): |: error TS)|error\[E\d| {0,8}>? ?\d+ +\| "
_FAILED = (
    r"(?m)^\W{0,3}(error[:\[]|Error:|ERROR|ERR_|FAIL|fatal:|FATAL|npm (error|ERR)|make: \*\*\*|ELIFECYCLE|"
    r"Traceback|No tests? (files )?found|\w+(Error|Exception): |usage: )|"
    r"\b[1-9]\d* (fail|failed|failures?|errors?)\b|\): error TS"
)
# Looser. It makes a step whose exit code was lost a suspect, which only a second session can confirm.
_SOUNDS_WRONG = (
    r"(?i)(?<![\w/.-])(\w*(error|exception)|fatal|failed|unable to|could not|couldn't|cannot|can't|aborted|"
    r"crashed|panic|not found|no [\w ]{1,30} found|invalid\w*|erreur|erro|fehler|ошибка)(?![\w/-]|\.\w)|"
    r"错误|エラー|오류"
)
_NONE_WRONG = (
    r"(?i)\b(0|no|without) (\w+ )?(errors?|failed|failures?|issues?|problems?|vulnerabilities)( found)?|"
    r"\b(errors?|failed|failures?|fehler)\W{1,8}0\b"
)
# An error says what it is near the start of its line. Prose gets there later.
_OPENS_AN_ERROR = (
    r"(?i)\W{0,20}(\S+ ){0,2}\S{0,60}"
    r"(err|fatal|fail|unknown|unrec|no\b|invalid|illegal|usage|cannot|graphql|http|message|status)"
)
_COMMON_IN_PROSE = (
    kinds.MISSING_ARGUMENT,
    kinds.MISSING_ENVIRONMENT,
    kinds.PERMISSION_DENIED,
    kinds.TRANSIENT,
    kinds.WRONG_ARGUMENT,
)
# A test may report these, and the call still be at fault.
_OF_SURROUNDINGS = (kinds.MISSING_DEPENDENCY, kinds.MISSING_ENVIRONMENT)
_SHOW_TEXT = word_set("awk cat grep head less rg sed tail Get-Content Select-String")
_ALIASES = {"ugrep": "grep", "bfs": "find"}  # The client runs these under the usual names.


def without_colour(output: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", output) if "\x1b" in output else output


def error_line(output: str) -> str:
    """The line that best tells one error from another, in any language."""
    lines = [line.strip() for line in output.splitlines() if len(line.strip("=-_*#> \t")) > 3]
    said = [line for line in lines if not line.startswith(("> ", "$ ", "===", "---"))]
    telling = (line for line in said if re.search(r"(?i)(error|exception|fatal)\b", line[:50]))
    likely = (line for line in said[:_LINES] if _sounds_wrong(line))
    return (next(telling, "") or next(likely, said[0] if said else ""))[:_LINE_CHARS]


def is_verdict(output: str) -> bool:
    """Whether tests, a compiler or a linter got as far as judging the project's code."""
    return "error TS" in output or bool(
        re.search(_TESTS_RAN, output) or re.search(f"(?m)^({_LOCATED})", output)
    )


def ran_no_tests(output: str) -> bool:
    """Most runners call that a success."""
    if not any(sign in output for sign in NO_TESTS_SIGNS):
        return False
    return not re.search(r"(?m)\b[1-9]\d* (passed|failed)|^(ok|FAIL) .*s$|^--- |\[\.\.\.\]", output)


def reports_success(output: str) -> bool:
    """For a step whose errors a filter may have hidden."""
    passed = re.search(r"(?im)\b[1-9]\d* pass(ed|ing)?\b|^\W*ok\b|\bsucce(ss|eded)|\b0 failures", output)
    return bool(passed) and not re.search(_FAILED, output)


def sounds_failed(output: str) -> bool:
    edges = f"{output[:300]}\n{output[-600:]}"
    is_short = output.count("\n") < _LINES  # In a long output, such words are mostly its subject.
    return bool(re.search(_FAILED, edges)) or (
        is_short and _sounds_wrong(edges) and not reports_success(edges.rstrip().rpartition("\n")[2])
    )


def _sounds_wrong(text: str) -> bool:
    return bool(re.search(_SOUNDS_WRONG, re.sub(_NONE_WRONG, "", text[:1000])))


def may_be_cut(command: str, output: str) -> bool:
    """Whether `head` or `tail` may have dropped some of the output."""
    counts = re.findall(r"\| *(?:head|tail)\b(?: -n)? ?-?(\d{0,6})", command)
    return any(output.strip().count("\n") + 1 >= int(count or 10) for count in counts)


def may_hide_a_failure(actions: tuple[Action, ...]) -> bool:
    """Whether the exit code of a step that does something is lost, and all the output is such steps' own."""
    lost = any(each.joiner in ("|", ";", "\n", "||") and each.acts and not each.piped for each in actions)
    return lost and not shows_text(actions)


def shows_text(actions: tuple[Action, ...]) -> bool:
    """Whether some of the output is stored text, such as a file or a log."""
    return any(
        each.program in _SHOW_TEXT or not {"log", "logs", "--log", "--log-failed"}.isdisjoint(each.argv[:6])
        for each in actions
        if not each.piped and len(each.argv) > 1
    )


def is_from_a_hidden_wrapper(action: Action, output: str) -> bool:
    """An alias or a hook may put another program in front, which shows only in its usage line."""
    usages = re.findall(r"(?im)^usage: (\S+) (\S+)", output)
    known = {*INTERPRETERS, *map(program_name, action.words)}
    return any(tool == action.program and program_name(first) not in known for first, tool in usages)


def is_own_error(
    kind: str, blamed: Blame, line: str, actions: tuple[Action, ...], output: str, failed: bool
) -> bool:
    """Whether the call met this error, as opposed to a test that it ran or a text that it shows."""
    action, signer = blamed.action, speaker(line)
    if not action.shell or _ALIASES.get(signer, signer) == action.program:
        return True
    if is_signed_by_shell(line):
        return bool(blamed.word) or action.acts
    if re.match(_LOCATED, line) and not (kind == kinds.MISSING_DEPENDENCY and action.acts):
        return False
    if kind not in _OF_SURROUNDINGS and action.program not in ("git", "gh") and re.search(_TESTS_RAN, output):
        return False
    if re.search(r"(?i)\b(warn(ing)?|skipped)\b", line[:70]):
        return False
    opens = failed or bool(re.match(_OPENS_AN_ERROR, line))
    if failed or (blamed.word and kind != kinds.WRONG_ARGUMENT):
        names_its_flag = kind == kinds.UNKNOWN_FLAG and action.acts and not shows_text(actions)
        return opens or ": " in line or names_its_flag
    is_fetched = FILTERED in action.traits or "api" in action.head
    believable = opens or not (kind in _COMMON_IN_PROSE or is_fetched)
    return believable and (action.acts or bool(blamed.word)) and not shows_text(actions)
