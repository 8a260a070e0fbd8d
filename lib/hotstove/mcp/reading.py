"""The tools that read."""

from typing import Annotated

from pydantic import Field

from hotstove.curation.probe import probe
from hotstove.friction import report
from hotstove.mcp.worktrees import worktrees
from hotstove.memory import profiles
from hotstove.memory import search as searching
from hotstove.outcomes import rates
from hotstove.reports.status import named_profile, status
from hotstove.store import Store
from hotstove_installers import grants

Limit = Annotated[int, Field(ge=1, le=50)]
OnlyProfile = Annotated[str | None, Field(description="Only what was recorded under this profile.")]


def lessons_probe(store: Store, now: float, question: str, limit: Limit = 10) -> object:
    """Find the stored lessons that answer a question about this project, best first. A lesson must
    share two words with it, so use search for one word. A miss is noted as a gap for the user to fill."""
    return {"lessons": probe(store, question, now, limit)}


def search(
    store: Store,
    now: float,
    query: str,
    limit: Limit = 10,
    kind: searching.Kind | None = None,
    profile: OnlyProfile = None,
) -> object:
    """Search this project's lessons, observations from past sessions, and research notes, best first.
    The query is plain words. `hotstove knowledge show ID` prints a note in full."""
    kinds = [kind] if kind else searching.KINDS
    return {"results": searching.search(store, query, now, limit, kinds, named_profile(store, profile))}


def get_learnings(store: Store, now: float) -> object:
    """Read the friction report: conflicts, waits, recovery cycles and permission prompts among agents.
    Each section is {category, entries}."""
    return {"sections": report.sections(store, now)}


def learning_status(store: Store, now: float, profile: OnlyProfile = None) -> object:
    """Summarise what has been learned here: lessons, top mistakes, repeats per week, findings awaiting
    review, observations, outcomes, gaps and hook health."""
    return status(store, now, profile)


def outcomes_summary(store: Store, now: float, profile: OnlyProfile = None) -> object:
    """Give each subagent role's success rate and 30-day trend."""
    return {"roles": rates.by_role(store, now, named_profile(store, profile))}


def scope_show(store: Store, now: float, name: str = "") -> object:
    """Show a profile, a named way of working in this project: its purpose, roles and state. Without a
    name, the active one, or null if none is active."""
    name = name or store.profile
    return {"profile": profiles.find(store, name) if name else None}


def scope_list(store: Store, now: float) -> object:
    """List this project's profiles, in every state."""
    return {"profiles": profiles.listed(store)}


def scope_drafts(store: Store, now: float) -> object:
    """List the profiles that are still drafts."""
    return {"profiles": profiles.drafts(store)}


def scope_health(store: Store, now: float, name: str = "") -> object:
    """Give a profile's observations, research notes and success rates. Without a name, the active one's."""
    return profiles.health(store, profiles.or_active(store, name), now)


def sandbox_list(store: Store, now: float) -> object:
    """List this project's git worktrees, which share its lessons, and the client configurations that let
    a sandboxed agent write hotstove's store."""
    return {"worktrees": worktrees(store.project), "grants": grants.in_force(store.project.root)}


TOOLS = (
    lessons_probe,
    search,
    get_learnings,
    learning_status,
    outcomes_summary,
    scope_show,
    scope_list,
    scope_drafts,
    scope_health,
    sandbox_list,
)
