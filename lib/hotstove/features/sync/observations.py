"""Observations pass straight between the history and the server. Each has one author, so none is merged."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from hotstove.common.privacy import PrivacyCheck
from hotstove.core.storage.store import Store
from hotstove.features.memory import observations
from hotstove.features.memory.observation import Observation
from hotstove.features.sync.records import LABELS, SyncRecord, fits, portable

_BATCH = 1000
_AT_ONCE = 200  # In one transaction, which a hook may be waiting for.


def outgoing(
    store: Store, check: PrivacyCheck, machine: str, revision: int
) -> Iterator[tuple[list[SyncRecord], int, int]]:
    """Batches of those changed since `revision`, each with how many were withheld and its last revision."""
    while True:
        changed, revision = observations.changed_since(store, revision, _BATCH)
        if not changed:
            return
        passed = filter(None, (_checked(check, portable(each)) for each in changed))
        records = [SyncRecord("observation", each.id, machine, each) for each in passed if fits(each)]
        yield records, len(changed) - len(records), revision


def take(store: Store, records: list[SyncRecord]) -> int:
    """How many were news."""
    return sum(
        observations.adopt(store, [it.body for it in group if isinstance(it.body, Observation)], machine)
        for start in range(0, len(records), _AT_ONCE)
        for machine, group in groupby(records[start : start + _AT_ONCE], key=lambda record: record.machine)
    )


def _checked(check: PrivacyCheck, seen: Observation) -> Observation | None:
    """None if what it says may not go. Any other detail that may not is dropped."""
    if check.reasons(*{seen.summary, seen.conclusion}):
        return None
    labels = {name: getattr(seen, name) for name in LABELS}
    details = {*labels.values(), *seen.files, *seen.changed, *seen.tool_counts}
    if not check.reasons("\n".join(details)):
        return seen
    blocked = set(filter(check.reasons, details))
    return replace(
        seen,
        files=[path for path in seen.files if path not in blocked],
        changed=[path for path in seen.changed if path not in blocked],
        tool_counts={tool: count for tool, count in seen.tool_counts.items() if tool not in blocked},
        **{name: "" for name, label in labels.items() if label in blocked},
    )
