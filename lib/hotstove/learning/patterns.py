"""The patterns that stored findings make."""

from hotstove.core import tables
from hotstove.core.finding import Finding, Pattern, summarise
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store


def patterns_of(store: Store, detector: str, dismissed: bool = False) -> list[Pattern]:
    """All but those that a person dismissed; or only those."""
    groups: dict[str, list[Finding]] = {}
    for finding in tables.findings_of(store, detector):
        groups.setdefault(finding.key, []).append(finding)
    states = tables.pattern_states(store)
    gone = decisions.dismissed(store)
    found = [summarise(group) for group in groups.values()]
    for pattern in found:
        pattern.state = states.get(pattern.id, "new")
    return [pattern for pattern in found if (pattern.id in gone) == dismissed]
