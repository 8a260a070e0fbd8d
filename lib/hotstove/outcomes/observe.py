"""Joining a subagent's launch, its own work and its end into one outcome, in whatever order they are read."""

import re

from hotstove.base.text import one_line
from hotstove.model.events import Call, TaskEnd
from hotstove.model.stretch import Stretch
from hotstove.outcomes import runs, trail
from hotstove.outcomes.runs import Outcome
from hotstove.store import Store
from hotstove.store.caps import keep_last

_TRAILS = 50_000
_DEFAULT_ROLE = "general-purpose"
# A call with any other status was refused, and no subagent ran.
_CALL_ENDINGS = {
    "ok": "completed",
    "background": "launched",
    "failed": "failed",
    "timeout": "failed",
    "interrupted": "stopped",
}


def observe(store: Store, stretch: Stretch) -> None:
    for event in stretch.events:
        if isinstance(event, Call) and event.kind == "agent" and event.status in _CALL_ENDINGS:
            _called(store, event, stretch.live)
        elif isinstance(event, TaskEnd) and event.task:
            _ended(store, event)
    if stretch.agent:
        _worked(store, stretch)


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
    runs.prune(store, run.role)


def _ended(store: Store, end: TaskEnd) -> None:
    where = "id = ? OR (session = ? AND child = ?)"
    for run in runs.select(store, where, end.call, end.session, end.task, limit=1):
        ending = end.status if end.status in ("completed", "failed") else "stopped"
        run.child, run.ending = end.task, _ending(ending, end.summary)
        run.duration = _seconds(run.time, end.time)
        _judge(store, run)


def _worked(store: Store, stretch: Stretch) -> None:
    who = (stretch.session, stretch.agent)
    own = trail.load(store, *who) or trail.Trail()
    trail.extend(own, stretch)
    store.history.write("REPLACE INTO trails VALUES (?, ?, ?)", *who, own)
    keep_last(store, "trails", _TRAILS)
    for run in runs.select(store, "session = ? AND child = ?", *who, limit=1):
        _judge(store, run)


def _judge(store: Store, run: Outcome) -> None:
    own = trail.load(store, run.session, run.child) if run.child else None
    verdict = trail.judge(run.ending, own)
    run.success, run.escalated, run.reason = verdict.success, verdict.escalated, verdict.reason
    if own and own.finished:  # A busy parent hears of the end late.
        run.duration = _seconds(run.time, own.last)
    runs.save(store, run)


def _ending(ending: str, reply: str) -> str:
    return "handed-back" if ending == "completed" and trail.hands_back(reply.strip()) else ending


def _seconds(start: float, end: float) -> float:
    return round(max(end - start, 0.0), 3)
