"""What a subagent's own transcript shows, and the verdict that it supports."""

import re

from msgspec import Struct

from hotstove.model.events import Call, Reply
from hotstove.model.stretch import Stretch
from hotstove.outcomes.gates import gate_run
from hotstove.shell.failure import assess
from hotstove.shell.signs import UNEXPLAINED
from hotstove.store import Store

_REMEMBERED = 12
_REFUSED = ("unapproved", "rejected", "denied-by-rule", "denied-by-hook")
_HANDS_BACK = (
    r"(?m)^[\W_]{0,8}(?:(?i:status)[\W_]{1,6})?"
    r"(?:BLOCKED|ESCALAT(?:E|ED|ION)|NEEDS[_ ](?:CONTEXT|DECISION|INPUT)|DECISION NEEDED)\b"
)
_OFFERS = r"(?i)\b(?:would you like|want me to|anything else|let me know)\b"


class Setback(Struct, frozen=True):
    """It holds no tool output, since it may end up in an agent's prompt."""

    kind: str  # gate, shell, refused, or the status of a call to another tool.
    subject: str  # A tool, or a program and its subcommands.
    phrase: str = ""  # Fixed words for a shell error.


class Trail(Struct, omit_defaults=True):
    last: float = 0.0
    finished: bool = False  # Its last event is a reply in words.
    asks: bool = False  # That reply hands the task back.
    last_call: str = ""  # ok, failed or refused.
    worked: bool = False  # Some call succeeded.
    edited: bool = False
    gates: dict[str, bool] = {}  # Whether each passed when it was last run.
    failures: list[Setback] = []


class Verdict(Struct):
    success: bool | None
    reason: str
    escalated: bool = False


def load(store: Store, session: str, agent: str) -> Trail | None:
    query = "SELECT trail FROM trails WHERE session = ? AND agent = ?"
    return next(iter(store.history.records(Trail, query, session, agent)), None)


def extend(trail: Trail, stretch: Stretch) -> None:
    for call in stretch.calls:
        _add_call(trail, call)
    last = stretch.events[-1]
    reply = last.text.strip() if isinstance(last, Reply) else ""
    trail.last, trail.finished, trail.asks = max(trail.last, last.time), bool(reply), hands_back(reply)


def judge(ending: str, trail: Trail | None) -> Verdict:
    """What it did outweighs the client's word that it completed. Its own word counts for nothing."""
    if ending == "failed":
        return Verdict(False, "the client reports a failure")
    if ending == "stopped":
        return Verdict(None, "it was stopped")
    if ending == "launched" and not (trail and trail.finished):
        return Verdict(None, "its end was not seen")
    if ending == "handed-back" or (trail and (trail.asks or trail.last_call == "refused")):
        return Verdict(None, "it handed the task back", escalated=True)
    if not trail:
        return Verdict(True, "the client reports that it completed")
    if failing := [gate for gate, passed in trail.gates.items() if not passed]:
        # One that changed nothing may have been asked only to find out.
        return Verdict(False if trail.edited else None, f"it left the {failing[0]} gate failing")
    if trail.gates:
        return Verdict(True, "its gates passed")
    if trail.last_call == "ok":
        return Verdict(True, "its last call succeeded")
    if trail.last_call and not trail.worked:
        return Verdict(False, "every call failed")
    return Verdict(None, "its last call failed" if trail.last_call else "it made no call")


def _add_call(trail: Trail, call: Call) -> None:
    refused = call.status in _REFUSED or (call.tool == "AskUserQuestion" and call.status != "ok")
    succeeded = call.status in ("ok", "background")
    trail.last_call = "refused" if refused else "ok" if succeeded else "failed"
    trail.worked |= succeeded
    trail.edited |= succeeded and call.kind == "edit"
    if run := gate_run(call):
        trail.gates |= dict.fromkeys(run.gates, run.passed)
    failure = Setback("gate", run.command) if run and not run.passed else _failure(call)
    if failure and failure not in trail.failures and len(trail.failures) < _REMEMBERED:
        trail.failures.append(failure)


def _failure(call: Call) -> Setback | None:
    refused = call.status in _REFUSED
    if call.kind == "shell" and (refused or call.status in ("failed", "timeout")):
        found = assess(
            call.command, "" if refused else call.output, True, call.exit_code, call.status == "timeout"
        )
        if not found or not (refused or found.step.acts or found.kind != UNEXPLAINED):
            return None
        subject = " ".join(found.step.head)[:80]
        return Setback("refused", subject) if refused else Setback("shell", subject, found.phrase)
    if (refused or call.status in ("unknown-tool", "invalid", "failed")) and re.fullmatch(
        r"[\w.:-]{1,80}", call.tool
    ):
        return Setback("refused" if refused else call.status, call.tool)
    return None


def hands_back(reply: str) -> bool:
    """A status line that says so, or a closing question that is more than an offer."""
    closing = reply.rpartition("\n")[2].rstrip("*_ ")
    asks = closing.endswith(("?", "？", "؟")) and not re.search(_OFFERS, closing)
    return asks or bool(reply and re.search(_HANDS_BACK, reply))
