"""What a subagent's own transcript shows, and the verdict that it supports."""

import re

from msgspec import Struct

from hotstove.common.excerpts import excerpt
from hotstove.common.gates import gate_run
from hotstove.core.events import Call, EventBatch, Reply
from hotstove.features.outcomes.records import Activity, FailedStep
from hotstove.miner.failures import summarise

_REMEMBERED = 12
_REFUSED = ("unapproved", "rejected", "denied-by-rule", "denied-by-hook")
_HANDS_BACK = (
    r"(?m)^[\W_]{0,8}(?:(?i:status)[\W_]{1,6})?"
    r"(?:BLOCKED|ESCALAT(?:E|ED|ION)|NEEDS[_ ](?:CONTEXT|DECISION|INPUT)|DECISION NEEDED)\b"
)
_OFFERS = r"(?i)\b(?:would you like|want me to|anything else|let me know)\b"


class RunVerdict(Struct):
    success: bool | None
    reason: str
    escalated: bool = False


def extend(activity: Activity, batch: EventBatch) -> None:
    for call in batch.calls:
        _add_call(activity, call)
    last = batch.events[-1]
    reply = last.text.strip() if isinstance(last, Reply) else ""
    activity.last, activity.finished, activity.asks = (
        max(activity.last, last.time),
        bool(reply),
        hands_back(reply),
    )


def judge(ending: str, activity: Activity | None) -> RunVerdict:
    """Only passing gates show a success. Nearly every run reaches its end, and says that it went well."""
    if ending == "failed":
        return RunVerdict(False, "the client reports a failure")
    if ending == "stopped":
        return RunVerdict(None, "it was stopped")
    if ending == "launched" and not (activity and activity.finished):
        return RunVerdict(None, "its end was not seen")
    if ending == "handed-back" or (activity and (activity.asks or activity.last_call == "refused")):
        return RunVerdict(None, "it handed the task back", escalated=True)
    if not activity:
        return RunVerdict(None, "the client reports only that it completed")
    if failing := [gate for gate, passed in activity.gates.items() if not passed]:
        # One that changed nothing may have been asked only to find out.
        return RunVerdict(False if activity.edited else None, f"it left the {failing[0]} gate failing")
    if activity.gates:
        return RunVerdict(True, "its gates passed")
    if activity.last_call == "ok":
        return RunVerdict(None, "it ran no gate")
    if activity.last_call and not activity.worked:
        return RunVerdict(False, "every call failed")
    return RunVerdict(None, "its last call failed" if activity.last_call else "it made no call")


def _add_call(activity: Activity, call: Call) -> None:
    refused = call.status in _REFUSED or (call.tool == "AskUserQuestion" and call.status != "ok")
    succeeded = call.status in ("ok", "background")
    activity.last_call = "refused" if refused else "ok" if succeeded else "failed"
    activity.worked |= succeeded
    activity.edited |= succeeded and call.kind == "edit"
    if run := gate_run(call):
        activity.gates |= dict.fromkeys(run.gates, run.passed)
    failure = FailedStep("gate", run.command) if run and not run.passed else _failure(call)
    if failure and failure not in activity.failures and len(activity.failures) < _REMEMBERED:
        activity.failures.append(failure)


def _failure(call: Call) -> FailedStep | None:
    refused = call.status in _REFUSED
    if call.kind == "shell" and (refused or call.status in ("failed", "timeout")):
        output = "" if refused else call.output
        found = summarise(call.command, output, True, call.exit_code, call.status == "timeout")
        if not found or (found.only_reads and not (refused or found.avoidable)):
            return None
        subject = excerpt(found.command, 80)
        return FailedStep("refused", subject) if refused else FailedStep("shell", subject, found.phrase)
    if (refused or call.status in ("unknown-tool", "invalid", "failed")) and re.fullmatch(
        r"[\w.:-]{1,80}", call.tool
    ):
        return FailedStep("refused" if refused else call.status, call.tool)
    return None


def hands_back(reply: str) -> bool:
    """A status line that says so, or a closing question that is more than an offer."""
    closing = reply.rpartition("\n")[2].rstrip("*_ ")
    asks = closing.endswith(("?", "？", "؟")) and not re.search(_OFFERS, closing)
    return asks or bool(reply and re.search(_HANDS_BACK, reply))
