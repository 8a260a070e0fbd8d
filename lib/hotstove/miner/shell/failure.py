"""Telling an avoidable failure from ordinary work, such as a failing test."""

from __future__ import annotations

from collections.abc import Iterator

from hotstove.base.fnv import fnv1a
from hotstove.miner.shell import signs
from hotstove.miner.shell.blame import Blame, blame
from hotstove.shell.commands import is_absolute, program_name
from hotstove.shell.programs import head, tool_name
from hotstove.shell.steps import main_step, steps

_LINE_CHARS = 500
_LEAD_CHARS = 120  # Of a long line, before the wording that gave it away.
_TRIES = 4  # Occurrences of one wording.
_EDGE_CHARS = 800  # A masked error opens or closes the output.
# With one of these in a command line, the client reports a failure as a success. Some tools exit with 0
# after an error, and the client takes 1 from others for "nothing found".
_HIDING = ("|", ";", "\n", "$(", "grep ", "find ", "rg ", "--filter")
_COUNTED = ("fail", "failed", "failed;", "failure", "failures", "error", "errors", "error.", "errors.")
_SHELL_COULD_NOT_RUN_IT = (126, 127)


class Failure:
    def __init__(self, kind: str, phrase: str, blame: Blame, line: str, wording: str = "") -> None:
        self.kind = kind
        self.phrase = phrase  # Fixed words for the error, which a lesson may use.
        self.step = blame.step
        self.word = blame.word  # The word of the command that is at fault, if the error names one.
        self.unseen = blame.unseen  # Tool output.
        self.line = line[max(line.lower().find(wording) - _LEAD_CHARS, 0) :]  # Tool output.
        self.cause = _cause(kind, phrase, blame, line)  # The same whenever this mistake is made again.
        # Wider: this program has said this, about whatever word.
        speaker = " ".join(blame.step.head) if kind == signs.UNEXPLAINED else blame.step.program
        self.family = f"{kind} {speaker[:60]} #{fnv1a(wording)[-4:]}"


def diagnose(command: str, output: str, failed: bool, exit_code: int | None) -> Failure | None:
    """The avoidable failure in a shell call's result, even if a pipe or `;` hid it from the client."""
    if not failed and not any(text in command for text in _HIDING):
        return None
    searched = _without_colour(output if failed else _alarming(output))
    for kind, phrase, wording, line in _suspect_lines(searched, command.lower()) if searched else ():
        if failure := _failure(kind, phrase, wording, line, command, output, failed):
            return failure
    if exit_code in _SHELL_COULD_NOT_RUN_IT:
        return _of_main_step(signs.COMMAND_NOT_FOUND, signs.NOT_INSTALLED, command, output)
    return None


def _failure(
    kind: str, phrase: str, wording: str, line: str, command: str, output: str, failed: bool
) -> Failure | None:
    from hotstove.miner.shell.provenance import is_about_source, is_its_own

    if not (found := steps(command)):
        return None
    if kind in (signs.WRONG_PATH, signs.MISSING_DEPENDENCY) and ("\\" in command + line or "'/" in line):
        from hotstove.miner.shell.windows import mangled

        if windows := mangled(line, found):
            return Failure(signs.WRONG_SYNTAX, *windows, line, wording)
    blamed = blame(kind, phrase, wording, line, found)
    if not blamed or is_about_source(kind, blamed, line, output):
        return None
    if not failed and not is_its_own(kind, blamed, line, found, output):
        return None
    runs_it = kind == signs.WRONG_PATH and blamed.word == blamed.step.words[0]
    return Failure(signs.COMMAND_NOT_FOUND if runs_it else kind, phrase, blamed, line, wording)


def _of_main_step(kind: str, phrase: str, command: str, output: str) -> Failure | None:

    if not (found := steps(command)):
        return None
    line = error_line(output)
    # An error that no sign knows is told from another by its plain words.
    words = [word for word in line.lower().split() if word.rstrip(":.,").isalpha()][:12]
    gist = " ".join(words) if kind == signs.UNEXPLAINED else ""
    return Failure(kind, phrase, Blame(main_step(found), unseen=gist), line)


def assess(command: str, output: str, failed: bool, exit_code: int | None, timed_out: bool) -> Failure | None:
    """Any failure. An unexplained one is ordinary work, unless the way it gets fixed says otherwise."""
    if timed_out:
        return _of_main_step(signs.TIMEOUT, "times out", command, output)
    if failure := diagnose(command, output, failed, exit_code):
        return failure
    if not failed and not ("|" in command and _sounds_failed(output)):
        return None
    failure = _of_main_step(signs.UNEXPLAINED, "fails", command, output)
    return failure if failure and (failed or failure.step.acts) else None


def error_line(output: str) -> str:
    lines = [line.strip() for line in _without_colour(output).splitlines() if line.strip()]
    telling = (line for line in lines if "error" in line[:40].lower() or line.startswith("fatal"))
    return next(telling, lines[0] if lines else "")[:_LINE_CHARS]


def _sounds_failed(output: str) -> bool:
    ends = f"\n{output[:160]}\n{output[-400:]}"
    if not any(text in ends for text in ("rror", "fail", *signs.FAILED)):
        return False
    for line in _without_colour(ends).splitlines():
        words = line.replace(",", " ").split()
        counts = [count for count, noun in zip(words, words[1:], strict=False) if noun in _COUNTED]  # noqa: RUF007
        counted = any(count.isdecimal() and count.strip("0") for count in counts)
        if counted or line.lstrip().startswith(signs.FAILED) or "): error TS" in line:
            return True
    return False


def _alarming(output: str) -> str:
    """The lines near the ends of an output that hold anything like an error, each with the next."""
    if len(output) > 2 * _EDGE_CHARS:
        output = f"{output[:_EDGE_CHARS]}\n{output[-_EDGE_CHARS:]}"
    lowered = output.lower()
    if not (alarms := [alarm for alarm in signs.ALARMS if alarm in lowered]):
        return ""
    alarmed = {at for at, line in enumerate(lowered.split("\n")) for alarm in alarms if alarm in line}
    return "\n".join(
        [line for at, line in enumerate(output.split("\n")) if at in alarmed or at - 1 in alarmed]
    )


def _without_colour(text: str) -> str:
    plain, *coloured = text.split("\x1b[")
    return plain + "".join([piece.lstrip("0123456789;")[1:] for piece in coloured])


def _suspect_lines(output: str, command: str) -> Iterator[tuple[str, str, str, str]]:
    # Lower-casing a dotted capital I would lengthen the text and shift every offset.
    lowered = output.replace("İ", "I").lower()
    for kind, phrase, wordings in signs.SIGNS:
        # A wording that the command itself holds is being searched for or printed.
        for wording in [wording for wording in wordings if wording in lowered and wording not in command]:
            end = 0
            for _ in range(_TRIES):
                if (at := lowered.find(wording, end)) < 0:
                    break
                start = max(lowered.rfind("\n", 0, at) + 1, at - _LINE_CHARS // 2)
                rest = output[at : at + _LINE_CHARS // 2].split("\n")
                # git lists ignored paths below its message.
                tail = "\n".join(rest[: 2 if kind == signs.IGNORED_PATH else 1])
                end = at + len(tail)
                yield kind, phrase, wording, (output[start:at] + tail).strip()


def _cause(kind: str, phrase: str, blame: Blame, line: str) -> str:

    step, word = blame.step, blame.word
    if is_absolute(word):
        word = program_name(word)  # The rest differs between checkouts, and names the user.
    if kind == signs.UNMATCHED_GLOB:
        return kind
    if phrase in (signs.LOST_BACKSLASHES, signs.POSIX_PATH):
        parts = ["windows", "backslashes" if phrase == signs.LOST_BACKSLASHES else "paths"]
    elif kind == signs.UNKNOWN_FLAG:
        before = [text.partition("=")[0] for text in step.argv]
        argv = step.argv[: before.index(word)] if word in before[1:] else step.argv
        # The program that signed the error may stand behind a wrapper that is not known as one.
        speaker = line.partition(":")[0]
        parts = [*head(argv[argv.index(speaker) :] if speaker in argv else argv), word]
    elif kind == signs.UNKNOWN_SUBCOMMAND:
        parts = [step.words[0].rpartition("/")[2], word]
    elif kind == signs.WRONG_SYNTAX:
        parts = [word] if word else [tool_name(step.program), "heredoc" * step.heredoc]
    elif kind == signs.WRONG_DIRECTORY:
        parts = [step.program]
    elif kind == signs.MISSING_ENVIRONMENT:
        parts = [tool_name(step.program), "#" + fnv1a(phrase)[-8:]]
    elif kind == signs.WRONG_ARGUMENT:
        parts = [*step.head[:2], word]
    elif word:
        parts = [word.rpartition("/")[2] if kind == signs.COMMAND_NOT_FOUND else word]
    elif blame.unseen and kind != signs.UNEXPLAINED:
        parts = ["#" + fnv1a(blame.unseen)[-8:]]
    else:
        parts = [*step.head, "#" + fnv1a(blame.unseen or phrase)[-8:]]
    return " ".join([kind, *parts]).strip()[:160]
