"""What the core must know of the miner's tables."""

from hotstove.core.storage.store import Store
from hotstove.miner.mining import ledger

FOLLOW_LESSONS = ("slips", "causes", "origins", "deliveries", "shell_sessions")


def prune(store: Store, now: float) -> None:
    ledger.prune(store)
