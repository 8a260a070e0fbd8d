"""One thing that went wrong in a call."""

from hotstove.base.named_tuple import NamedTuple
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import Action
from hotstove.miner.calls.error_patterns import ErrorPattern


class Failure(NamedTuple):
    kind: str
    cause: str  # The same whenever this mistake is made again.
    action: Action
    line: str  # Tool output, so never part of a lesson.
    pattern: ErrorPattern = kinds.UNKNOWN
    word: str = ""  # The part of the step that the error names.
    pitfall: str = ""
    sure: bool = True  # False if the error may as well be about another step of the call.

    def matches(self, pattern: ErrorPattern) -> bool:
        return self.pattern.phrase == pattern.phrase  # A stored failure has lost its pattern's wordings.

    @property
    def avoidable(self) -> bool:
        return self.kind not in (kinds.UNEXPLAINED, kinds.TRANSIENT)
