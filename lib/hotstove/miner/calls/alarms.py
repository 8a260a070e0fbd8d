"""A quick look at a call that was reported as a success. Nearly all need no more, so this imports little."""

from hotstove.base.substrings import Substrings

# With one of these in a command line, the client may report a failure as a success. Some tools exit with 0
# after an error, and the client takes 1 from others for "nothing found".
_HIDING = ("|", ";", "\n", "$(", "`", "grep ", "find ", "rg ", "diff ", "--filter", "curl ")
# Only lines with one of these are read.
ALARMS = (
    *("error", "err_", "fatal", "not ", "no ", "unknown ", "unrecogni", "invalid ", "illegal ", "usage: "),
    *("denied", "ignored by", "*** ", "fail", "read-only", "must ", "require", "accepts ", "deprecated"),
    *("replaced by", "selected packages", "constraints exclude", "already ", "404", "can't "),
    *(
        "unable ",
        "exception",
        "abort",
        "crash",
        "panic",
        "erre",
        "erro",
        "fehler",
        "ошибка",
        "错误",
        "エラー",
        "오류",
    ),
)
# An error that a pipe hid opens or closes the output. With one of these signs, it may be anywhere.
_EDGE_CHARS = 1000
SIGNS = ("(eval):", "bash: ", "zsh:", "\\!", "-length]", "-empty]", "-enum]", "-case]", "Error:")
NO_TESTS_SIGNS = ("ok. 0 passed", "no tests to run", "Ran 0 tests", " 0 examples")
_ANY_ALARM = Substrings(ALARMS)


def may_have_failed(command: str, output: str) -> bool:
    """False if a full diagnosis would surely find nothing."""
    if any(map(output.__contains__, NO_TESTS_SIGNS)):
        return True
    if not may_hide(command):
        return False
    return any(map(output.__contains__, ("\x1b", *SIGNS))) or _ANY_ALARM.any_in(_edges(output).lower())


def may_hide(command: str) -> bool:
    return any(map(command.__contains__, _HIDING))


def alarming_lines(output: str) -> list[str]:
    """Those with anything like an error, each with the next."""
    signs = [sign.lower() for sign in SIGNS if sign in output]
    output = output if signs else _edges(output)
    lowered = output.lower()
    if not (alarms := signs + list(_ANY_ALARM.found_in(lowered))):
        return []
    alarmed = {at for at, line in enumerate(lowered.split("\n")) for alarm in alarms if alarm in line}
    return [line for at, line in enumerate(output.split("\n")) if at in alarmed or at - 1 in alarmed]


def _edges(output: str) -> str:
    return f"{output[:_EDGE_CHARS]}\n{output[-_EDGE_CHARS:]}" if len(output) > 2 * _EDGE_CHARS else output
