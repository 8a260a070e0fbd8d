"""Learning from what is new in a session's transcript. It never blocks, and never adds context."""

import os
import time
from importlib import import_module

from hotstove.base.discovery import module_names
from hotstove.base.faults import Isolated
from hotstove.base.limits import KB
from hotstove.clients import reader
from hotstove.model.moment import SESSION_END, STOP, Answer, Moment
from hotstove.pipeline import ingest
from hotstove.store import Store

_CLOSERS = "hotstove.hooks.closers"
_READING_SECONDS = 0.3  # Of the 0.5 that the whole process has.
_BATCH_BYTES = 512 * KB


def handle(store: Store, moment: Moment, now: float) -> Answer | None:
    if moment.event not in (STOP, SESSION_END) or not store.config.learn.enabled:
        return None
    messages = _catch_up(store, moment, now) if os.path.isfile(moment.transcript) else []
    for name in module_names(_CLOSERS):
        with Isolated(name):
            messages.append(import_module(f"{_CLOSERS}.{name}").closing(store, moment, now))
    return Answer(message="\n".join(filter(None, messages))) if store.config.learn.max_inject else None


def _catch_up(store: Store, moment: Moment, now: float) -> list[str]:
    """One batch is always read, however busy the machine. What is not reached waits for the next Stop."""
    deadline = time.monotonic() + _READING_SECONDS - time.process_time()
    client = reader.records(moment.client)
    paths = (moment.transcript, *client.subagent_transcripts(moment.transcript))
    unread = (piece for path in paths for piece in ingest.unread(store, path, client, _BATCH_BYTES))
    messages: list[str] = []
    for pieces in ingest.gathered(unread, _BATCH_BYTES):
        messages += ingest.commit(store, pieces, now, live=True)
        if time.monotonic() > deadline:
            break
    return messages[:1]
