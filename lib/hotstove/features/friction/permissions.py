"""Calls that needed a person's decision, and how long it took.

The permission hook sees a prompt open; the transcript shows how it ended. Either is enough to count it.
"""

import os

from msgspec import Struct

from hotstove.base.fnv import fnv1a
from hotstove.base.paths import relative_to
from hotstove.common.gates import gate_run
from hotstove.core.events import Call
from hotstove.core.hook_event import HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.friction import agents, rules, stuck, tables
from hotstove.features.friction.agents import Agent
from hotstove.features.friction.entries import ReportEntry, code
from hotstove.features.friction.settings import FrictionSettings
from hotstove.features.friction.tables import StateRecord, add_entry

# Asking a person is what these are for, and no rule could allow them.
_QUESTIONS = ("AskUserQuestion", "ExitPlanMode", "EnterPlanMode")
_LONGEST_COMMAND_SECONDS = 600
_CLOCK_SLACK_SECONDS = 2


class Request(StateRecord, kw_only=True):
    """A prompt whose call the transcript has not shown yet."""

    agent: Agent
    call: str
    classes: list[tuple[str, str]]
    since: float
    answered: bool = False


class Approval(Struct):
    command_class: str
    count: int
    approved: int
    rejected: int
    rule: str  # The one that would have covered most of them, or nothing.


def requested(store: Store, event: HookEvent, now: float) -> None:
    classes = _classes(event, store.project.root)
    if not classes:
        return
    with store.history.transaction():
        agents.see_session(store, event.session, now, now, live=True, client=event.client)
        agent = agents.observed(store, event.session, event.agent, store.project.branch, now)
        call = _fingerprint(event)
        key = f"{agent.key} {call} {now}"
        tables.put_state(
            store, Request(key=key, session=agent.session, agent=agent, call=call, classes=classes, since=now)
        )
        _count(store, agent, classes, now, now)


def decided(store: Store, agent: Agent, calls: list[Call], now: float) -> None:
    requests = [each for each in tables.states(store, Request, agent.session) if each.agent.key == agent.key]
    for call in calls if requests else [call for call in calls if call.asked]:
        request = _request_for(call, requests)
        if not (request or call.asked):
            continue
        classes = request.classes if request else _classes(call, agent.root)
        if request:
            requests.remove(request)
            tables.drop_state(store, request)
        else:
            _count(store, agent, classes, call.time, now)
        ran = call.status in ("ok", "failed", "timeout", "background")
        tables.count_decision(store, classes, ran, call.status == "rejected")
        # In a batch, a call may wait for the one before it. Only the hook knows when its own prompt opened.
        waited = call.time - (request.since if request else call.started)
        if classes and waited - _may_have_run(call) >= store.config[FrictionSettings].long_wait_seconds:
            stuck.waited(store, agent, _waiting_on(classes), waited, True, call.time, now)


def turn_ended(store: Store, session: str) -> None:
    """The main conversation's prompts are over, even if the transcript lags."""
    for request in tables.states(store, Request, session):
        if not (request.agent.subagent or request.answered):
            request.answered = True
            tables.put_state(store, request)


def close(store: Store, request: Request, time: float, now: float) -> None:
    tables.drop_state(store, request)
    if not request.answered:
        stuck.waited(
            store, request.agent, _waiting_on(request.classes), time - request.since, False, time, now
        )


def approvals(store: Store) -> list[Approval]:
    return [Approval(*row) for row in tables.approvals(store)]


def _request_for(call: Call, requests: list[Request]) -> Request | None:
    mark = _fingerprint(call)
    start, end = call.started - _CLOCK_SLACK_SECONDS, call.time + _CLOCK_SLACK_SECONDS
    alike = [each for each in requests if each.call == mark]
    during = (each for each in alike if start <= each.since <= end)
    return next(during, alike[0] if alike and call.asked else None)


def _count(store: Store, agent: Agent, classes: list[tuple[str, str]], time: float, now: float) -> None:
    for name, rule in classes:
        if tables.count_request(store, name, rule):
            entry = ReportEntry(
                category="permission_pattern",
                title=f"{code(name)} needed a person's decision",
                detail=" (the first time; `hotstove approvals` has the count)",
                body={"command_class": name, "count": 1},
                time=time,
                session=agent.session,
            )
            add_entry(store, entry, now)


def _may_have_run(call: Call) -> float:
    """Nothing says when an approved call began, so the slow kinds get the benefit of the doubt."""
    if call.status in ("rejected", "unapproved"):
        return 0
    if call.kind == "agent":
        return float("inf")
    return _LONGEST_COMMAND_SECONDS if call.status == "timeout" or gate_run(call) else 0


def _classes(call: Call | HookEvent, root: str) -> list[tuple[str, str]]:
    subject = relative_to(call.paths[0], root) if call.paths else call.text
    return [] if call.tool in _QUESTIONS else rules.classes(call.tool, call.command, subject)


def _fingerprint(call: Call | HookEvent) -> str:
    """A prompt has no call id, and a path that the transcript has as relative is absolute in it."""
    return fnv1a(f"{call.tool} {call.command[:500]} {os.path.basename(call.paths[0]) if call.paths else ''}")


def _waiting_on(classes: list[tuple[str, str]]) -> str:
    return f"permission for {code(classes[0][0])}"
