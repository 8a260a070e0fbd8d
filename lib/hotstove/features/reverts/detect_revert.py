"""Edits that the agent took back. A file that was merely edited again is no finding."""

from typing import Any

import msgspec

from hotstove.base.fnv import fnv1a
from hotstove.base.text import clip, counted, one_line
from hotstove.core.events import AnyEvent, Call
from hotstove.core.finding import Finding, Pattern
from hotstove.core.lesson import Evidence, Match, Trigger
from hotstove.core.working_folders import Root, with_folders
from hotstove.features.reverts import edit_history

NEEDS_REVIEW = True


class RevertMemo(msgspec.Struct):
    root: Root = (0, "")
    edits: list[dict[str, Any]] = msgspec.field(default_factory=list, name="trail")


def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]:
    state = msgspec.json.decode(memo, type=RevertMemo) if memo else RevertMemo()
    findings = []
    for event, cwd, root in with_folders(events, state):
        if not isinstance(event, Call) or event.status != "ok" or not (event.changes or event.command):
            continue
        earlier = list(state.edits)
        if event.changes:
            undone = edit_history.edited(state.edits, map(msgspec.structs.astuple, event.changes), root)
        else:
            undone = edit_history.ran(state.edits, event.command, cwd, root)
        findings += [
            finding(file, how, event.session, event.time, _extent(event, file, root, earlier))
            for file, how in undone.items()
            if how
        ]
        del state.edits[: -edit_history.HISTORY_ROWS]
    return findings, state


def _extent(call: Call, file: str, root: str, earlier: list[edit_history.Row]) -> str:
    """How much was undone. What it said is left out, since no content of a file is stored."""
    changes = [each for each in call.changes if edit_history.inside(each.path, root) == file]
    if changes and all(each.old is not None for each in changes):
        out = sum(len((each.old or "").splitlines()) for each in changes)
        back = sum(len(each.new.splitlines()) for each in changes)
        return f"The agent replaced {counted(out, 'line')} with the earlier {counted(back, 'line')}."
    edits = counted(edit_history.calls_on(earlier, file), "edit")
    return f"The agent put the whole file back, after {edits} to it in that session."


def says_something(pattern: Pattern) -> bool:
    """One undone edit is mostly an experiment. A file whose edits are undone in several sessions is not."""
    return pattern.cross_session


def finding(file: str, how: str, session: str, time: float, extent: str = "") -> Finding:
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
        preview=extent,
    )
