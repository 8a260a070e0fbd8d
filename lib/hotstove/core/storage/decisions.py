"""decisions.jsonl: what a person decided. Appended under the lock, and never pruned."""

from typing import Any

import msgspec

from hotstove.base.redact import scrub_all
from hotstove.core.storage.files import DECISIONS
from hotstove.core.storage.store import Store


class Decision(msgspec.Struct, omit_defaults=True):
    action: str  # forget, restore, dismiss, undismiss, or a step of a harvest.
    id: str
    time: float
    detail: dict[str, Any] = {}


def read(store: Store) -> list[Decision]:
    """In the order made, without any line that a killed writer left torn."""
    decisions = []
    for line in (store.folder.read(DECISIONS) or b"").splitlines():
        try:
            decisions.append(msgspec.json.decode(line, type=Decision))
        except ValueError:
            continue
    return sorted(decisions, key=lambda decision: decision.time)


def record(store: Store, *decisions: Decision) -> None:
    lines = [msgspec.json.encode(scrub_all(msgspec.to_builtins(decision))) + b"\n" for decision in decisions]
    with store.lock():
        store.folder.append(DECISIONS, b"".join(lines), durable=True)


def dismissed(store: Store) -> set[str]:
    return set(dismissals(store))


def dismissals(store: Store) -> dict[str, Decision]:
    """Those that were not undone, by the finding's id."""
    latest = {each.id: each for each in read(store) if each.action in ("dismiss", "undismiss")}
    return {id: decision for id, decision in latest.items() if decision.action == "dismiss"}


def record_latest(store: Store, action: str, details: dict[str, dict[str, Any]], now: float) -> None:
    """One for each id, dated no earlier than the decision that it undoes, since a clock can be set back."""
    if details:
        latest = {each.id: each.time for each in read(store)}
        record(
            store,
            *(Decision(action, id, max(now, latest.get(id, now)), each) for id, each in details.items()),
        )


def adopt(store: Store, other: Store) -> None:
    known = read(store)
    if new := [decision for decision in read(other) if decision not in known]:
        record(store, *new)
