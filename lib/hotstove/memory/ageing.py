"""Taking observations out of search and recall, and bringing them back."""

from hotstove.base.limits import DAY
from hotstove.memory import observations
from hotstove.memory.observations import NEXT_REVISION, Observation
from hotstove.store import Store


def stale(store: Store, now: float, limit: int = -1) -> list[str]:
    """The ids of those that are old and of low salience."""
    rules = store.config.memory
    sql = (
        "SELECT id FROM observations WHERE state = 'active' AND time < ? AND salience < ?"
        " AND NOT json_extract(record, '$.restored') LIMIT ?"
    )
    before = now - rules.archive_after_days * DAY
    return [id for (id,) in store.history.rows(sql, before, rules.archive_below_confidence, limit)]


def archive(store: Store, ids: list[str]) -> None:
    _patch(store, {id: {"state": "archived"} for id in ids})


def supersede(store: Store, winners: dict[str, str], reason: str) -> None:
    """`winners` maps each loser's id to the id of the one that takes its place."""
    change: dict[str, object] = {"state": "superseded", "supersededReason": reason}
    _patch(store, {loser: change | {"supersededBy": winner} for loser, winner in winners.items()})


def restore(store: Store, name: str) -> Observation:
    id = observations.find(store, name).id
    _patch(store, {id: {"state": "active", "supersededBy": "", "supersededReason": "", "restored": True}})
    return observations.find(store, id)


def _patch(store: Store, changes: dict[str, dict[str, object]]) -> None:
    if changes:
        patched = f"record = json_patch(record, ?), revision = {NEXT_REVISION}"
        rows = [(change, id) for id, change in changes.items()]
        store.history.write_many(f"UPDATE observations SET {patched} WHERE id = ?", rows)
