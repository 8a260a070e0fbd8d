"""Holding a project's mined lines to an average of under four a session, however many lessons it has."""

import math

from hotstove.core.recall.context import MATCH
from hotstove.core.storage.store import Store
from hotstove.miner.recall import RATION_LEVEL, RATIONS

_SESSIONS = 100  # That the average is taken over.
_LEAST_SESSIONS = 10
_LINES = 3.6
_LINES_PER_STEP = 3  # Each further so many, over the allowance of those sessions, tighten the ration.
_RECENT_SESSIONS = f"SELECT session FROM shell_sessions ORDER BY began DESC LIMIT {_SESSIONS}"


def review(store: Store) -> None:
    ((sessions, lines),) = store.history.rows(
        f"""SELECT count(*), total((
            SELECT count(*) FROM deliveries WHERE session = recent.session AND occasion != ?
        )) FROM ({_RECENT_SESSIONS}) AS recent""",
        MATCH,
    )
    excess = lines - _LINES * sessions
    steps = math.ceil(excess / _LINES_PER_STEP) if sessions >= _LEAST_SESSIONS else 0
    level = min(max(steps, 0), len(RATIONS) - 1)
    if level != thrift(store):
        store.history.put(RATION_LEVEL, level)
        store.history.after_commit(store.mark_changed)


def thrift(store: Store) -> int:
    """Which of `RATIONS` is in force."""
    return store.history.get(RATION_LEVEL, int) or 0
