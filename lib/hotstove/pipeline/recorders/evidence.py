"""The files that a session read, where its answers need evidence."""

from hotstove.memory.evidence import record_sources
from hotstove.model.stretch import Stretch
from hotstove.store import Store


def record(store: Store, stretch: Stretch, now: float) -> None:
    record_sources(store, stretch)
