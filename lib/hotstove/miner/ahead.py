"""The miner's work that needs no store, done ahead in a scan's second process.

That process cannot know what hooks store meanwhile, or which events a fork has already brought. So each
analysis names what it was made from, and is made again where any of that differs.
"""

from msgspec import Struct, msgpack

from hotstove.base.faults import Isolated
from hotstove.core.events import AnyEvent, Call, EventBatch
from hotstove.core.storage.history import stored_json
from hotstove.miner.calls.actions import Action
from hotstove.miner.calls.attempts import RAN, Attempt
from hotstove.miner.calls.failure import Failure
from hotstove.miner.conversation import Analysis, Conversation, FixedFailure, analyse
from hotstove.miner.roots import Roots

_OPEN_CONVERSATIONS = 100  # Each is read to its end, with at most its subagents in between.


class SentAnalysis(Struct, array_like=True):
    # What it was made from.
    events: int
    stored: str | None
    roots: list[str]

    state: Conversation
    attempts: list[tuple[tuple[Action, ...], list[Failure], bool]]
    fixed: list[FixedFailure]


class Analyser:
    def __init__(self, own: set[str], known: set[str]) -> None:
        """The checkouts, as `Roots` takes them."""
        self._own, self._known = own, known
        self._states: dict[tuple[str, str], Conversation] = {}

    def of(self, conversation: tuple[str, str], events: list[AnyEvent]) -> bytes:
        """For `EventBatch.analysis`. Empty where there is nothing to tell."""
        if not _calls_that_ran(events):
            return b""
        with Isolated("miner"):
            before = self._states.pop(conversation, None)
            stored = stored_json(before).decode() if before else None
            state, attempts, fixed = analyse(stored, events, Roots(self._own, self._known).of)
            self._states[conversation] = state
            if len(self._states) > _OPEN_CONVERSATIONS:
                del self._states[next(iter(self._states))]
            roots = [each.root for each in attempts]
            parts = [(each.actions, each.failures, each.began_away) for each in attempts]
            return msgpack.encode(SentAnalysis(len(events), stored, roots, state, parts, fixed))
        return b""


def received(batch: EventBatch, stored: str | None, roots: Roots) -> Analysis | None:
    """What `analyse` would return, or None if the batch's analysis was made from something else."""
    made, calls = msgpack.decode(batch.analysis, type=SentAnalysis), _calls_that_ran(batch.events)
    if (made.events, made.stored, made.roots) != (len(batch.events), stored, list(map(roots.of, calls))):
        return None
    attempts = []
    for call, root, (actions, failures, began_away) in zip(calls, made.roots, made.attempts, strict=True):
        attempts.append(attempt := Attempt(call, root, failures))
        attempt.actions, attempt.began_away = actions, began_away
    return made.state, attempts, made.fixed


def _calls_that_ran(events: list[AnyEvent]) -> list[Call]:
    return [event for event in events if isinstance(event, Call) and event.status in RAN]
