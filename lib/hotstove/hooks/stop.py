"""Learning from what is new in a session's transcript. It never blocks, and never adds context."""

import time

from hotstove.base.faults import Isolated
from hotstove.base.limits import KB
from hotstove.clients.history import history_of
from hotstove.core import extensions
from hotstove.core.hook_event import SESSION_END, STOP, HookEvent, HookReply
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.store import Store
from hotstove.hooks import cleanup
from hotstove.learning import ingest

_READING_SECONDS = 0.3  # Of the 0.5 that the whole process has.
_BATCH_BYTES = 512 * KB


def handle(files: StoreFiles, event: HookEvent, now: float) -> HookReply | None:
    store = Store.of(files)
    if event.name not in (STOP, SESSION_END) or not store.config.learn.enabled:
        return None
    messages = _catch_up(store, event, now)
    for owner, module in extensions.callbacks("on_stop", extensions.switched_on("on_stop", store)).items():
        with Isolated(owner):
            messages.append(module.on_stop(store, event, now))
    with Isolated("cleanup"):
        cleanup.run(store, now)
    return HookReply(message="\n".join(filter(None, messages))) if store.config.learn.max_inject else None


def _catch_up(store: Store, event: HookEvent, now: float) -> list[str]:
    """One batch is always read, however busy the machine. What is not reached waits for the next Stop."""
    deadline = time.monotonic() + _READING_SECONDS - time.process_time()
    history = history_of(event.client)
    if not history.stat(event.transcript):
        return []
    addresses = (event.transcript, *history.subagents(event.transcript))
    unread = (piece for each in addresses for piece in ingest.unread(store, each, history, _BATCH_BYTES))
    messages: list[str] = []
    for pieces in ingest.gathered(unread, _BATCH_BYTES):
        messages += ingest.commit(store, pieces, now, live=True)
        if time.monotonic() > deadline:
            break
    return messages[:1]
