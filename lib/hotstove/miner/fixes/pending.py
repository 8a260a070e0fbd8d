"""Which failures of a call wait for a fix, and what is kept of each."""

from hotstove.base.redact import scrub
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.calls.failure import Failure
from hotstove.miner.calls.output import is_verdict
from hotstove.miner.fixes.records import PendingFailure
from hotstove.miner.fixes.redaction import excerpt, excerpt_of_step, without_secrets
from hotstove.miner.fixes.safety import is_protection, may_be_protected

_OTHER_STEPS = 6


def pending_failures(attempt: Attempt) -> list[PendingFailure]:
    return [_pending(each, attempt) for each in attempt.failures if _may_teach(each)]


def _may_teach(failure: Failure) -> bool:
    is_silent_look = failure.kind == kinds.UNEXPLAINED and not failure.line and not failure.action.acts
    return failure.kind != kinds.TRANSIENT and not is_silent_look


def _pending(failure: Failure, attempt: Attempt) -> PendingFailure:
    call = attempt.call
    others = [each for each in attempt.actions if each != failure.action and each.acts and not each.piped]
    return PendingFailure(
        failure._replace(
            action=without_secrets(failure.action),
            line=excerpt(failure.line),
            word=scrub(failure.word),
            pattern=failure.pattern._replace(wordings=""),
        ),
        call.id,
        call.turn,
        call.started,
        call.time,
        excerpt_of_step(call.command, failure.action) if not failure.pitfall else excerpt(call.command),
        others=[without_secrets(each) for each in others[:_OTHER_STEPS]],
        options=dict(call.arguments) if failure.action.shell else {},
        verdict=is_verdict(call.output) and not failure.matches(kinds.NO_TESTS),
        protection=is_protection(failure.kind, failure.line, call.output)
        or may_be_protected(failure.kind, failure.action.head),
    )
