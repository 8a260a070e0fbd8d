"""What a conversation has edited, and the failed checks that wait for a clean run. See checks.py."""

from functools import lru_cache

from msgspec import Struct, field

from hotstove.base.fnv import fnv1a
from hotstove.base.paths import portable
from hotstove.core.events import Call
from hotstove.miner.calls.cues import ending_of
from hotstove.miner.fixes.records import Cost

_EDITED_FILES = 100
_DIGEST = 6  # Characters.


class BrokenRule(Struct, frozen=True, array_like=True):
    file: str  # See `file_digest`.
    rule: str
    formatter: str  # If the output names it.
    is_own: bool  # This conversation had edited the file.


class PendingCheck(Struct, omit_defaults=True):
    call: str
    time: float
    command: str  # An excerpt.
    steps: list[tuple[str, ...]]  # The head of each step that may be the check.
    flags: list[str]
    folder: str
    broken: list[BrokenRule]
    age: int = 0
    edited: list[str] = []  # The files that were edited since.
    fixers: list[tuple[str, ...]] = []
    cost: Cost = field(default_factory=Cost)


class CheckState(Struct, omit_defaults=True):
    edited: list[str] = []  # As `BrokenRule.file`.
    delegated: bool = False  # A subagent has run, and may have edited any file.
    pending: list[PendingCheck] = []


def note_call(state: CheckState, call: Call) -> None:
    if call.kind == "edit" and call.status == "ok":
        names = [file_digest(path) for path in call.paths]
        state.edited = [*[each for each in state.edited if each not in names], *names][-_EDITED_FILES:]
        for pending in state.pending:
            note_edits(pending, names)
    state.delegated = state.delegated or call.kind == "agent"


def note_edits(pending: PendingCheck, files: list[str]) -> None:
    pending.edited = list({each.file for each in pending.broken} & {*pending.edited, *files})


@lru_cache(maxsize=1024)
def file_digest(path: str) -> str:
    """Of its name alone, since a check may give the path from any folder; then its ending."""
    name = portable(path).replace("\\", "/").rpartition("/")[2]
    return fnv1a(name)[-_DIGEST:] + ending_of(name)


def ending_in(digest: str) -> str:
    return digest[_DIGEST:]
