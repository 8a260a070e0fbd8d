"""Whether a shell call failed, and why. The tool hook may import this."""

from collections import namedtuple

from hotstove.miner.shell.failure import assess, diagnose
from hotstove.miner.shell.signs import UNEXPLAINED

# `command` is the program and subcommands at fault, and `phrase` fixed words for the error. It is
# `avoidable` if the error is a known kind of mistake, and not ordinary work such as a failing test.
# It `only_reads` if that step changes nothing.
FailureSummary = namedtuple("FailureSummary", ["command", "phrase", "avoidable", "only_reads"])


def hides_failure(command: str, output: str) -> bool:
    """Whether a call that the client reports as a success shows a mistake, as behind a pipe."""
    return diagnose(command, output, False, None) is not None


def summarise(
    command: str, output: str, failed: bool, exit_code: int | None = None, timed_out: bool = False
) -> FailureSummary | None:
    """None if nothing failed. `failed` is what the client reports."""
    if not (found := assess(command, output, failed, exit_code, timed_out)):
        return None
    return FailureSummary(
        " ".join(found.step.head), found.phrase, found.kind != UNEXPLAINED, not found.step.acts
    )
