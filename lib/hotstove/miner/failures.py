"""Whether a call failed, and why. The tool hook imports this."""

from typing import NamedTuple

from hotstove.core.hook_event import HookEvent
from hotstove.miner.calls import cues, pitfalls
from hotstove.miner.calls.actions import OUTSIDE, Action, actions_of, checkout_of, shell_actions
from hotstove.miner.calls.diagnosis import CallResult, find_failures, may_be_a_stale_folder
from hotstove.miner.calls.forms import fits, marks_of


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


def cues_of(event: HookEvent, root: str) -> set[str]:
    """What a call has just done, and the cause of each of its failures."""
    root = checkout_of(event.cwd, root)
    actions = _actions(event, root)
    found = set(cues.of_call(event.kind, actions, event.paths, root)) | set(cues.of_format_1(actions))
    result = CallResult(event.command, event.output, event.failed, event.timed_out, event.exit_code)
    for failure in find_failures(lambda: actions, result):
        found.update((failure.cause, failure.kind))
        if may_be_a_stale_folder(failure):
            found.add(pitfalls.STALE_FOLDER.cause)
    return found


def has_failing_form(attempts: list[str], event: HookEvent, root: str) -> bool:
    return any(fits(attempts, marks_of(action)) for action in _actions(event, checkout_of(event.cwd, root)))


def folders_of(event: HookEvent, root: str) -> list[str]:
    steps = [each for each in _actions(event, checkout_of(event.cwd, root)) if not each.moves]
    return ["" if each.folder == OUTSIDE else each.folder for each in steps]


def _actions(event: HookEvent, root: str) -> tuple[Action, ...]:
    return actions_of(event.tool, event.kind, event.command, event.arguments, event.cwd, root)
