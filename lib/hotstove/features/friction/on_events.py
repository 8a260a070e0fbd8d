"""Friction as transcripts show it, with no help from the agents."""

import os

from hotstove.base.paths import relative_to
from hotstove.base.project import find_project
from hotstove.base.redact import scrub
from hotstove.common.gates import gate_run
from hotstove.core.events import Call, EventBatch, Reply
from hotstove.core.storage.store import Store
from hotstove.features.friction import agents, conflicts, cycles, permissions, stuck, tables
from hotstove.features.friction.agents import Agent
from hotstove.shell.commands import is_absolute, joined
from hotstove.shell.steps import steps


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    agent = _present(store, batch)
    edits = []
    for call in batch.calls:
        if call.kind == "edit" and call.status == "ok":
            edits += [
                (path, call.time) for each in call.paths if (path := _in_worktree(store, agent, call, each))
            ]
        elif run := gate_run(call):
            cycles.ran(store, agent, run, call.time, now)
        if _commits(call):
            stuck.delivered(store, agent, call.time, now)
    if edits:
        conflicts.edited(store, agent, edits, now)
    permissions.decided(store, agent, batch.calls, now)


def _present(store: Store, batch: EventBatch) -> Agent:
    times = [event.time for event in batch.events]
    first, last = batch.events[0], batch.events[-1]
    earlier = tables.get_state(store, agents.Session, batch.session)
    agents.see_session(store, batch.session, min(times), max(times), batch.live)
    agent = agents.observed(store, batch.session, batch.agent, last.branch, min(times))
    if earlier and 0 < earlier.ended < min(times):
        agent.first = min(times)  # It was resumed, and was not live in between.
    agent.last, agent.root = max(agent.last, *times), agent.root or first.cwd
    agent.finished = bool(batch.agent and isinstance(last, Reply) and last.text)
    tables.put_state(store, agent)
    return agent


def _in_worktree(store: Store, agent: Agent, call: Call, path: str) -> str:
    """The path from the top of whichever worktree holds it; nothing for a file outside the project."""
    path = joined(call.cwd, path)
    if os.path.isdir(folder := os.path.dirname(path)):
        project = find_project(folder)
        if project.key == store.project.key:
            return relative_to(os.path.join(os.path.realpath(folder), os.path.basename(path)), project.root)
    root = find_project(call.cwd).root if store.project.git_dir and os.path.isdir(call.cwd) else agent.root
    relative = relative_to(scrub(path), scrub(root))
    return "" if is_absolute(relative) else relative


def _commits(call: Call) -> bool:
    """A commit is an artifact that needs no declaring."""
    succeeded = call.status == "ok" and "commit" in call.command
    return succeeded and any(step.head == ("git", "commit") for step in steps(call.command))
