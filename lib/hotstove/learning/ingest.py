"""Getting each event of a transcript into the store exactly once."""

import os
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from zlib import crc32

import msgspec

from hotstove.base.fnv import fnv1a
from hotstove.clients.history import BATCH_BYTES, ClientHistory, HistoryPage
from hotstove.core.events import AnyEvent, Call
from hotstove.core.storage.store import Store
from hotstove.learning import detectors, processing, tables

_EVENTS_AT_ONCE = 250  # In a scan. A hook that asks for the database waits for about so many.
_EVENT_WEIGHT = 4096  # An event costs about as much time as this many bytes of transcript.


class Piece(msgspec.Struct):
    transcript: str  # A digest of its address, since that names a home folder.
    page: HistoryPage


def unread(store: Store, address: str, history: ClientHistory, size: int = BATCH_BYTES) -> Iterator[Piece]:
    return read(address, history, cursor(store, address), size)


def cursor(store: Store, address: str) -> str:
    return tables.cursor(store, _name(address))


def read(address: str, history: ClientHistory, start: str, size: int = BATCH_BYTES) -> Iterator[Piece]:
    name = _name(address)
    return (Piece(name, page) for page in history.read(address, start, size))


def _name(address: str) -> str:
    return fnv1a(os.path.realpath(address))


def gathered(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    """Groups of `size` bytes or more, or fewer where the records are small, to commit together."""
    group: list[Piece] = []
    weight = 0
    for piece in pieces:
        group.append(piece)
        weight += max(piece.page.size, len(piece.page.events) * _EVENT_WEIGHT)
        if weight >= size:
            yield group
            group, weight = [], 0
    if group:
        yield group


def commit(store: Store, pieces: list[Piece], now: float, live: bool) -> list[str]:
    """Process the pieces and move their cursors: all of it, or none."""
    detectors.of_transcripts(), processing.listeners(store)  # Imported before other writers are kept waiting.
    with store.history.transaction():
        events = [event for piece in pieces for event in piece.page.events]
        messages = processing.process_events(store, unseen(store, events), now, live)
        _move_cursors(store, pieces, now)
    return messages


def turns(pieces: list[Piece]) -> list[list[AnyEvent]]:
    """Cut after a call where that can be: a reply at the end of a batch would be taken for an answer."""
    found: list[list[AnyEvent]] = [[]]
    for piece in pieces:
        for event in piece.page.events:
            found[-1].append(event)
            if len(found[-1]) >= _EVENTS_AT_ONCE * (1 if isinstance(event, Call) else 2):
                found.append([])
    return list(filter(None, found))


def commit_in_turns(
    store: Store, pieces: list[Piece], analyses: list[processing.Analyses], now: float
) -> None:
    """As `commit`, for a scan, which lets hooks in. If it is killed, `unseen` drops what is read again.

    `analyses` has an item for each turn, or is empty.
    """
    detectors.of_transcripts(), processing.listeners(store)
    with store.history.transaction():
        for events, made in zip_longest(turns(pieces), analyses):
            store.history.give_way()
            processing.process_events(store, unseen(store, events), now, live=False, analyses=made)
        _move_cursors(store, pieces, now)


def _move_cursors(store: Store, pieces: list[Piece], now: float) -> None:
    tables.put_cursors(store, {piece.transcript: piece.page.cursor for piece in pieces}, now)
    if skipped := sum(piece.page.skipped for piece in pieces):
        store.history.put("skipped-lines", (store.history.get("skipped-lines", int) or 0) + skipped)


def unseen(store: Store, events: list[AnyEvent]) -> list[AnyEvent]:
    """Without those that an original, a fork or a racing Stop has already brought."""
    keys = [_key(event) for event in events]
    new = tables.mark_seen(store, keys)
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
