"""Getting each event of a transcript into the store exactly once."""

import os
from collections.abc import Iterable, Iterator
from zlib import crc32

import msgspec

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import WEEK
from hotstove.clients import reader
from hotstove.model.events import AnyEvent, Call
from hotstove.pipeline import digest
from hotstove.store import Store

_SEEN_EVENTS = 2_000_000
_EVENT_WEIGHT = 4096  # An event costs about as much time as this many bytes of transcript.
_CURSORS = 100_000


class Piece(msgspec.Struct):
    transcript: str  # A digest of its path.
    batch: reader.Batch


def unread(
    store: Store, path: str, client: reader.Records, batch_bytes: int = reader.BATCH_BYTES
) -> Iterator[Piece]:
    return read(path, client, cursor(store, path), batch_bytes)


def cursor(store: Store, path: str) -> reader.Cursor:
    stored = store.history.records(
        reader.Cursor, "SELECT cursor FROM cursors WHERE transcript = ?", _name(path)
    )
    return stored[0] if stored else reader.Cursor()


def read(
    path: str, client: reader.Records, start: reader.Cursor, batch_bytes: int = reader.BATCH_BYTES
) -> Iterator[Piece]:
    name = _name(path)
    return (Piece(name, batch) for batch in reader.read(path, client, start, batch_bytes))


def _name(path: str) -> str:
    return fnv1a(os.path.realpath(path))


def gathered(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    """Groups of `size` bytes or more, or fewer where the records are small, to commit together."""
    group: list[Piece] = []
    weight = 0
    for piece in pieces:
        group.append(piece)
        weight += max(piece.batch.size, len(piece.batch.events) * _EVENT_WEIGHT)
        if weight >= size:
            yield group
            group, weight = [], 0
    if group:
        yield group


def commit(store: Store, pieces: list[Piece], now: float, live: bool) -> list[str]:
    """Digest the pieces and move their cursors: all of it, or none."""
    digest.detectors(), digest.recorders()  # Imported before other writers are kept waiting.
    with store.history.transaction():
        events = [event for piece in pieces for event in piece.batch.events]
        messages = digest.digest(store, unseen(store, events), now, live)
        cursors = [(piece.transcript, piece.batch.cursor, now) for piece in pieces]
        store.history.write_many("REPLACE INTO cursors VALUES (?, ?, ?)", cursors)
        if skipped := sum(piece.batch.skipped for piece in pieces):
            store.history.put("skipped-lines", (store.history.get("skipped-lines", int) or 0) + skipped)
    return messages


def unseen(store: Store, events: list[AnyEvent]) -> list[AnyEvent]:
    """Without those that an original, a fork or a racing Stop has already brought."""
    keys = [_key(event) for event in events]
    insert = "INSERT OR IGNORE INTO seen SELECT value FROM json_each(CAST(? AS TEXT)) RETURNING event"
    new = {key for (key,) in store.history.write(insert, msgspec.json.encode(keys))}
    fresh = []
    for event, key in zip(events, keys, strict=True):
        if key in new or not event.id:
            new.discard(key)
            fresh.append(event)
    return fresh


def _key(event: AnyEvent) -> int:
    """Led by the time, which a copy keeps, so that a session's keys share a few pages of the table."""
    name = event.id + event.salt if isinstance(event, Call) else event.id
    return (int(event.time) & 0xFFFFFFFF) << 31 | crc32(name.encode()) >> 1


def prune(store: Store, now: float) -> None:
    history = store.history
    history.write("DELETE FROM memos WHERE updated < ?", now - WEEK)
    newest_dropped = "SELECT event FROM seen ORDER BY event DESC LIMIT 1 OFFSET ?"
    history.write(f"DELETE FROM seen WHERE event <= ({newest_dropped})", _SEEN_EVENTS)
    dropped = "SELECT transcript FROM cursors ORDER BY updated DESC LIMIT -1 OFFSET ?"
    history.write(f"DELETE FROM cursors WHERE transcript IN ({dropped})", _CURSORS)
