"""The CLI correction detector: an avoidable shell failure, paired with the call that fixed it."""

import msgspec
from msgspec import Struct

from hotstove.base.paths import portable
from hotstove.core.events import AnyEvent, Call
from hotstove.core.finding import Finding
from hotstove.core.working_folders import Root, with_folders
from hotstove.miner.cli.records import PendingFailure, hint
from hotstove.miner.cli.results import failure_of, ran
from hotstove.miner.mining import cues
from hotstove.miner.shell.signs import UNEXPLAINED

_WAITING_SLIPS = 6
_TRAIL_CALLS = 8
_TRAIL_CUES = 8  # Of one call.


class Memo(Struct, omit_defaults=True):
    root: Root = (0, "")
    trail: list[tuple[str, list[str]]] = []  # The turn and cues of the last few calls.
    slips: list[PendingFailure] = []


def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]:
    state = msgspec.json.decode(memo, type=Memo | None) if memo else None
    state = state or Memo()
    findings: list[Finding] = []
    recent: list[Call] = []  # Parsed only if a failure, or the end of the events, comes soon after.
    for event, _, root in with_folders(events, state):
        if not isinstance(event, Call) or not ran(event):
            continue
        if event.kind == "shell":
            findings += _follow(state, event, root, recent)
        elif event.changes and state.slips:
            _note_edit(state, event)
        recent.append(event)
    _extend_trail(state, recent)
    return findings, state


def _note_edit(state: Memo, call: Call) -> None:
    """What an edit may have mended was ordinary work, as is a test of a module yet to be written."""
    names = {hint(portable(change.path).rpartition("/")[2].partition(".")[0]) for change in call.changes}
    state.slips = [slip for slip in state.slips if slip.kind != UNEXPLAINED and slip.lacks not in names]
    for slip in state.slips:
        slip.edited = True


def _follow(state: Memo, call: Call, root: str, recent: list[Call]) -> list[Finding]:
    failure = failure_of(call)
    if not failure and not state.slips:
        return []
    from hotstove.miner.cli.pairing import advance
    from hotstove.miner.cli.runs import slip_of

    findings = list(advance(state.slips, call, failure, root)) if state.slips else []
    if failure and (failure.kind != UNEXPLAINED or failure.step.acts):
        _extend_trail(state, recent)
        earlier = [cue for turn, found in state.trail if turn != call.turn or not turn for cue in found]
        if slip := slip_of(call, failure, root, list(dict.fromkeys(reversed(earlier)))):
            state.slips = [*state.slips, slip][-_WAITING_SLIPS:]
    return findings


def _extend_trail(state: Memo, recent: list[Call]) -> None:
    for call in recent[-_TRAIL_CALLS:]:
        state.trail.append((call.turn, cues.of_call(call.kind, call.command, call.paths)[:_TRAIL_CUES]))
    del state.trail[:-_TRAIL_CALLS]
    recent.clear()
