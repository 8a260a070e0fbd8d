"""Its MCP tools."""

from typing import Annotated, Literal

from pydantic import Field

from hotstove.core.storage.store import Store
from hotstove.features.knowledge import research


def knowledge_add(
    store: Store,
    now: float,
    slug: Annotated[str, Field(description="A short name, such as jwt-rotation.")],
    content: Annotated[str, Field(description=f"Markdown of this shape:\n{research.TEMPLATE}")],
    source: Literal["research"] = "research",
) -> object:
    """Store a research note: findings from outside the repository, with their sources. It never replaces
    another note."""
    return {"note": research.add(store, slug, content, now, source)}


WRITING = (knowledge_add,)
