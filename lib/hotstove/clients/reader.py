"""The one transcript reader: incremental, tolerant, and bounded in memory."""

import os
from collections.abc import Iterator
from functools import cache
from typing import BinaryIO, Protocol, cast
from zlib import crc32

from msgspec import DecodeError, Struct

from hotstove.base.discovery import module_names
from hotstove.base.limits import KB, MB, TRANSCRIPT_LINE_BYTES
from hotstove.base.text import encodable
from hotstove.clients import adapter
from hotstove.model.events import AnyEvent, Call

BATCH_BYTES = 4 * MB
_MEND_BYTES = 2 * MB  # Mending is many times slower than decoding.
_UNREADABLE = (DecodeError, ValueError, RecursionError)


class Parser(Protocol):
    def parse(self, line: bytes, offset: int) -> list[AnyEvent]:
        """The events of one record. Raises DecodeError or ValueError for one that it cannot read."""

    def unfinished(self) -> list[int]:
        """Offsets of the lines that a new parser must be given to go on from here."""


class Records(Protocol):
    """What a client defines for its transcripts."""

    Parser: type[Parser]

    def transcripts(self) -> list[str]: ...
    def subagent_transcripts(self, transcript: str) -> list[str]: ...
    def recognises(self, head: bytes) -> bool: ...


class Cursor(Struct, omit_defaults=True):
    offset: int = 0
    # Offsets, so that a call that awaits its result is not copied into the store.
    unfinished: list[int] = []
    in_long_line: bool = False
    head: str = ""  # Tells a file that grew from one that was replaced.


class Batch(Struct):
    events: list[AnyEvent]
    cursor: Cursor  # Where to go on after these events.
    skipped: int  # Lines that were too long or unreadable.
    size: int  # In bytes.


def records(client: str) -> Records:
    return cast(Records, adapter(client, "records"))


@cache
def clients() -> list[Records]:
    return [records(name) for name in module_names("hotstove.clients") if name != "reader"]


def client_of(path: str) -> Records:
    with open(path, "rb") as file:
        head = file.read(4 * KB)
    # Claude Code may open a transcript with bookkeeping that names no session.
    return next((client for client in clients() if client.recognises(head)), records("claude"))


def read(path: str, client: Records, cursor: Cursor, batch_bytes: int = BATCH_BYTES) -> Iterator[Batch]:
    """What lies past the cursor. A last line that is still being written is left for next time."""
    with open(path, "rb", buffering=256 * KB) as file:
        if cursor.offset > os.fstat(file.fileno()).st_size or cursor.head != _head(file, cursor.offset):
            cursor = Cursor()
        parser = client.Parser()
        for offset in cursor.unfinished:
            file.seek(offset)
            _parse(parser, file.readline(TRANSCRIPT_LINE_BYTES), offset)
        while (batch := _read_batch(file, parser, cursor, batch_bytes)).size:
            _fill_in(batch.events, path)
            yield batch
            cursor = batch.cursor


def events(path: str, batch_bytes: int = BATCH_BYTES) -> Iterator[AnyEvent]:
    """A whole transcript of any client."""
    for batch in read(path, client_of(path), Cursor(), batch_bytes):
        yield from batch.events


def last_events(path: str, client: Records, size: int) -> list[AnyEvent]:
    """Those that can be read from the last `size` bytes alone."""
    with open(path, "rb") as file:
        start = file.seek(max(0, os.fstat(file.fileno()).st_size - size))
        return _read_batch(file, client.Parser(), Cursor(start, in_long_line=start > 0), size).events


def _fill_in(found: list[AnyEvent], path: str) -> None:
    """A record that names no session or time takes the file's."""
    for event in found:
        if not event.session:
            event.session = os.path.basename(path.partition("/subagents/")[0]).removesuffix(".jsonl")
        if not event.time:
            event.time = os.path.getmtime(path)
            if isinstance(event, Call):
                event.started = event.time


def _head(file: BinaryIO, read_so_far: int) -> str:
    return f"{crc32(os.pread(file.fileno(), min(read_so_far, 256), 0)):08x}" if read_so_far else ""


def _read_batch(file: BinaryIO, parser: Parser, cursor: Cursor, size: int) -> Batch:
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
        else:
            parsed, intact = _parse(parser, line, offset)
            found += parsed
            skipped += not intact
        offset += len(line)
    onward = Cursor(offset, parser.unfinished(), in_long_line, _head(file, offset))
    return Batch(found, onward, skipped, offset - cursor.offset)


def _parse(parser: Parser, line: bytes, offset: int) -> tuple[list[AnyEvent], bool]:
    try:
        return parser.parse(line, offset), True
    except _UNREADABLE:
        mended, intact = _mend(line)
    found: list[AnyEvent] = []
    for record in mended:
        try:
            found += parser.parse(record, offset)
        except _UNREADABLE:
            intact = False
    return found, intact


def _is_whole(line: bytes) -> bool:
    return line.rstrip().endswith(b"}") and _mend(line)[1]


def _mend(line: bytes) -> tuple[list[bytes], bool]:
    """The records of a line that msgspec refuses (two at once, a lone surrogate), and if that is all."""
    import json

    if len(line) > _MEND_BYTES:
        return [], False
    rest, mended = line.decode("utf-8-sig", "replace").strip(), list[bytes]()
    while rest:
        try:
            record, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            return mended, False
        mended.append(encodable(json.dumps(record, ensure_ascii=False)).encode())
        rest = rest[end:].lstrip()
    return mended, True
