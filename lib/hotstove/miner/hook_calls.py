"""What the miner makes of the call in a hook's event. The tool hook imports this."""

from hotstove.core.hook_event import HookEvent
from hotstove.miner.calls import cues
from hotstove.miner.calls.actions import OUTSIDE, Action, actions_of, checkout_of
from hotstove.miner.calls.alarms import may_have_failed


def cues_of(event: HookEvent, root: str) -> set[str]:
    """What a call has just done, and the cause of each of its failures."""
    root = checkout_of(event.cwd, root)
    actions = _actions(event, root)
    found = set(cues.of_call(event.kind, actions, event.paths, root)) | set(cues.of_format_1(actions))
    if event.failed or event.timed_out or may_have_failed(event.command, event.output):
        from hotstove.miner.failures import causes_of

        found |= causes_of(event, actions)
    return found


def has_failing_form(attempts: list[str], event: HookEvent, root: str) -> bool:
    from hotstove.miner.calls.forms import fits, marks_of  # The tool hook does not need it.

    return any(fits(attempts, marks_of(action)) for action in _actions(event, checkout_of(event.cwd, root)))


def folders_of(event: HookEvent, root: str) -> list[str]:
    steps = [each for each in _actions(event, checkout_of(event.cwd, root)) if not each.moves]
    return ["" if each.folder == OUTSIDE else each.folder for each in steps]


def _actions(event: HookEvent, root: str) -> tuple[Action, ...]:
    return actions_of(event.tool, event.kind, event.command, event.arguments, event.cwd, root)
