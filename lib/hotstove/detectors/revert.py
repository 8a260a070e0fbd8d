"""Edits that the agent took back. A file that was merely edited again is no finding."""

from typing import Any

import msgspec

from hotstove.base.fnv import fnv1a
from hotstove.base.text import clip, one_line
from hotstove.detectors.cli.places import Root, placed
from hotstove.edits import trail
from hotstove.model.events import AnyEvent, Call
from hotstove.model.finding import Finding
from hotstove.model.lesson import Evidence, Match, Trigger

NEEDS_A_READER = True


class Memo(msgspec.Struct):
    root: Root = (0, "")
    trail: list[dict[str, Any]] = []


def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]:
    state = msgspec.json.decode(memo, type=Memo) if memo else Memo()
    findings = []
    for event, cwd, root in placed(events, state):
        if not isinstance(event, Call) or event.status != "ok" or not (event.changes or event.command):
            continue
        if event.changes:
            undone = trail.edited(state.trail, map(msgspec.structs.astuple, event.changes), root)
        else:
            undone = trail.ran(state.trail, event.command, cwd, root)
        findings += [finding(file, how, event.session, event.time) for file, how in undone.items() if how]
        del state.trail[: -trail.TRAIL_ROWS]
    return findings, state


def finding(file: str, how: str, session: str, time: float) -> Finding:
    """One for each file and session, whether the watch or a scan came upon it."""
    name = clip(one_line(file), 120)
    return Finding(
        detector="revert",
        id=fnv1a(f"{session} {file}"),
        key=file,
        type="Revert",
        subject=name,
        pattern=f"An edit to {name} was undone by {how}",
        lesson=f"An earlier change to {name} had to be undone; check what depends on it before editing it.",
        trigger=Trigger(on=["post-tool"], match=Match(paths=["/" + file.replace("[", "[[]")])),
        evidence=[Evidence("session", session)],
        score=0.4,
        severity="low",
        session=session,
        time=time,
        paths=[file],
    )
