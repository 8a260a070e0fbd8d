"""Its MCP tools."""

from hotstove.common.tool_arguments import Limit
from hotstove.core.storage.store import Store
from hotstove.features.probe.probe import probe


def lessons_probe(store: Store, now: float, question: str, limit: Limit = 10) -> object:
    """Find the stored lessons that answer a question about this project, best first. A lesson must
    share two words with it, so use search for one word. A miss is noted as a gap for the user to fill."""
    return {"lessons": probe(store, question, now, limit)}


READING = (lessons_probe,)
