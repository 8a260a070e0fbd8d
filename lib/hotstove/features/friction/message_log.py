"""The broker's log: every message in order, with whom it is for."""

import json
from typing import Any

from msgspec import Struct

from hotstove.core.storage.store import Store
from hotstove.features.friction import tables
from hotstove.features.friction.agents import slug
from hotstove.features.friction.entries import SUPERVISOR, ReportEntry
from hotstove.features.friction.settings import FrictionSettings

EVERYONE = "*"
_PAGE = 1000


class Logged(Struct):
    seq: int
    timestamp_unix_secs: int
    message: dict[str, Any]


def append(store: Store, message: object, sender: str, recipient: str, now: float) -> None:
    tables.add_message(store, message, slug(sender), slug(recipient), now)


def append_learning(store: Store, entry: ReportEntry, now: float) -> None:
    if store.config[FrictionSettings].broker_publish != "off":
        message = entry.message
        append(store, message, entry.agent, message["payload"].get("branch_id", SUPERVISOR), now)


def read(store: Store, since: int, recipient: str | None = None) -> list[Logged]:
    """One page."""
    rows = tables.messages(store, max(0, min(since, 2**63 - 1)), recipient and slug(recipient), _PAGE)
    return [Logged(seq, time, json.loads(message)) for seq, time, message in rows]
