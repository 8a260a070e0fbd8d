"""Agents that edit, or mean to edit, the same files."""

import re
from typing import Any

from hotstove.base.fnv import fnv1a
from hotstove.base.globs import glob_matches
from hotstove.base.redact import scrub
from hotstove.base.text import clip
from hotstove.core.storage.store import Store
from hotstove.features.friction import agents, tables
from hotstove.features.friction.agents import Agent
from hotstove.features.friction.entries import ReportEntry, code
from hotstove.features.friction.tables import StateRecord, add_entry

_APART_SECONDS = 2 * 3600  # Edits further apart than this do not meet, even in sessions left open.
_REPEAT_SECONDS = 12 * 3600


class Intent(StateRecord, kw_only=True):
    """Kept past its end, since an edit is read from the transcript some time after it is made."""

    agent: str
    files: list[str]
    start: float
    end: float


class Noted(StateRecord, kw_only=True):
    time: float


def edited(store: Store, agent: Agent, edits: list[tuple[str, float]], now: float) -> None:
    """Each edit is a path from the top of its worktree, and a time."""
    intents = tables.states(store, Intent)
    known: dict[str, Agent | None] = {}
    for raw, time in edits:
        path = scrub(raw)
        for key, when in tables.edits_by_others(
            store, agent.key, path, time - _APART_SECONDS, time + _APART_SECONDS
        ):
            other = known[key] = known.get(key) or tables.get_state(store, Agent, key)
            if other and not agents.same(agent, other) and _both_live(store, (time, agent), (when, other)):
                _pair(store, "in-flight-conflict", agent, other, path, max(time, when), now)
        for intent in intents:
            if intent.start <= time < intent.end and any(_covers(file, path) for file in intent.files):
                owner = tables.get_state(store, Agent, intent.agent)
                if owner and not _acts_for(agent, owner):
                    _violation(store, agent, owner, path, time, now)
    tables.add_edits(store, agent.key, edits)


def intended(store: Store, agent: Agent, files: list[str], seconds: int, now: float) -> None:
    """It takes the place of the agent's last intent."""
    for intent in tables.states(store, Intent):
        if intent.end < now - _REPEAT_SECONDS:
            tables.drop_state(store, intent)
        elif intent.end > now and intent.agent == agent.key:
            intent.end = now
            tables.put_state(store, intent)
        elif intent.end > now and (other := tables.get_state(store, Agent, intent.agent)):
            shared = _overlap(files, intent.files)
            if shared and not agents.same(agent, other):
                _pair(store, _forward(agent, other), agent, other, shared, now, now)
    tables.put_state(
        store, Intent(key=f"{agent.key} {now}", agent=agent.key, files=files, start=now, end=now + seconds)
    )


def reported(store: Store, agent: Agent, text: str, now: float) -> None:
    """A conflict that git-paw's detector has put into words."""
    named = re.findall(r"\b(?:agent|between|both|and|with|by) (?!both\b|you\b|agent\b)([\w/-]*\w)", text)
    name = next((each for each in named if agents.slug(each) != agents.slug(agent.name)), "")
    other = agents.declared(store, name, now) if name else None
    file = next(iter(re.findall(r"[\w./-]*\w\.[A-Za-z]\w*", text)), "")
    if other and "ownership" in text and file:
        _violation(store, agent, other, file, now, now)
    elif other:
        shape = _forward(agent, other) if "forward" in text else "in-flight-conflict"
        _pair(store, shape, agent, other, file, now, now)
    else:
        body = {"shape": "reported-conflict", "agents": [agent.name]}
        _once(store, agent, f"reported-conflict: {agent.name}: {clip(text, 200)}", body, "", now, now)


def _both_live(store: Store, *edits: tuple[float, Agent]) -> bool:
    (early, first), (late, second) = sorted(edits, key=lambda edit: edit[0])
    if first.session == second.session and not (first.declared or second.declared):
        # Editing a file before handing it to a subagent, or after it comes back, is no conflict.
        return bool(second.subagent and second.first <= early) or bool(first.subagent and late <= first.last)
    return first.first <= early and late <= agents.live_until(store, first)


def _acts_for(editor: Agent, owner: Agent) -> bool:
    """A subagent's shell cannot tell itself from its parent's, so a session's intent is theirs in common."""
    return agents.same(editor, owner) or (not owner.declared and editor.session == owner.session)


def _covers(pattern: str, path: str) -> bool:
    return glob_matches(pattern if pattern.startswith("*") else f"/{pattern}", path)


def _overlap(ours: list[str], theirs: list[str]) -> str:
    narrower = (
        one if _covers(other, one) else other
        for one in ours
        for other in theirs
        if _covers(other, one) or _covers(one, other)
    )
    return next(narrower, "")


def _forward(one: Agent, other: Agent) -> str:
    return f"forward-conflict-{'intra' if one.spec and one.spec == other.spec else 'cross'}-spec"


def _pair(store: Store, shape: str, one: Agent, other: Agent, file: str, time: float, now: float) -> None:
    names = sorted(agents.told_apart(one, other))
    body = {"shape": shape, "agents": names, **({"file": file} if file else {}), **_specs(one, other)}
    _once(store, one, f"{shape}: {names[0]} and {names[1]}", body, file and f" ({code(file)})", time, now)


def _violation(store: Store, editor: Agent, owner: Agent, file: str, time: float, now: float) -> None:
    violator, claimant = agents.told_apart(editor, owner)
    body = {"shape": "ownership-violation", "violator": violator, "owner": claimant, "file": file}
    title = f"ownership-violation: {violator} edited {code(file)} owned by {claimant}"
    _once(store, editor, title, body | _specs(editor, owner), "", time, now)


def _specs(*parties: Agent) -> dict[str, Any]:
    known = sorted({agent.spec for agent in parties if agent.spec})
    return {"specs": known} if known else {}


def _once(
    store: Store, agent: Agent, title: str, body: dict[str, Any], detail: str, time: float, now: float
) -> None:
    key = fnv1a(agents.slug(title) + (body["file"] if "owner" in body else ""))
    if (earlier := tables.get_state(store, Noted, key)) and abs(time - earlier.time) < _REPEAT_SECONDS:
        return
    tables.put_state(store, Noted(key=key, time=time))
    entry = ReportEntry(
        category="conflict_event", title=title, body=body, detail=detail, time=time, session=agent.session
    )
    add_entry(store, entry, now)
