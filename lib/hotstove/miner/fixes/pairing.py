"""Following each failure through its conversation until a later call fixes it, or it is too late to tell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hotstove.base.faults import Isolated
from hotstove.core.events import Call
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls import pitfalls
from hotstove.miner.calls.actions import FILTERED, PREPARED, UNCHECKED, Action
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.calls.failure import Failure
from hotstove.miner.calls.output import may_be_cut, reports_success
from hotstove.miner.fixes.blamed_names import is_local_program
from hotstove.miner.fixes.cases import case_of
from hotstove.miner.fixes.diff import is_unchanged
from hotstove.miner.fixes.explain import find_fix
from hotstove.miner.fixes.pending import pending_failures
from hotstove.miner.fixes.records import Case, Difference, PendingFailure
from hotstove.miner.fixes.redaction import without_secrets
from hotstove.miner.fixes.retry import Fix, Retry
from hotstove.miner.fixes.setup_steps import edits_files, may_set_up, setup_fix
from hotstove.miner.fixes.similarity import are_alternatives, share_an_operand

WAITS = 12  # Calls that a failure waits for its fix.
WAITS_IF_UNCLEAR = 5  # The same, where its error is not known or its wording is loose.
MOST_PENDING = 12
_SETUP_STEPS = 4
_TELLING_CHARS = 12
# An edit cannot be what fixed these.
_OF_THE_COMMAND_LINE = (
    kinds.UNKNOWN_FLAG,
    kinds.UNKNOWN_SUBCOMMAND,
    kinds.COMMAND_NOT_FOUND,
    kinds.WRONG_DIRECTORY,
    kinds.IGNORED_PATH,
    kinds.WRONG_PATH,
)


class _Progress(NamedTuple):
    settled: bool = False
    case: Case | None = None


def watch(pending: list[PendingFailure], attempt: Attempt) -> None:
    """Begin to follow the failures of a call."""
    pending += pending_failures(attempt)
    del pending[:-MOST_PENDING]


def advance(pending: list[PendingFailure], attempt: Attempt) -> Iterator[tuple[PendingFailure, Case]]:
    """Show a call to each waiting failure, and drop those that it fixes or outlasts."""
    call = attempt.call
    # Calls of one turn were chosen before any of them failed.
    earlier = [
        each
        for each in pending
        if call.started >= each.started and not (call.turn and call.turn == each.turn)
    ]
    if not earlier:
        return
    is_shell = call.kind == "shell"
    editing = [action for action in attempt.actions if edits_files(action)] if is_shell else []
    passed: list[Action] | None = None
    for each in earlier:
        each.edited = each.edited or bool(call.changes) or _has_another_edit(each.failure.action, editing)
        progress = _Progress()
        if is_shell == each.failure.action.shell or _any_tool_can_fix(each.failure):
            passed = [without_secrets(action) for action in attempt.passed] if passed is None else passed
            progress = _Progress(settled=True)  # If this raises, the failure is dropped and the others go on.
            with Isolated("pairing"):
                progress = _try(each, attempt, passed)
                if is_shell == each.failure.action.shell and attempt.actions:
                    _age(each, attempt, passed)
        if progress.case:
            yield each, progress.case
        if progress.settled or not _waits(each):
            pending.remove(each)


def _has_another_edit(failed: Action, editing: list[Action]) -> bool:
    """A second try of a step that changes files, such as `apply`, is no edit before that try."""
    return any(action.head != failed.head or not edits_files(failed) for action in editing)


def _any_tool_can_fix(failure: Failure) -> bool:
    return failure.kind in (kinds.WRONG_PATH, kinds.TOO_LARGE) or failure.matches(kinds.UNKNOWN_SKILL)


def _waits(pending: PendingFailure) -> bool:
    if pending.failure.pattern.clear or pending.failure.pitfall:
        return pending.age < WAITS
    return not pending.edited and pending.age < WAITS_IF_UNCLEAR


def _age(pending: PendingFailure, attempt: Attempt, passed: list[Action]) -> None:
    failure = pending.failure
    pending.age += 1
    pending.tries += any(each.acts and not each.piped for each in attempt.actions)
    if failure.kind == kinds.UNEXPLAINED and any(each.program == "sleep" for each in attempt.actions):
        pending.age = WAITS  # Time alone may have fixed it.
    if any(each.cause == failure.cause for each in attempt.failures):
        pending.since = []  # Whatever was tried did not help.
    elif failure.action.shell:
        pending.since += [(attempt.call.id, each) for each in passed if may_set_up(failure, each)]
        del pending.since[:-_SETUP_STEPS]


def _try(pending: PendingFailure, attempt: Attempt, passed: list[Action]) -> _Progress:
    failure = pending.failure
    if not passed or any(each.cause == failure.cause for each in attempt.failures):
        return _Progress()
    if failure.pitfall or failure.kind == kinds.TOO_LARGE or failure.matches(kinds.UNKNOWN_SKILL):
        return _advice(pending, attempt, passed)
    able = [each for each in passed if _surely_passed(pending, each, attempt.call)]
    unsandboxed = "unsandboxed" in attempt.call.arguments and "unsandboxed" not in pending.options
    if same := next((each for each in able if _is_the_same(failure, each)), None):
        if unsandboxed:
            return _Progress(True, case_of(pending, attempt, Fix(Difference("sandbox"), False), same))
        return _Progress(True, _unchanged(pending, attempt, passed, same))
    if unsandboxed or (pending.edited and failure.kind not in _OF_THE_COMMAND_LINE):
        return _Progress()
    if found := _changed(pending, passed, able):
        return _Progress(True, case_of(pending, attempt, *found))
    return _Progress(False, _without_the_flag(pending, attempt, passed))


def _advice(pending: PendingFailure, attempt: Attempt, passed: list[Action]) -> _Progress:
    """The error has proved the fix, so any call that then gets on without the mistake will do."""
    pitfall = pitfalls.BY_NAME.get(pending.failure.pitfall)
    if pitfall and pitfall.fails and any(set(pitfall.fails) <= set(each.traits) for each in passed):
        return _Progress(True)  # The same form has passed, so the form was not at fault.
    fix = Fix(Difference("advice"), pending.failure.pattern.clear)
    return _Progress(True, case_of(pending, attempt, fix, passed[0]))


def _surely_passed(pending: PendingFailure, action: Action, call: Call) -> bool:
    failure, failed, output = pending.failure, pending.failure.action, call.output
    if (
        len(failure.line) > _TELLING_CHARS
        and failure.line[:_TELLING_CHARS] in output
        and failure.kind == kinds.UNEXPLAINED
    ):
        return False  # Only the exit code has changed.
    wrapper_dropped = (
        failure.word in failed.launcher[:1] and not action.launcher and action.head == failed.head
    )
    if failure.kind == kinds.TIMEOUT or (failure.kind == kinds.COMMAND_NOT_FOUND and wrapper_dropped):
        return True  # That error cannot have come again unseen.
    if failure.matches(kinds.HTTP_ERROR) and FILTERED in action.traits:
        return output.strip() not in ("", "null")  # A filter finds nothing in an error's body.
    is_in_part = FILTERED in action.traits or (action.joiner == "|" and may_be_cut(call.command, output))
    may_be_filtered = is_in_part and (pending.verdict or not failure.pattern.clear)
    if UNCHECKED in action.traits or may_be_filtered:
        return action.joiner == "|" and reports_success(output)
    return True


def _is_the_same(failure: Failure, action: Action) -> bool:
    """But for a time limit, or for the name under which an activated environment has the program."""
    failed = failure.action
    if failure.kind == kinds.TIMEOUT and action.launcher[:1] == ("timeout",):
        action = action._replace(launcher=failed.launcher)
    newly_prepared = PREPARED in action.traits and PREPARED not in failed.traits
    if newly_prepared and are_alternatives(failed.program, action.program):
        action = action._replace(
            argv=(failed.argv[0], *action.argv[1:]), head=(failed.program, *action.head[1:])
        )
    return is_unchanged(failed, action)


def _unchanged(pending: PendingFailure, attempt: Attempt, passed: list[Action], same: Action) -> Case | None:
    """It passed as it was, so the fix, if there is one, lies outside the step."""
    failure, call = pending.failure, attempt.call
    if not (failure.sure and same.shell):
        return None
    if failure.kind == kinds.TIMEOUT:
        before, now = (
            int(re.sub(r"\D", "", each.get("timeout", ""))[:12] or 0)
            for each in (pending.options, call.arguments)
        )
        has_more_time = now > before or call.status == "background"
        return case_of(pending, attempt, Fix(Difference("time"), True), same) if has_more_time else None
    same_call = _new_steps(pending, passed, same)
    # A flaky test passes after anything.
    if pending.edited or (pending.verdict and failure.kind == kinds.UNEXPLAINED and not same_call):
        return None
    if not (found := setup_fix(failure, [step for _, step in pending.since], same_call)):
        return None
    return case_of(pending, attempt, *found, next((id for id, step in pending.since if step == found[1]), ""))


def _changed(pending: PendingFailure, passed: list[Action], able: list[Action]) -> tuple[Fix, Action] | None:
    failure = pending.failure
    retries = [Retry(failure, each, pending.tries == 0, pending.verdict) for each in able]
    fixes = [
        (fix, action)
        for action, retry in zip(able, retries, strict=True)
        if (fix := find_fix(retry)) and not any(is_unchanged(other, action) for other in pending.others)
    ]
    if not fixes:
        return None
    # Of several steps that may have failed, the one that changed is to blame only if the rest ran again.
    if not (
        failure.sure or all(any(is_unchanged(other, each) for each in passed) for other in pending.others)
    ):
        return None
    fix, action = max(fixes, key=lambda found: (found[0].clear, found[1].head == failure.action.head))
    # Where the error does not say what was wrong, any step in between may have been the real fix.
    between = [each for each in _new_steps(pending, passed, action) if each.program != "export"]
    return (fix, action) if failure.pattern.clear or not (pending.since or between) else None


def _without_the_flag(pending: PendingFailure, attempt: Attempt, passed: list[Action]) -> Case | None:
    """Once the task has been done some other way, the error alone shows that the flag has to go."""
    failure = pending.failure
    if (
        not failure.matches(kinds.REJECTED_FLAG)
        or pending.guessed
        or pending.edited
        or is_local_program(failure.action)
    ):
        return None
    if not (other := next((each for each in passed if share_an_operand(failure.action, each)), None)):
        return None
    pending.guessed = True
    return case_of(pending, attempt, Fix(Difference("arguments", (failure.word,)), True), other)


def _new_steps(pending: PendingFailure, passed: list[Action], action: Action) -> list[Action]:
    """Those ahead of a step in its call that may have set something up, and that the failed call lacked."""
    repeated, exported = [each.head for each in pending.others], set(pending.failure.action.env)
    return [
        each
        for each in passed[: passed.index(action)]
        if may_set_up(pending.failure, each)
        and each.head not in repeated
        and not (each.program == "export" and exported.issuperset(each.argv[1:]))
    ]
