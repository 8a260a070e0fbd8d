"""Joining a subagent's launch, its own work and its end into one outcome, in whatever order they are read."""

import re

from hotstove.base.text import one_line
from hotstove.core.events import Call, EventBatch, TaskEnd
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import activity, records, runs, tables
from hotstove.features.outcomes.records import Outcome

_DEFAULT_ROLE = "general-purpose"
# A call with any other status was refused, and no subagent ran.
_CALL_ENDINGS = {
    "ok": "completed",
    "background": "launched",
    "failed": "failed",
    "timeout": "failed",
    "interrupted": "stopped",
}


def observe(store: Store, batch: EventBatch) -> None:
    for event in batch.events:
        if isinstance(event, Call) and event.kind == "agent" and event.status in _CALL_ENDINGS:
            _called(store, event, batch.live)
        elif isinstance(event, TaskEnd) and event.task:
            _ended(store, event)
    if batch.agent:
        _worked(store, batch)


def _called(store: Store, call: Call, live: bool) -> None:
    if call.status == "failed" and call.output.startswith("Agent type '"):
        return  # There is no such agent.
    # In a subagent's transcript the id is only in the result's text.
    named = re.search(r"(?m)^agentId: (\w{1,64})", call.output)
    run = Outcome(
        id=call.id,
        role=one_line(call.name)[: runs.NAME_CHARS] or _DEFAULT_ROLE,
        duration=None if call.status == "background" else _seconds(call.started, call.time),
        profile=store.profile if live else "",
        session=call.session,
        time=call.started,
        child=call.child or (named[1] if named else ""),
        ending=_ending(_CALL_ENDINGS[call.status], call.output[: named.start() if named else None]),
    )
    _judge(store, run)
    tables.cap_runs(store, run.role)


def _ended(store: Store, end: TaskEnd) -> None:
    if run := tables.run_of(store, end.session, end.task, end.call):
        ending = end.status if end.status in ("completed", "failed") else "stopped"
        run.child, run.ending = end.task, _ending(ending, end.summary)
        run.duration = _seconds(run.time, end.time)
        _judge(store, run)


def _worked(store: Store, batch: EventBatch) -> None:
    who = (batch.session, batch.agent)
    own = tables.activity_of(store, *who) or records.Activity()
    activity.extend(own, batch)
    tables.save_activity(store, *who, own)
    if run := tables.run_of(store, *who):
        _judge(store, run)


def _judge(store: Store, run: Outcome) -> None:
    own = tables.activity_of(store, run.session, run.child) if run.child else None
    verdict = activity.judge(run.ending, own)
    run.success, run.escalated, run.reason = verdict.success, verdict.escalated, verdict.reason
    if own and own.finished:  # A busy parent learns of the end late.
        run.duration = _seconds(run.time, own.last)
    tables.save_run(store, run)


def _ending(ending: str, reply: str) -> str:
    return "handed-back" if ending == "completed" and activity.hands_back(reply.strip()) else ending


def _seconds(start: float, end: float) -> float:
    return round(max(end - start, 0.0), 3)
