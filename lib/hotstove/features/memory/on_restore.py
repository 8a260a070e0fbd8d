"""`hotstove restore` with an observation's id."""

from hotstove.core.storage.store import Store
from hotstove.features.memory import archiving, observations


def on_restore(store: Store, id: str) -> dict[str, object] | None:
    found = observations.named(store, id)
    return archiving.restore(store, found.id).public() if found else None
