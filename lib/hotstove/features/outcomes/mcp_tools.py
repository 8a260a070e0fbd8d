"""Its MCP tools."""

from typing import Annotated

from pydantic import Field

from hotstove.common.names import stored_profile
from hotstove.common.tool_arguments import OnlyProfile
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import rates, runs


def outcomes_summary(store: Store, now: float, profile: OnlyProfile = None) -> object:
    """Give each subagent role's success rate and 30-day trend."""
    return {"roles": rates.by_role(store, now, stored_profile(store, profile))}


def outcomes_record(
    store: Store,
    now: float,
    role: Annotated[str, Field(description="The agent's type, such as code-reviewer.")],
    success: Annotated[bool | None, Field(description="null if unknown.")],
    escalated: Annotated[bool, Field(description="It handed the task back for a decision.")] = False,
    duration: Annotated[float | None, Field(description="In seconds.")] = None,
    session: str = "",
) -> object:
    """Record how an agent's run ended. The hooks already record subagents' runs, so use it for others."""
    outcome = runs.record(store, role, success, now, escalated=escalated, duration=duration, session=session)
    return {"outcome": outcome}


READING = (outcomes_summary,)
WRITING = (outcomes_record,)
