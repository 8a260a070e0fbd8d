"""Following one conversation, call by call: what failed, what fixed it, and what that cost. No I/O."""

from collections.abc import Callable, Iterator
from zlib import crc32

from msgspec import DecodeError, Struct, field, json

from hotstove.base.faults import Isolated
from hotstove.core.events import AnyEvent, Call, Prompt, SlashCommand
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.attempts import RAN, Attempt
from hotstove.miner.fixes.check_state import CheckState, note_call
from hotstove.miner.fixes.records import Case, Cost, PendingFailure
from hotstove.miner.fixes.similarity import may_check

_LONGEST_GAP = 620.0  # Seconds, and just over a call's longest timeout. Beyond it, nobody was working.
# A fix that comes later than this came after other work. A pitfall's "fix" is any call that gets on.
_MOST_REQUESTS = 10
_MOST_REQUESTS_OF_A_PITFALL = 3
_MOST_EXPENSES = 200
_WASTE_THEIR_RUN = (kinds.TIMEOUT, kinds.FAILED_CHECK)


class Expense(Struct, array_like=True, gc=False):
    """A model request, or the run of a call."""

    time: float  # When it ended.
    seconds: float
    requests: int = 0
    tokens: int = 0
    owner: int = 0  # The checksum of the failure that it has been charged to.


class Conversation(Struct, omit_defaults=True):
    """What has to be remembered from one Stop to the next."""

    failures: list[PendingFailure] = []
    lint: CheckState = field(default_factory=CheckState)
    turn: str = ""  # The last model request.
    busy_since: float = 0.0  # When the last call ended, or a person last spoke.
    expenses: list[Expense] = []  # Since the oldest failure that is not fixed yet.
    left_in: str | None = None  # The folder that the last `cd` went to.


class FixedFailure(Struct):
    case: Case
    cost: Cost


Analysis = tuple[Conversation, list[Attempt], list[FixedFailure]]  # The new state comes first.


def analyse(stored: str | None, events: list[AnyEvent], root_of: Callable[[Call], str]) -> Analysis:
    """From the state that was stored after the conversation's earlier events."""
    try:
        state = json.decode(stored or "{}", type=Conversation)
    except DecodeError:
        state = Conversation()  # Another version wrote it. At worst, a fix is missed.
    attempts, fixed = [], list[FixedFailure]()
    for event in events:
        if isinstance(event, Call) and event.status in RAN:
            attempts.append(Attempt(event, root_of(event)))
            fixed += follow(state, attempts[-1])
        elif isinstance(event, (Prompt, SlashCommand, Call)):
            state.busy_since = event.time  # Until now, it may have waited for a person.
    return state, attempts, fixed


def follow(state: Conversation, attempt: Attempt) -> Iterator[FixedFailure]:
    call = attempt.call
    _note_request(state, call)
    attempt.began_away = bool(state.left_in)
    if call.command and any(action.moves for action in attempt.passed):
        state.left_in = attempt.passed[-1].folder
    found: list[Case] = []
    if state.failures or attempt.failures:
        from hotstove.miner.fixes import pairing  # Slow to import, and most turns have no failure.

        with Isolated("fixes"):
            found += [case for _, case in pairing.advance(state.failures, attempt)]
        with Isolated("failures"):
            pairing.watch(state.failures, attempt)
    with Isolated("checks"):
        note_call(state.lint, call)
        if call.command and (state.lint.pending or attempt.failures or any(map(may_check, attempt.actions))):
            from hotstove.miner.fixes import checks  # As slow, and many turns run no check.

            found += [case for _, case in checks.follow(state.lint, attempt)]
    # The latest failure is charged first, so that each try of a repeated mistake gets its own part.
    costs = {
        at: _charge(state, found[at]) for at in sorted(range(len(found)), key=lambda at: -found[at].time)
    }
    _note_run(state, call)  # Only now: the fixing call would have had to run anyway.
    yield from (FixedFailure(case, costs[at]) for at, case in enumerate(found))


def _note_request(state: Conversation, call: Call) -> None:
    is_new = not call.turn or call.turn != state.turn
    if is_new and (state.failures or state.lint.pending):
        state.expenses.append(Expense(call.started, _gap(state.busy_since, call.started), 1, call.tokens))
    state.turn = call.turn


def _note_run(state: Conversation, call: Call) -> None:
    waiting = [each.time for each in state.failures] + [each.time for each in state.lint.pending]
    # Other tools answer at once, do other work, or wait for a person, which old clients do not record.
    if waiting and call.kind == "shell" and not call.asked:
        state.expenses.append(Expense(call.time, _gap(max(call.started, state.busy_since), call.time)))
    if state.expenses:
        oldest = min(waiting, default=float("inf"))
        state.expenses = [each for each in state.expenses[-_MOST_EXPENSES:] if each.time >= oldest]
    state.busy_since = call.time


def _gap(start: float, end: float) -> float:
    return round(end - start, 3) if 0 < end - start < _LONGEST_GAP else 0.0


def _charge(state: Conversation, case: Case) -> Cost:
    """Nothing is charged to two failures, so costs add up. A better fix for one keeps what it had."""
    owner, cost = crc32(f"{case.call} {case.cause}".encode(errors="replace")), Cost()
    for each in state.expenses:
        if cost.requests == (_MOST_REQUESTS_OF_A_PITFALL if case.pitfall else _MOST_REQUESTS):
            break
        is_own_run = each.time == case.time and not each.requests
        counts = case.kind in _WASTE_THEIR_RUN if is_own_run else each.time >= case.time
        if counts and each.owner in (0, owner):
            each.owner = owner
            cost.requests += each.requests
            cost.tokens += each.tokens
            cost.seconds = round(cost.seconds + each.seconds, 3)
    return cost
