"""Mined lessons as rows for `learn` to list."""

from hotstove.model.finding import Pattern
from hotstove.store import Store, findings


def patterns(store: Store) -> list[Pattern]:
    """One for each mined lesson, with that lesson's id, and `kept` if it is deliverable."""
    return findings.patterns(store, "cli")
