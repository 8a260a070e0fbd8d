"""Calls that a hook denied. A deny rule or a person's rejection is something else."""

import re

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import LINE_CHARS
from hotstove.base.redact import scrub, secrets_in, without
from hotstove.base.text import clip
from hotstove.core.events import AnyEvent, Call
from hotstove.core.finding import Finding
from hotstove.core.lesson import Evidence, Trigger
from hotstove.shell.heredocs import without_heredocs

NEEDS_REVIEW = True  # A hook's reason is output, and may come from a repository that was only cloned.
_OUR_OWN = "hotstove guard"
_OUR_CONTEXT = "hotstove lessons"


def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]:
    denied = [event for event in events if isinstance(event, Call) and event.status == "denied-by-hook"]
    return [_finding(call) for call in denied if _OUR_OWN not in call.output], None


def _finding(call: Call) -> Finding:
    from hotstove.common.excerpts import excerpt  # Every Stop imports this module, and few see a denial.

    said = call.output.partition("<system-reminder>")[0].partition(_OUR_CONTEXT)[0]
    reason = excerpt(without(said, secrets_in(call.command)), 200) or "no reason given"
    command = excerpt(scrub(without_heredocs(call.command)).strip().replace("\n", " ; "), 200)
    return Finding(
        detector="hook",
        id=call.id,
        # One rule gives one reason, whichever file or line it names.
        key=f"{call.tool} {fnv1a(re.sub(r'[^ ]*[/.][^ ]+|[0-9]+', '', reason.lower()))}",
        type="HookDenial",
        subject=call.tool,
        pattern=reason,
        lesson=clip(f"A hook denies {_what(call.tool, command)}: {reason}", LINE_CHARS),
        trigger=Trigger(on=["session-start"]),  # A denied call never reaches the tool hook.
        evidence=[Evidence("session", call.session)],
        score=0.6,
        role="orchestrator",
        session=call.session,
        time=call.time,
        failed=command,
        preview=reason,
    )


def _what(tool: str, command: str) -> str:
    from hotstove.common.trigger_guess import command_shape

    shape = command_shape(command)
    return f"some `{shape}` commands" if shape else f"some {clip(tool, 80)} calls"
