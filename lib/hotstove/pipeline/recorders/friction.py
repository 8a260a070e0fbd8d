"""Conflicts, waits, recovery cycles and permission prompts, while friction mode is on."""

from hotstove.model.stretch import Stretch
from hotstove.store import Store


def record(store: Store, stretch: Stretch, now: float) -> None:
    if store.config.friction.enabled:
        from hotstove.friction.observe import observe

        observe(store, stretch, now)
