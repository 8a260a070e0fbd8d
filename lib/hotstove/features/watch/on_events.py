"""Failures that only the transcript shows: an edit that did not apply, or an error that a pipe hid."""

from hotstove.core.events import Call, EventBatch
from hotstove.core.storage.store import Store
from hotstove.features.reverts.edit_history import inside
from hotstove.features.watch import markers, signals
from hotstove.miner.failures import hides_failure


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    if not batch.live or not markers.covers(store, batch.session):
        return
    root = store.project.root
    raised = [
        signals.failure(call.id, call.tool, call.command, inside(call.paths[0], root) if call.paths else "")
        for call in batch.calls
        if _failed(call)
    ]
    if raised:
        watched = signals.Watched(store, batch.session)
        with watched.lock:
            signals.extend(watched.signals, watched.signals.rows(), raised)


def _failed(call: Call) -> bool:
    if call.status == "ok" and call.command:
        return hides_failure(call.command, call.output)
    return call.status in ("failed", "timeout", "invalid")
