"""The tools that write. The server refuses each without confirm=true.

Guards, prompt patches and harvest approval are missing on purpose: those are a person's to decide.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from hotstove.memory import profiles, research
from hotstove.model.lesson import EVIDENCE_KINDS, On, parse_evidence
from hotstove.model.trigger import build_trigger, never_fires
from hotstove.outcomes import runs
from hotstove.store import Store, lessons

_EVIDENCE = f"Why it is believed, each as KIND:REF. KIND is one of {', '.join(EVIDENCE_KINDS)}."
_OR_ONE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
Texts = Annotated[Sequence[str], _OR_ONE]


def lesson_add(
    store: Store,
    now: float,
    lesson: Annotated[str, Field(description="One line of advice, at most 300 characters.")],
    on: Annotated[list[On], Field(min_length=1, description="When to say it."), _OR_ONE],
    evidence: Annotated[list[str], Field(min_length=1, description=_EVIDENCE), _OR_ONE],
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
    new = lessons.new_lesson(lesson, trigger, evidence=parsed, failure=failure, tags=list(tags))
    stored, outcome = lessons.add(store, new, now)
    kept_trigger = outcome != "added" and stored.trigger != trigger
    warning = "Its trigger stays as it was." if kept_trigger else never_fires(trigger)
    return {"outcome": outcome, "lesson": stored} | ({"warning": warning} if warning else {})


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


def scope_create(
    store: Store, now: float, name: str, purpose: str | None = None, roles: Texts | None = None
) -> object:
    """Create a draft profile, or fill one in. The user promotes it with `hotstove profile promote`."""
    return {"profile": profiles.create(store, name, now, purpose, roles)}


def scope_archive(store: Store, now: float, name: str) -> object:
    """Archive a profile. It stops being active and cannot be used; what was recorded under it stays."""
    return {"profile": profiles.archive(store, name)}


TOOLS = (lesson_add, knowledge_add, outcomes_record, scope_create, scope_archive)
DESTRUCTIVE = (scope_archive,)
