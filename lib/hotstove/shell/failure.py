"""Telling an avoidable failure from ordinary work, such as a failing test."""

from __future__ import annotations

from hotstove.base.fnv import fnv1a
from hotstove.shell import signs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hotstove.shell.blame import Blame
    from hotstove.shell.steps import Step

_LINE_CHARS = 500
_LEAD_CHARS = 120  # Of a long line, before the wording that gave it away.
_TRIES = 4  # Occurrences of one wording.
_EDGE_CHARS = 800  # A masked error opens or closes the output.
# A masked error is believed only on a line that has one of these. They keep the clean case cheap.
_ALARMS = (
    "error",
    "err_",
    "fatal",
    "not found",
    "no such",
    "no matches",
    "unknown ",
    "unrecogni",
    "invalid ",
    "illegal ",
    "usage: ",
    "denied",
    "ignored by",
    "not defined",
    "*** ",
    "go: ",
    "module",
    "failed to",
    "sed: ",
    "grep: ",
    "read-only",
    "must ",
    "required",
    "looking for",
    "accepts ",
    "being deprecated",
)
_VERDICTS = (
    "error:",
    "error[",
    "Error:",
    "ERROR",
    "ERR_",
    "FAIL",
    "--- FAIL",
    "fatal:",
    "npm error",
    "make: ***",
)
_COUNTED = ("fail", "failed", "failed;", "failure", "failures", "error", "errors", "error.", "errors.")
_INLINE_SOURCES = ('File "<string>"', 'File "<stdin>"', "[eval]:")
_SHELL_COULD_NOT_RUN_IT = (126, 127)


class Failure:
    def __init__(self, kind: str, phrase: str, blame: Blame, line: str, wording: str = "") -> None:
        self.kind = kind
        self.phrase = phrase  # Fixed words for the error, which a lesson may use.
        self.step = blame.step
        self.word = blame.word  # The word of the command that is at fault, if the error names one.
        self.line = line[max(line.lower().find(wording) - _LEAD_CHARS, 0) :]  # Tool output.
        self.cause = _cause(kind, phrase, blame)  # The same whenever this mistake is made again.
        # Wider: this program has said this, about whatever word.
        speaker = " ".join(blame.step.head) if kind == signs.UNEXPLAINED else blame.step.program
        self.family = f"{kind} {speaker[:60]} #{fnv1a(wording)[-4:]}"


def diagnose(command: str, output: str, failed: bool, exit_code: int | None) -> Failure | None:
    """The avoidable failure in a shell call's result, even if a pipe or `;` hid it from the client."""
    may_hide = "|" in command or ";" in command or "\n" in command or "$(" in command
    if not (searched := output if failed else may_hide and _alarming(output)) and not failed:
        return None
    from hotstove.shell.blame import Blame, blame
    from hotstove.shell.steps import main_step, steps

    found = None
    for kind, phrase, wording, line in _suspect_lines(_without_colour(searched or ""), command.lower()):
        found = found or steps(command)
        blamed = blame(kind, phrase, wording, line, found) if found else None
        if blamed and (failed or _is_its_own(kind, blamed, line, found, output)):
            runs_it = kind == signs.WRONG_PATH and blamed.word == blamed.step.words[0]
            return Failure(signs.COMMAND_NOT_FOUND if runs_it else kind, phrase, blamed, line, wording)
    if exit_code in _SHELL_COULD_NOT_RUN_IT and (found := steps(command)):
        return Failure(
            signs.COMMAND_NOT_FOUND, signs.NOT_INSTALLED, Blame(main_step(found)), error_line(output)
        )
    return None


def assess(command: str, output: str, failed: bool, exit_code: int | None, timed_out: bool) -> Failure | None:
    """Any failure. An unexplained one is ordinary work, unless the way it gets fixed says otherwise."""
    if not timed_out and (failure := diagnose(command, output, failed, exit_code)):
        return failure
    if not (failed or timed_out or ("|" in command and _sounds_failed(output))):
        return None
    from hotstove.shell.blame import Blame
    from hotstove.shell.steps import main_step, steps

    if not (found := steps(command)) or not (failed or timed_out or main_step(found).acts):
        return None
    line = error_line(output)
    if timed_out:
        return Failure(signs.TIMEOUT, "times out", Blame(main_step(found)), line)
    gist = " ".join([word for word in line.lower().split() if word.rstrip(":.,").isalpha()][:12])
    return Failure(signs.UNEXPLAINED, "fails", Blame(main_step(found), unseen=gist), line)


def error_line(output: str) -> str:
    lines = [line.strip() for line in _without_colour(output).splitlines() if line.strip()]
    telling = (line for line in lines if "error" in line[:40].lower() or line.startswith("fatal"))
    return next(telling, lines[0] if lines else "")[:_LINE_CHARS]


def _sounds_failed(output: str) -> bool:
    ends = f"\n{output[:80]}\n{output[-400:]}"
    if "rror" not in ends and "ail" not in ends and "FAIL" not in ends and "ERR" not in ends:
        return False
    for line in _without_colour(ends).splitlines():
        words = line.replace(",", " ").split()
        counts = [count for count, noun in zip(words, words[1:], strict=False) if noun in _COUNTED]  # noqa: RUF007
        if line.lstrip().startswith(_VERDICTS) or any(
            count.isdecimal() and count.strip("0") for count in counts
        ):
            return True
    return False


def _alarming(output: str) -> str:
    """The lines near the ends of an output that hold anything like an error, each with the next."""
    if len(output) > 2 * _EDGE_CHARS:
        output = f"{output[:_EDGE_CHARS]}\n{output[-_EDGE_CHARS:]}"
    lowered = output.lower()
    if not (alarms := [alarm for alarm in _ALARMS if alarm in lowered]):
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


def _is_its_own(kind: str, blamed: Blame, line: str, steps: list[Step], output: str) -> bool:
    """Whether an error in the output of a call that succeeded arose there, and is not just being shown."""
    opening, _, rest = line.partition(":")
    if rest.partition(":")[0].isdecimal() and "." in opening and kind != signs.MISSING_DEPENDENCY:
        return False  # A place in a file, as grep and compilers print it.
    if opening in (blamed.step.program, "(eval)", "zsh") or kind == signs.IGNORED_PATH:
        return bool(blamed.word) or blamed.step.acts or opening == blamed.step.program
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
        and any(alarm in lowered for alarm in _ALARMS)
    )


def _cause(kind: str, phrase: str, blame: Blame) -> str:
    from hotstove.shell.commands import is_absolute, program_name
    from hotstove.shell.programs import head, tool_name

    step, word = blame.step, blame.word
    if is_absolute(word):
        word = program_name(word)  # The rest differs between checkouts, and names the user.
    if kind == signs.UNMATCHED_GLOB:
        return kind
    if kind == signs.UNKNOWN_FLAG:
        before = [text.partition("=")[0] for text in step.argv]
        parts = [*head(step.argv[: before.index(word)] if word in before[1:] else step.argv), word]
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
