"""The broker's log: every message in order, with whom it is for."""

import json
from typing import Any

from msgspec import Struct

from hotstove.friction.agents import slug
from hotstove.friction.entries import SUPERVISOR, Entry
from hotstove.store import Store
from hotstove.store.caps import keep_last

EVERYONE = "*"
_ROWS = 10_000
_PAGE = 1000


class Logged(Struct):
    seq: int
    timestamp_unix_secs: int
    message: dict[str, Any]


def append(store: Store, message: object, sender: str, recipient: str, now: float) -> None:
    insert = "INSERT INTO friction_log VALUES (NULL, ?, ?, ?, ?)"
    store.history.write(insert, int(now), slug(sender), slug(recipient), message)
    keep_last(store, "friction_log", _ROWS)


def append_learning(store: Store, entry: Entry, now: float) -> None:
    if store.config.friction.broker_publish != "off":
        message = entry.message
        append(store, message, entry.agent, message["payload"].get("branch_id", SUPERVISOR), now)


def read(store: Store, since: int, recipient: str | None = None) -> list[Logged]:
    """One page."""
    query = """SELECT seq, time, message FROM friction_log
        WHERE seq > ?1 AND (?2 IS NULL OR recipient = ?2 OR (recipient = '*' AND sender != ?2))
        ORDER BY seq LIMIT ?3"""
    rows = store.history.rows(query, max(0, min(since, 2**63 - 1)), recipient and slug(recipient), _PAGE)
    return [Logged(seq, time, json.loads(message)) for seq, time, message in rows]
