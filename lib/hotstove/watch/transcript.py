"""Failures that only the transcript shows: an edit that did not apply, or an error that a pipe hid."""

from hotstove.edits.trail import inside
from hotstove.model.events import Call
from hotstove.model.stretch import Stretch
from hotstove.shell.failure import diagnose
from hotstove.store import Store
from hotstove.watch import markers, signals


def record_failures(store: Store, stretch: Stretch) -> None:
    if not markers.covers(store, stretch.session):
        return
    root = store.project.root
    raised = [
        signals.failure(call.id, call.tool, call.command, inside(call.paths[0], root) if call.paths else "")
        for call in stretch.calls
        if _failed(call)
    ]
    if raised:
        watched = signals.Watched(store, stretch.session)
        with watched.lock:
            signals.extend(watched.signals, watched.signals.rows(), raised)


def _failed(call: Call) -> bool:
    if call.status == "ok" and call.command:
        return diagnose(call.command, call.output, False, None) is not None
    return call.status in ("failed", "timeout", "invalid")
