"""The core's own tools. A tool's docstring is what the model reads.

Guards, prompt patches and harvest approval have no tool on purpose: only a person may decide those.
"""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from hotstove.common.names import stored_profile
from hotstove.common.tool_arguments import OR_ONE, Limit, OnlyProfile, Texts
from hotstove.core import editing
from hotstove.core import search as searching
from hotstove.core.lesson import EVIDENCE_KINDS, On, parse_evidence
from hotstove.core.storage.store import Store
from hotstove.core.trigger import build_trigger, never_fires
from hotstove.features.mcp.worktrees import worktrees
from hotstove.reports.status import status
from hotstove_installers import grants

_EVIDENCE = f"Why it is believed, each as KIND:REF. KIND is one of {', '.join(EVIDENCE_KINDS)}."
Kind: TypeAlias = Literal[tuple(searching.kinds())]  # type: ignore[valid-type]


def search(
    store: Store,
    now: float,
    query: str,
    limit: Limit = 10,
    kind: Kind | None = None,
    profile: OnlyProfile = None,
) -> object:
    """Search this project's lessons, observations from past sessions, and research notes, best first.
    The query is plain words. `hotstove knowledge show ID` prints a note in full."""
    kinds, profile = (kind,) if kind else (), stored_profile(store, profile)
    asked = searching.Query(text=query, now=now, limit=limit, kinds=kinds, profile=profile)
    return {"results": searching.search(store, asked)[0]}


def learning_status(store: Store, now: float, profile: OnlyProfile = None) -> object:
    """Summarise what has been learned here: lessons, top mistakes, repeats per week, findings awaiting
    review, observations, outcomes, gaps and hook health."""
    return status(store, now, profile).fields()


def sandbox_list(store: Store, now: float) -> object:
    """List this project's git worktrees, which share its lessons, and the client configurations that let
    a sandboxed agent write hotstove's store."""
    return {"worktrees": worktrees(store.project), "grants": grants.in_force(store.project.root)}


def lesson_add(
    store: Store,
    now: float,
    lesson: Annotated[str, Field(description="One line of advice, at most 300 characters.")],
    on: Annotated[list[On], Field(min_length=1, description="When to show it."), OR_ONE],
    evidence: Annotated[list[str], Field(min_length=1, description=_EVIDENCE), OR_ONE],
    match_terms: Annotated[Texts, Field(description="Only if the prompt or call has one.")] = (),
    match_commands: Annotated[Texts, Field(description="Only if a command begins so.")] = (),
    match_paths: Annotated[Texts, Field(description="Only if a touched file fits a glob.")] = (),
    match_tools: Annotated[Texts, Field(description="Only for these tools.")] = (),
    match_errors: Annotated[bool, Field(description="Only if the call failed.")] = False,
    budget: Annotated[int, Field(ge=1, description="Times per conversation.")] = 1,
    failure: Annotated[str, Field(description="One failure that it would have prevented.")] = "",
    tags: Texts = (),
) -> object:
    """Store a lesson for later sessions. Every kind of match that is given must hold; commands, paths,
    tools and errors can hold only on post-tool. Adding a lesson again merges its evidence."""
    trigger = build_trigger(
        {
            "on": on,
            "budget": budget,
            "match_terms": match_terms,
            "match_commands": match_commands,
            "match_paths": match_paths,
            "match_tools": match_tools,
            "match_errors": match_errors,
        },
        store.project.root,
    )
    parsed = [parse_evidence(item) for item in evidence]
    new = editing.new_lesson(lesson, trigger, evidence=parsed, failure=failure, tags=list(tags))
    stored, outcome = editing.add(store, new, now)
    kept_trigger = outcome != "added" and stored.trigger != trigger
    warning = "Its trigger stays as it was." if kept_trigger else never_fires(trigger)
    return {"outcome": outcome, "lesson": stored} | ({"warning": warning} if warning else {})


READING = (search, learning_status, sandbox_list)
WRITING = (lesson_add,)
