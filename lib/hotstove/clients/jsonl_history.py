"""For a client that appends each session to a file of JSON lines. It reads in bounded memory."""

import json
import os
from collections.abc import Iterator
from typing import BinaryIO, Protocol
from zlib import crc32

import msgspec
from msgspec import DecodeError, Struct

from hotstove.base.limits import KB, MB, TRANSCRIPT_LINE_BYTES
from hotstove.base.text import encodable
from hotstove.clients.history import BATCH_BYTES, ClientHistory, HistoryPage, SessionFile
from hotstove.core.events import AnyEvent, Call

_REPAIR_BYTES = 2 * MB  # Repairing is many times slower than decoding.
_UNREADABLE = (DecodeError, ValueError, RecursionError)


class LineParser(Protocol):
    def parse(self, line: bytes, offset: int) -> list[AnyEvent]:
        """The events of one record. Raises DecodeError or ValueError for one that it cannot read."""

    def unfinished(self) -> list[int]:
        """Offsets of the lines that a new parser must be given to go on from here."""


class LineCursor(Struct, omit_defaults=True):
    offset: int = 0
    # Offsets, so that a call that awaits its result is not copied into the store.
    unfinished: list[int] = []
    in_long_line: bool = False
    head: str = ""  # Tells a file that grew from one that was replaced.


class JsonlHistory(ClientHistory):
    """An address is a file's path."""

    parser: type[LineParser]

    def in_folder(self, folder: str) -> list[str]:
        files = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
        return [
            path for path in files if path.endswith(".jsonl") and self.stat(path) and self.recognises(path)
        ]

    def stat(self, address: str) -> SessionFile | None:
        if not (os.path.isfile(address) and os.access(address, os.R_OK)):
            return None
        return SessionFile(os.path.getsize(address), os.path.getmtime(address))

    def size_read(self, cursor: str) -> int:
        return _decoded(cursor).offset

    def read(self, address: str, cursor: str = "", size: int = BATCH_BYTES) -> Iterator[HistoryPage]:
        """A last line that is still being written is left for next time."""
        with open(address, "rb", buffering=256 * KB) as file:
            at = _decoded(cursor)
            if at.offset > os.fstat(file.fileno()).st_size or at.head != _head(file, at.offset):
                at = LineCursor()
            parser = self.parser()
            for offset in at.unfinished:
                file.seek(offset)
                _parse(parser, file.readline(TRANSCRIPT_LINE_BYTES), offset)
            while True:
                events, onward, skipped = _read_batch(file, parser, at, size)
                if onward.offset == at.offset:
                    return
                _fill_in(events, address)
                yield HistoryPage(
                    events, msgspec.json.encode(onward).decode(), skipped, onward.offset - at.offset
                )
                at = onward

    def last_events(self, address: str, size: int) -> list[AnyEvent]:
        with open(address, "rb") as file:
            start = file.seek(max(0, os.fstat(file.fileno()).st_size - size))
            return _read_batch(file, self.parser(), LineCursor(start, in_long_line=start > 0), size)[0]


def _decoded(cursor: str) -> LineCursor:
    return msgspec.json.decode(cursor or "{}", type=LineCursor)


def _fill_in(found: list[AnyEvent], path: str) -> None:
    """A record that names no session or time takes the file's."""
    for event in found:
        if not event.session:
            event.session = os.path.basename(path.partition(f"{os.sep}subagents{os.sep}")[0]).removesuffix(
                ".jsonl"
            )
        if not event.time:
            event.time = os.path.getmtime(path)
            if isinstance(event, Call):
                event.started = event.time


def _head(file: BinaryIO, read_so_far: int) -> str:
    file.seek(0)
    return f"{crc32(file.read(min(read_so_far, 256))):08x}" if read_so_far else ""


def _read_batch(
    file: BinaryIO, parser: LineParser, cursor: LineCursor, size: int
) -> tuple[list[AnyEvent], LineCursor, int]:
    """The events, where to go on, and how many lines were skipped."""
    found: list[AnyEvent] = []
    offset, in_long_line, skipped = cursor.offset, cursor.in_long_line, 0
    file.seek(offset)
    while offset - cursor.offset < size and (line := file.readline(TRANSCRIPT_LINE_BYTES)):
        ended = line.endswith(b"\n")
        if in_long_line or (not ended and len(line) == TRANSCRIPT_LINE_BYTES):
            skipped += not in_long_line
            in_long_line = not ended
        elif not ended and not _is_whole(line):
            break
        elif not line.isspace():
            parsed, intact = _parse(parser, line, offset)
            found += parsed
            skipped += not intact
        offset += len(line)
    onward = LineCursor(offset, parser.unfinished(), in_long_line, _head(file, offset))
    return found, onward, skipped


def _parse(parser: LineParser, line: bytes, offset: int) -> tuple[list[AnyEvent], bool]:
    try:
        return parser.parse(line, offset), True
    except _UNREADABLE:
        repaired, intact = _repair(line)
    found: list[AnyEvent] = []
    for record in repaired:
        try:
            found += parser.parse(record, offset)
        except _UNREADABLE:
            intact = False
    return found, intact


def _is_whole(line: bytes) -> bool:
    return line.rstrip().endswith(b"}") and _repair(line)[1]


def _repair(line: bytes) -> tuple[list[bytes], bool]:
    """The records of a line that msgspec refuses (two at once, a lone surrogate), and if that is all."""
    if len(line) > _REPAIR_BYTES:
        return [], False
    rest, repaired = line.decode("utf-8-sig", "replace").strip(), list[bytes]()
    while rest:
        try:
            record, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            return repaired, False
        repaired.append(encodable(json.dumps(record, ensure_ascii=False)).encode())
        rest = rest[end:].lstrip()
    return repaired, True
