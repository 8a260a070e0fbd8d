"""At Stop: queue a person's corrections, and give the watch the failures that no hook is told of."""

from hotstove.model.stretch import Stretch
from hotstove.store import WATCH, Store, findings


def record(store: Store, stretch: Stretch, now: float) -> None:
    if not stretch.live:
        return
    if store.config.learn.auto_capture:
        corrections = [each for each in stretch.findings if each.detector == "correction"]
        findings.mark(store, [findings.pattern_id(each) for each in corrections], "queued")
    if (store.folder / WATCH).names():
        from hotstove.watch.transcript import record_failures

        record_failures(store, stretch)
