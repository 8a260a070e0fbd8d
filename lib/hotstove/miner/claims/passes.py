"""The record of steps that passed. It holds a checksum of each mark: enough to test a form, and no text."""

from collections.abc import Iterable
from zlib import crc32

from msgspec import Struct

from hotstove.miner.calls.actions import Action
from hotstove.miner.calls.forms import marks_of
from hotstove.shell.programs import BUILTINS, VIEWERS


class Checksums:
    def __init__(self, data: bytes) -> None:
        self._values = {data[at : at + 4] for at in range(0, len(data), 4)}

    def __contains__(self, mark: object) -> bool:
        return checksums([str(mark)]) in self._values


class Pass(Struct):
    """All the steps with these marks that passed."""

    marks: Checksums
    first: float
    last: float
    times: int


def checksums(marks: Iterable[str]) -> bytes:
    values = sorted([crc32(mark.encode(errors="replace")) for mark in marks])
    return b"".join([value.to_bytes(4) for value in values])


def lasting_marks(action: Action) -> frozenset[str]:
    """Without what differs in every call of a tool that only reads, so that such calls share a few rows."""
    if action.program in BUILTINS or action.program == "echo":
        return frozenset()
    if not action.shell and not (action.program.startswith("mcp__") or action.program == "Skill"):
        return frozenset()
    if action.program in VIEWERS:
        flags = [word for word in action.argv[1:] if word[:1] in "-"]
        action = action._replace(argv=(action.argv[0], *flags))
    return marks_of(action)
