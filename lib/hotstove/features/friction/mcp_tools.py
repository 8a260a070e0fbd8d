"""Its MCP tools."""

from hotstove.core.storage.store import Store
from hotstove.features.friction import report


def get_learnings(store: Store, now: float) -> object:
    """Read the friction report: conflicts, waits, recovery cycles and permission prompts among agents.
    Each section is {category, entries}."""
    return {"sections": report.sections(store, now)}


READING = (get_learnings,)
