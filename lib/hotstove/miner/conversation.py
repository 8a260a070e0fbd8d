"""Following one conversation, call by call: what failed, what fixed it, and what that cost. No I/O."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, field

from hotstove.base.faults import Isolated
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.fixes import checks, pairing
from hotstove.miner.fixes.pending import PendingFailure
from hotstove.miner.fixes.records import Case, Cost

_LONGEST_CALL = 600.0  # Seconds. A longer gap means that nobody was working.


class Conversation(Struct, omit_defaults=True):
    """What has to be remembered from one Stop to the next."""

    failures: list[PendingFailure] = []
    lint: checks.CheckState = field(default_factory=checks.CheckState)
    turn: str = ""  # The last model request.
    busy_since: float = 0.0  # 0 while a person is being waited for.
    left_in: str | None = None  # The folder that the last `cd` went to.


class FixedFailure(NamedTuple):
    case: Case
    cost: Cost


def follow(state: Conversation, attempt: Attempt) -> Iterator[FixedFailure]:
    _charge(state, attempt)
    found: list[FixedFailure] = []
    with Isolated("fixes"):
        found += [FixedFailure(case, each.cost) for each, case in pairing.advance(state.failures, attempt)]
    with Isolated("checks"):
        found += [FixedFailure(case, each.cost) for each, case in checks.follow(state.lint, attempt)]
    with Isolated("failures"):
        pairing.watch(state.failures, attempt)
    charged = set()
    for case, cost in found:  # One call may make several cases, and costs only once.
        yield FixedFailure(case, Cost() if case.call in charged else cost)
        charged.add(case.call)


def _charge(state: Conversation, attempt: Attempt) -> None:
    """Add this call to the cost of each failure that is not fixed yet."""
    call = attempt.call
    # The time that a call took is not known if a person had to approve it.
    until = call.started if call.asked else call.time
    seconds = min(max(until - state.busy_since, 0.0), _LONGEST_CALL) if state.busy_since else 0.0
    is_new = not call.turn or call.turn != state.turn
    state.turn, state.busy_since = call.turn, call.time
    # Of a mistake that is repeated before its fix, the latest time takes over.
    latest = {each.failure.cause: each.cost for each in state.failures}
    for cost in [*latest.values(), *[each.cost for each in state.lint.pending[-1:]]]:
        cost.requests += is_new
        cost.tokens += call.tokens * is_new
        cost.seconds = round(cost.seconds + seconds, 3)
