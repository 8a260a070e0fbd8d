"""`hotstove forget` with an observation's id."""

from hotstove.core.storage.store import Store
from hotstove.features.memory import archiving, observations


def on_forget(store: Store, id: str, dry_run: bool) -> dict[str, object] | None:
    if not (found := observations.named(store, id)):
        return None
    if not dry_run:
        archiving.forget(store, found.id)
    return observations.find(store, found.id).public()
