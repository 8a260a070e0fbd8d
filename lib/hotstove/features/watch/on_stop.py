"""The watch's part of Stop: queue what was signalled, and suggest keeping a lesson once."""

import glob
from typing import Any

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import LINE_CHARS
from hotstove.base.text import clip, one_line
from hotstove.common.trigger_guess import command_shape
from hotstove.core import tables
from hotstove.core.finding import Finding, pattern_id
from hotstove.core.hook_event import STOP, HookEvent
from hotstove.core.lesson import Evidence, Match, Trigger
from hotstove.core.storage import decisions
from hotstove.core.storage.store import Store
from hotstove.features.reverts import detect_revert
from hotstove.features.watch import markers
from hotstove.features.watch.settings import WatchSettings
from hotstove.features.watch.signals import FAILURE, RE_EDIT, REVERT, Watched
from hotstove.miner.examples import fix_of

_NAMED = 3
_QUEUED_FAILURES = 5  # Of one Stop.
Signal = dict[str, Any]


def on_stop(store: Store, event: HookEvent, now: float) -> str:
    """While a workflow runs the signals wait. Nobody sees a message at session end, so it only queues."""
    markers.sweep(store, event.session, now)
    if not markers.covers(store, event.session):
        return ""
    watched = Watched(store, event.session)
    if not watched.signals.rows() or (event.name == STOP and (event.busy or _workflow_runs(store))):
        return ""
    with watched.lock:
        raised = watched.signals.rows()
        reverts = {each["file"]: each["how"] for each in raised if each["signal"] == REVERT}
        failures = {_name(each): each for each in raised if each["signal"] == FAILURE}
        edits = {each["file"]: each["edits"] for each in raised if each["signal"] == RE_EDIT}
        found = [detect_revert.finding(file, how, event.session, now) for file, how in reverts.items()]
        found = [tables.get_finding(store, each.detector, each.id, each.session) or each for each in found]
        del found[_NAMED:]  # One `git restore` can undo many files, and each has the same thing to say.
        found += [_failed(store, each, event.session, now) for each in failures.values()][-_QUEUED_FAILURES:]
        queued = _queue(store, found)
        watched.signals.clear()
        news = [f"an edit to {_short(file)} was reverted" for file in reverts]
        news += [f"{name} failed" for name in failures]
        if store.config[WatchSettings].re_edits:
            most = sorted(edits.keys() - reverts.keys(), key=lambda file: (-edits[file], file))
            news += [f"{_short(file)} was edited {edits[file]} times" for file in most]
        if not news or event.name != STOP or watched.told.rows():
            return ""
        watched.told.append({"time": now})
    more = f" (and {len(news) - _NAMED} more)" if len(news) > _NAMED else ""
    step = "/learn or `hotstove review`" if queued else "`hotstove add`"
    return f"hotstove: {'; '.join(news[:_NAMED])}{more}. Worth a lesson? Keep one with {step}."


def _workflow_runs(store: Store) -> bool:
    root = store.project.root
    return any(
        next(glob.iglob(pattern, root_dir=root, recursive=True, include_hidden=True), None)
        for pattern in store.config[WatchSettings].workflow_markers
    )


def _queue(store: Store, found: list[Finding]) -> bool:
    ids = {pattern_id(each) for each in found} - decisions.dismissed(store)
    tables.add_findings(store, found)
    tables.mark_patterns(store, sorted(ids), "queued")
    return bool(ids)


def _failed(store: Store, signal: Signal, session: str, now: float) -> Finding:
    """Worded from the agent's own call, or as its fix if one was seen; never from the error."""
    name, shape = _name(signal), command_shape(signal["command"])
    fix = fix_of(store, session, signal["call"])
    advice = f"{name} has failed in this project; check how it is meant to be used before trying it."
    match = Match(commands=[shape]) if shape else Match(tools=[signal["tool"]])
    match.paths, match.errors = list(filter(None, [signal["file"]])), True
    return Finding(
        detector="watch",
        id=fnv1a(f"{session} {name}"),
        key=name,
        type="FailedCall",
        subject=shape or signal["tool"],
        pattern=f"{name} failed",
        lesson=fix.text if fix else clip(advice, LINE_CHARS),
        trigger=Trigger(on=["post-tool"], match=match),
        evidence=[Evidence("session", session)],
        score=0.5 if fix else 0.3,
        severity="low",
        session=session,
        time=now,
        failed=signal["command"],
        corrected=fix.corrected if fix else "",
    )


def _name(failure: Signal) -> str:
    if command := failure["command"]:
        return f"`{command if len(command) <= 60 else command_shape(command) or clip(command, 60)}`"
    return (
        f"{failure['tool']} of {_short(failure['file'])}" if failure["file"] else f"A {failure['tool']} call"
    )


def _short(file: str) -> str:
    return one_line(file if len(file) <= 80 else "…" + file[-79:])
