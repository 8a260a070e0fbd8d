"""Taking observations out of search and recall, and bringing them back."""

from hotstove.base.limits import DAY
from hotstove.core.storage.store import Store
from hotstove.features.memory import observations
from hotstove.features.memory.observation import Observation
from hotstove.features.memory.settings import MemorySettings


def stale(store: Store, now: float, limit: int = -1) -> list[str]:
    """The ids of those that are old and of low salience."""
    rules = store.config[MemorySettings]
    before = now - rules.archive_after_days * DAY
    return observations.old_and_minor(store, before, rules.archive_below_confidence, limit)


def archive(store: Store, ids: list[str]) -> None:
    observations.patch(store, {id: {"state": "archived"} for id in ids})


def forget(store: Store, id: str) -> None:
    """It stays archived even if its session goes on."""
    observations.patch(store, {id: {"state": "archived", "forgotten": True}})


def supersede(store: Store, winners: dict[str, str], reason: str) -> None:
    """`winners` maps each loser's id to the id of the one that takes its place."""
    change: dict[str, object] = {"state": "superseded", "supersededReason": reason}
    observations.patch(store, {loser: change | {"supersededBy": winner} for loser, winner in winners.items()})


def restore(store: Store, name: str) -> Observation:
    id = observations.find(store, name).id
    active = {"state": "active", "supersededBy": "", "supersededReason": "", "forgotten": False}
    observations.patch(store, {id: active | {"restored": True}})
    return observations.find(store, id)
