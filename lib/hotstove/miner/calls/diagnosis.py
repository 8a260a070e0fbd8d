"""What went wrong in a call: the kind of error, the step that it is about, and the word that it blames."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from hotstove.base.named_tuple import NamedTuple
from hotstove.base.redact import secrets_in, without
from hotstove.base.substrings import Substrings
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls import output as reading
from hotstove.miner.calls import pitfalls
from hotstove.miner.calls.actions import ABSOLUTE_CD, MESSAGE, OUTSIDE, POWERSHELL, ROOT, SCRIPT, Action
from hotstove.miner.calls.alarms import alarming_lines, may_hide
from hotstove.miner.calls.blame import Blame, blame, is_signed_by_shell, suspects
from hotstove.miner.calls.causes import cause_of
from hotstove.miner.calls.error_patterns import ErrorPattern
from hotstove.miner.calls.failure import Failure
from hotstove.miner.calls.pitfalls import Pitfall
from hotstove.shell.commands import is_absolute
from hotstove.shell.programs import tool_name

_TRUNK = r"(?:origin/)?(main|master)(\.\.|$)"
_LINES = 8  # With one wording.
_FAILURES = 4
_COMMAND_CHARS = 4000
_SHELL_FOUND_NO_PROGRAM = 127


class CallResult(NamedTuple):
    """How a call ended, as its client reports it."""

    command: str
    output: str
    failed: bool = False
    timed_out: bool = False
    exit_code: int | None = None


def find_failures(steps: Callable[[], tuple[Action, ...]], result: CallResult) -> list[Failure]:
    """Also those that a pipe or a `;` hid from the client. Empty if the call passed."""
    found = _find(steps, result)
    # An error may name a secret of the command, with nothing beside it for the gate to know it by.
    secrets = secrets_in(result.command[:_COMMAND_CHARS]) if found else []
    return [
        each._replace(
            cause=without(each.cause, secrets),
            line=without(each.line, secrets),
            word=without(each.word, secrets),
        )
        for each in found
    ]


def _find(steps: Callable[[], tuple[Action, ...]], result: CallResult) -> list[Failure]:
    if result.timed_out:
        return _timeouts(steps(), result.command)
    if not result.failed and reading.ran_no_tests(result.output):
        tests = [each for each in steps() if each.acts and "test" in " ".join(each.head)]
        return [_failure(kinds.NO_TESTS, Blame(each, sure=len(tests) == 1), "") for each in tests[:1]]
    if not (result.failed or may_hide(result.command)):
        return []
    result = result._replace(output=reading.without_colour(result.output))
    lines = result.output.splitlines() if result.failed else alarming_lines(result.output)
    if not (lines or result.failed):
        return []
    said = _wordings_in("\n".join(lines))
    found = list(_pitfalls(steps, result, lines, said))
    # A shell that could not read the command line goes on to report whatever it then makes of it.
    if not any(each.kind in (kinds.WRONG_SYNTAX, kinds.COMMAND_NOT_FOUND) for each in found):
        explained = {each.line for each in found}
        found += _worded(steps, result, [line for line in lines if line not in explained], said)
    if found:
        return list({each.cause: each for each in reversed(found)}.values())[::-1][:_FAILURES]
    if result.failed:
        return _unexplained(steps(), result)
    if not (reading.sounds_failed(result.output) and reading.may_hide_a_failure(steps())):
        return []
    # It gets the cause that it has with an exit code. But it is only suspected, so it takes a second session.
    line = reading.error_line(result.output)
    suspected = list(_worded(steps, result._replace(failed=True), [line], _wordings_in(line)))
    doubted = [each._replace(pattern=each.pattern._replace(clear=False)) for each in suspected]
    return doubted or _unexplained(steps(), result)


def may_be_a_stale_folder(failure: Failure) -> bool:
    """Whether a relative path is missing where an earlier call may have left the shell."""
    action, is_relative = failure.action, not is_absolute(failure.word) and not failure.word.startswith(ROOT)
    was_left = action.moves or (action.folder not in ("", OUTSIDE) and ABSOLUTE_CD not in action.traits)
    return failure.kind == kinds.WRONG_PATH and is_relative and was_left and action.shell


@cache
def _wordings() -> list[tuple[str, ErrorPattern]]:
    return [(wording, pattern) for pattern in kinds.PATTERNS for wording in pattern.wordings.split("|")]


@cache
def _pitfall_wordings() -> list[tuple[str, Pitfall]]:
    return [(wording, each) for each in pitfalls.PITFALLS for wording in each.wordings.split("|")]


@cache
def _all_wordings() -> Substrings:
    return Substrings([wording for wording, _ in (*_wordings(), *_pitfall_wordings())])


def _wordings_in(text: str) -> set[str]:
    return _all_wordings().found_in(text.lower())


def _worded(
    steps: Callable[[], tuple[Action, ...]], result: CallResult, lines: list[str], said: set[str]
) -> Iterator[Failure]:
    """At most one for each step."""
    if not said:
        return
    present = [pair for pair in _wordings() if pair[0] in said]
    lowered, command, blamed = [line.lower() for line in lines], result.command.lower(), list[Action]()
    for wording, pattern in present:
        # A wording that the command itself holds is being searched for, or printed.
        places = [at for at, line in enumerate(lowered) if wording in line] if wording not in command else []
        for at in places[:_LINES]:
            found = blame(pattern, wording, lines[at : at + 2], steps())
            if not found or found.action in blamed or (blamed and not found.word):
                continue
            if reading.is_from_a_hidden_wrapper(found.action, result.output):
                continue  # The tool itself may take what was rejected.
            if reading.is_own_error(pattern.kind, found, lines[at], steps(), result.output, result.failed):
                blamed.append(found.action)
                yield _failure(pattern, found, lines[at])
        if blamed and pattern.kind in (kinds.TRANSIENT, kinds.WRONG_ARGUMENT):
            return


def _failure(pattern: ErrorPattern, blamed: Blame, line: str) -> Failure:
    action, word, kind = blamed.action, blamed.word, pattern.kind
    if kind == kinds.WRONG_PATH:
        if action.program == "git" and (trunk := re.match(_TRUNK, word)):
            return _failure(kinds.NO_TRUNK, Blame(action, trunk[1]), line)
        if word == action.words[0]:
            return _failure(kinds.NOT_FOUND, blamed, line)
        if _repeats_its_folder(action, word):
            return _of_pitfall(pitfalls.STALE_FOLDER, action, line)
    if kind == kinds.COMMAND_NOT_FOUND and not word:
        kind = kinds.MISSING_DEPENDENCY
    return Failure(kind, cause_of(kind, pattern, blamed, line), action, line, pattern, word, sure=blamed.sure)


def _repeats_its_folder(action: Action, path: str) -> bool:
    """As `web/app.ts` does in `web`: it was written for the root, and an earlier `cd` had left that."""
    return bool(action.folder) and path.removeprefix("./").partition("/")[0] in action.folder.split("/")


def _unexplained(actions: tuple[Action, ...], result: CallResult) -> list[Failure]:
    line = reading.error_line(result.output)
    if result.exit_code == _SHELL_FOUND_NO_PROGRAM and not reading.is_verdict(result.output):
        names = line.replace(":", " ").split()
        if missing := [each for each in actions if each.words[0] in names]:
            return [_failure(kinds.NOT_FOUND, Blame(missing[0], missing[0].words[0]), line)]
    able, found = suspects(actions, line), []
    for action in able[-_FAILURES:]:
        flags = [word.partition("=")[0] for word in action.arguments if word.startswith("-")]
        named = [flag for flag in flags if len(flag) > 2 and flag in line]
        found.append(
            _failure(
                kinds.UNKNOWN, Blame(action, named[0] if len(named) == 1 else "", sure=len(able) == 1), line
            )
        )
    return found


def _timeouts(actions: tuple[Action, ...], command: str) -> list[Failure]:
    if actions and re.search(pitfalls.LONG_WAIT.command, command[:_COMMAND_CHARS]):
        return [_of_pitfall(pitfalls.LONG_WAIT, actions[0], "")]
    able = suspects(actions, "")
    return [_failure(kinds.TIMED_OUT, Blame(each, sure=len(able) == 1), "") for each in able[-_FAILURES:]]


def _pitfalls(
    steps: Callable[[], tuple[Action, ...]], result: CallResult, lines: list[str], said: set[str]
) -> Iterator[Failure]:
    command = result.command[:_COMMAND_CHARS]
    if not (said and command):
        return
    for pitfall in dict.fromkeys([each for wording, each in _pitfall_wordings() if wording in said]):
        written = re.search(pitfall.command, command)
        if written and (action := _step_of(pitfall, steps())):
            echoed = written.groupdict().get("echoed", "")[:60]
            for line in lines:
                if (word := _word_in(pitfall, line)) is None or echoed not in line or word not in command:
                    continue
                is_tied_to_the_call = (
                    result.failed or echoed or SCRIPT in action.traits or is_signed_by_shell(line)
                )
                if is_tied_to_the_call or not reading.shows_text(steps()):
                    yield _of_pitfall(pitfall, action, line, word)
                    break


def _word_in(pitfall: Pitfall, line: str) -> str | None:
    """None if this is not the pitfall's line."""
    if not pitfall.line:
        return "" if any(wording in line.lower() for wording in pitfall.wordings.split("|")) else None
    said = re.search(pitfall.line, line[-400:] if pitfall.program else line[:400])
    return said.groupdict().get("word") or "" if said else None


def _step_of(pitfall: Pitfall, actions: tuple[Action, ...]) -> Action | None:
    local = [each for each in actions if each.via == (POWERSHELL if pitfall.powershell else "")]
    if pitfall.program:
        return next((each for each in local if each.program == pitfall.program), None)
    if pitfall.is_about_a_script:
        return next((each for each in local if {SCRIPT, *pitfall.fails} <= set(each.traits)), None)
    return next(iter([each for each in local if MESSAGE not in each.argv and not each.moves] or local), None)


def _of_pitfall(pitfall: Pitfall, action: Action, line: str, word: str = "") -> Failure:
    cause = f"{pitfall.cause} {tool_name(action.program)}" if pitfall.is_about_a_script else pitfall.cause
    pattern = ErrorPattern(pitfall.kind, "fails", "", clear=pitfall.clear)
    return Failure(pitfall.kind, cause, action, line, pattern, word, pitfall.name)
