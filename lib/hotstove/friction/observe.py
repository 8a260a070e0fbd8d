"""Friction as transcripts show it, with no help from the agents."""

import os

from hotstove.base.paths import relative_to
from hotstove.base.project import find_project
from hotstove.base.redact import scrub
from hotstove.friction import agents, conflicts, cycles, permissions, state, stuck
from hotstove.friction.agents import Agent
from hotstove.model.events import Call, Reply
from hotstove.model.stretch import Stretch
from hotstove.outcomes.gates import gate_run
from hotstove.shell.commands import is_absolute, joined
from hotstove.shell.steps import steps
from hotstove.store import Store


def observe(store: Store, stretch: Stretch, now: float) -> None:
    agent = _present(store, stretch)
    edits = []
    for call in stretch.calls:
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
    permissions.decided(store, agent, stretch.calls, now)


def _present(store: Store, stretch: Stretch) -> Agent:
    times = [event.time for event in stretch.events]
    first, last = stretch.events[0], stretch.events[-1]
    earlier = state.get(store, agents.Session, stretch.session)
    agents.see_session(store, stretch.session, min(times), max(times), stretch.live)
    agent = agents.observed(store, stretch.session, stretch.agent, last.branch, min(times))
    if earlier and 0 < earlier.ended < min(times):
        agent.first = min(times)  # It was resumed, and was not live in between.
    agent.last, agent.root = max(agent.last, *times), agent.root or first.cwd
    agent.finished = bool(stretch.agent and isinstance(last, Reply) and last.text)
    state.put(store, agent)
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
