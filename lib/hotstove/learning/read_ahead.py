"""Reading and analysing transcripts in a second process, while the first stores what they teach.

The two halves of a scan cost about the same, so on a large history this nearly halves the wait.
"""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from subprocess import PIPE, Popen

from msgspec import msgpack

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import MB
from hotstove.clients.history import history_of
from hotstove.core.events import Call, Reply
from hotstove.core.storage.store import Store
from hotstove.learning import ingest
from hotstove.learning.ingest import Piece
from hotstove.learning.processing import Analyses, by_conversation
from hotstove.miner.ahead import Analyser
from hotstove.miner.roots import Roots, roots_of

Job = tuple[str, bytes, str]  # A client, an address that need not be UTF-8, and a cursor.
Group = tuple[list[Piece], list[Analyses]]  # As `ingest.commit_in_turns` takes them.
WORTH_A_PROCESS = 32 * MB
_GROUP_BYTES = 4 * MB  # Enough that commits do not dominate, and few enough that neither process waits long.
_LENGTH_BYTES = 8


def groups(store: Store, jobs: list[Job], unread_bytes: int) -> Iterator[Group]:
    """In the order of the jobs."""
    if unread_bytes < WORTH_A_PROCESS:
        return ((pieces, []) for pieces in _read(jobs))
    return _from_a_process(jobs, roots_of(store))


def _read(jobs: list[Job]) -> Iterator[list[Piece]]:
    wanted = ((history_of(client), os.fsdecode(address), cursor) for client, address, cursor in jobs)
    pieces = (
        piece
        for history, address, cursor in wanted
        if history.stat(address)  # The client may delete an old transcript during a long scan.
        for piece in ingest.read(address, history, cursor)
    )
    return ingest.gathered(map(_thinned, pieces), _GROUP_BYTES)


def _thinned(piece: Piece) -> Piece:
    """Without the replies that only announce the call after them, which are a third of all events."""
    events = piece.page.events
    piece.page.events = [
        event
        for event, then in pairwise(events)
        if not (type(event) is Reply and type(then) is Call and not event.text and event.turn == then.turn)
    ] + events[-1:]
    return piece


def _from_a_process(jobs: list[Job], roots: Roots) -> Iterator[Group]:
    argv = [sys.executable, "-P", "-m", __name__]
    # In a session of its own, so that Ctrl-C is the parent's to report. It ends when its pipe closes.
    with Popen(argv, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True) as child:
        assert child.stdin and child.stdout and child.stderr
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # Fewer switches between the two, where the system allows it.
                fcntl.fcntl(child.stdout, fcntl.F_SETPIPE_SZ, MB)
        child.stdin.write(msgpack.encode((jobs, roots.own, roots.known)))
        child.stdin.close()
        while length := int.from_bytes(child.stdout.read(_LENGTH_BYTES)):
            if len(frame := child.stdout.read(length)) == length:
                yield msgpack.decode(frame, type=Group)
        complaint = child.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
    if child.returncode:
        cause = f"Reading the transcripts stopped early: {complaint or 'the reader was ended'}."
        raise HotstoveError(cause, "Run it again; it goes on from where it stopped.")


def _serve() -> None:
    gc.set_threshold(100_000)  # As for every command.
    jobs, own, known = msgpack.decode(sys.stdin.buffer.read(), type=tuple[list[Job], set[str], set[str]])
    analyser = Analyser(own, known)
    # Under PYTHONUNBUFFERED, `sys.stdout` drops the rest of a write during which the process was paused.
    with open(sys.stdout.fileno(), "wb") as pipe:
        for pieces in _read(jobs):
            analyses = [
                {id: analyser.of(id, batch) for id, batch in by_conversation(events).items()}
                for events in ingest.turns(pieces)
            ]
            encoded = msgpack.encode((pieces, analyses))
            pipe.write(len(encoded).to_bytes(_LENGTH_BYTES))
            pipe.write(encoded)
            pipe.flush()


if __name__ == "__main__":
    _serve()
