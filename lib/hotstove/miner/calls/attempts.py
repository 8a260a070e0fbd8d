"""A call from a transcript, with what the miner makes of it: its steps, which failed, and which passed."""

from functools import cached_property, lru_cache

from hotstove.base.fnv import fnv1a
from hotstove.core.events import Call
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import UNCHECKED, Action, actions_of
from hotstove.miner.calls.alarms import may_have_failed
from hotstove.miner.calls.failure import Failure

# A call that was rejected, denied or interrupted says nothing about its command.
RAN = ("ok", "failed", "timeout", "background", "invalid")


class Attempt:
    """`failures` is given, and `actions` set, where another process has already worked them out."""

    def __init__(self, call: Call, root: str, failures: list[Failure] | None = None) -> None:
        self.call, self.root = call, root
        self.began_away = False  # An earlier `cd` may have left the shell in a subfolder.
        self.failures = self._diagnosed() if failures is None else failures

    def _diagnosed(self) -> list[Failure]:
        call = self.call
        failed, timed_out = call.status in ("failed", "invalid"), call.status == "timeout"
        if not (failed or timed_out or may_have_failed(call.command, call.output)):
            return []
        from hotstove.miner.calls.diagnosis import CallResult, find_failures  # Slow to import.

        result = CallResult(call.command, call.output, failed, timed_out, call.exit_code)
        return find_failures(lambda: self.actions, result)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        call = self.call
        return actions_of(call.tool, call.kind, call.command, call.arguments, call.cwd, self.root)

    @cached_property
    def passed(self) -> tuple[Action, ...]:
        if not self.failures:
            if self.call.status == "background":
                return tuple([each._replace(traits=(*each.traits, UNCHECKED)) for each in self.actions])
            return self.actions if self.call.status == "ok" else ()
        first = self.failures[0]
        if (
            not (first.sure and first.word and first.action in self.actions)
            or first.kind == kinds.UNEXPLAINED
            or first.pitfall
        ):
            return ()
        # The steps of a chain before the one that failed.
        earlier = self.actions[: self.actions.index(first.action)]
        return earlier if all(each.joiner == "&&" for each in earlier) else ()


@lru_cache(maxsize=256)
def checkout_digest(root: str) -> str:
    """A path would name the user's home."""
    return fnv1a(root)[-8:]
