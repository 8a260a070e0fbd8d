"""Whether a call failed, and why."""

from hotstove.base.named_tuple import NamedTuple
from hotstove.core.hook_event import HookEvent
from hotstove.miner.calls import pitfalls
from hotstove.miner.calls.actions import Action, shell_actions
from hotstove.miner.calls.diagnosis import CallResult, find_failures, may_be_a_stale_folder


class FailureSummary(NamedTuple):
    command: str  # The program and subcommands at fault.
    phrase: str  # Fixed words for the error.
    avoidable: bool  # The error is a known kind of mistake, and not ordinary work such as a failing test.
    only_reads: bool  # That step changes nothing.


def hides_failure(command: str, output: str) -> bool:
    """Whether a call that the client reports as a success shows a mistake, as behind a pipe."""
    found = summarise(command, output, failed=False)
    return bool(found and found.avoidable)


def summarise(
    command: str, output: str, failed: bool, exit_code: int | None = None, timed_out: bool = False
) -> FailureSummary | None:
    """None if nothing failed. `failed` is what the client reports."""
    found = find_failures(
        lambda: shell_actions(command, "", ""), CallResult(command, output, failed, timed_out, exit_code)
    )
    if not found:
        return None
    failure = found[0] if found[0].sure else found[-1]
    phrase = failure.pattern.phrase or "fails"
    return FailureSummary(" ".join(failure.action.head), phrase, failure.avoidable, not failure.action.acts)


def causes_of(event: HookEvent, actions: tuple[Action, ...]) -> set[str]:
    """The cause and the kind of each failure of a call with these steps."""
    found: set[str] = set()
    result = CallResult(event.command, event.output, event.failed, event.timed_out, event.exit_code)
    for failure in find_failures(lambda: actions, result):
        found.update((failure.cause, failure.kind))
        if may_be_a_stale_folder(failure):
            found.add(pitfalls.STALE_FOLDER.cause)
    return found
