"""Claude Code's hook input and output."""

from __future__ import annotations

from hotstove.base.limits import OUTPUT_CHARS, TEXT_CHARS
from hotstove.base.text import head_and_tail
from hotstove.clients.claude import tools
from hotstove.clients.claude.tools import string
from hotstove.model import moment as events
from hotstove.model.moment import Answer, Moment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EVENTS = {
    "SessionStart": events.SESSION_START,
    "SubagentStart": events.SESSION_START,
    "UserPromptSubmit": events.PROMPT_SUBMIT,
    "PreToolUse": events.PRE_TOOL,
    "PermissionRequest": events.PERMISSION,
    "PostToolUse": events.POST_TOOL,
    "PostToolUseFailure": events.POST_TOOL,
    "Stop": events.STOP,
    "SessionEnd": events.SESSION_END,
}
# Context at Stop would force another model request, and at SessionEnd it fails validation.
_TAKES_CONTEXT = (events.SESSION_START, events.PROMPT_SUBMIT, events.POST_TOOL)


def moment(payload: dict[str, Any]) -> Moment:
    name = string(payload, "hook_event_name")
    prompt = string(payload, "prompt")[:TEXT_CHARS]
    result = Moment(
        event=_EVENTS.get(name, ""),
        client_event=name,
        session=string(payload, "session_id"),
        agent=string(payload, "agent_id"),
        agent_type=string(payload, "agent_type"),
        cwd=string(payload, "cwd"),
        transcript=string(payload, "transcript_path"),
        source=string(payload, "source"),
        text=prompt or head_and_tail(string(payload, "last_assistant_message"), TEXT_CHARS),
        human=not tools.is_machine_prompt(prompt),
        busy=bool(payload.get("background_tasks")),
    )
    if "tool_name" in payload or "tool_input" in payload:
        _add_call(result, payload)
    return result


def _add_call(call: Moment, payload: dict[str, Any]) -> None:
    arguments = payload["tool_input"] if isinstance(payload.get("tool_input"), dict) else {}
    response = payload["tool_response"] if isinstance(payload.get("tool_response"), dict) else {}
    call.call = string(payload, "tool_use_id")
    call.tool = string(payload, "tool_name")
    call.kind = tools.KINDS.get(call.tool, "other")
    call.paths = tools.paths(arguments)
    call.failed = call.client_event == "PostToolUseFailure" and not payload.get("is_interrupt")
    if call.failed:
        call.exit_code, call.output = tools.failure_output(string(payload, "error"))
    if call.kind != "shell":
        call.text = tools.input_text(arguments)
    else:
        call.command = string(arguments, "command")[:TEXT_CHARS]
        call.timed_out = "timedOutAfterMs" in response or tools.TIMED_OUT in call.output[:80]
        if not call.failed:
            streams = f"{string(response, 'stdout')}\n{string(response, 'stderr')}"
            call.output = head_and_tail(streams.strip(), OUTPUT_CHARS)
    if call.kind == "edit" and not call.failed:
        before = response.get("originalFile")
        call.changes = tools.changes(arguments, before if isinstance(before, str) else None)


def reply(moment: Moment, answer: Answer) -> dict[str, Any]:
    output: dict[str, Any] = {"systemMessage": answer.message} if answer.message else {}
    specific = {}
    if answer.context and moment.event in _TAKES_CONTEXT:
        specific = {"additionalContext": answer.context}
    elif answer.denial and moment.event == events.PRE_TOOL:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": answer.denial}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": moment.client_event, **specific}
    return output
