"""Types of argument that several MCP tools take. Only the MCP server imports this."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

Limit = Annotated[int, Field(ge=1, le=50)]
OnlyProfile = Annotated[str | None, Field(description="Only what was recorded under this profile.")]
OR_ONE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
Texts = Annotated[Sequence[str], OR_ONE]
