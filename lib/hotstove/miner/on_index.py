"""What the miner's recall needs from history.db."""

from hotstove.core.storage.store import Store
from hotstove.miner.mining import budget
from hotstove.miner.recall import RATION_LEVEL


def on_index(store: Store) -> dict[str, int]:
    return {RATION_LEVEL: budget.thrift(store)}
