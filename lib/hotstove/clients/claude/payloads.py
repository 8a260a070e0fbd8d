"""Claude Code's hook input and output."""

import os

from hotstove.base.json_lines import JsonObject
from hotstove.base.limits import OUTPUT_CHARS, TEXT_CHARS
from hotstove.base.text import head_and_tail
from hotstove.clients.claude import tools
from hotstove.clients.claude.tools import string
from hotstove.core.hook_event import (
    PERMISSION,
    POST_TOOL,
    PRE_TOOL,
    PROMPT_SUBMIT,
    SESSION_END,
    SESSION_START,
    STOP,
    HookEvent,
    HookReply,
)

_EVENTS = {
    "SessionStart": SESSION_START,
    "SubagentStart": SESSION_START,
    "UserPromptSubmit": PROMPT_SUBMIT,
    "PreToolUse": PRE_TOOL,
    "PermissionRequest": PERMISSION,
    "PostToolUse": POST_TOOL,
    "PostToolUseFailure": POST_TOOL,
    "Stop": STOP,
    "SessionEnd": SESSION_END,
}
# Context at Stop would force another model request, and at SessionEnd it fails validation.
_TAKES_CONTEXT = (SESSION_START, PROMPT_SUBMIT, POST_TOOL)


def hook_event(payload: JsonObject) -> HookEvent:
    name = string(payload, "hook_event_name")
    prompt = string(payload, "prompt")[:TEXT_CHARS]
    result = HookEvent(
        name=_EVENTS.get(name, ""),
        client_event=name,
        session=string(payload, "session_id"),
        agent=string(payload, "agent_id"),
        agent_type=string(payload, "agent_type"),
        cwd=string(payload, "cwd"),
        transcript=string(payload, "transcript_path"),
        source=string(payload, "source"),
        text=prompt or head_and_tail(string(payload, "last_assistant_message"), TEXT_CHARS),
        human=not tools.is_machine_prompt(prompt),
        shell_file=os.environ.get("CLAUDE_ENV_FILE", "") if name == "SessionStart" else "",
        busy=bool(payload.get("background_tasks")),
        unattended=os.environ.get("CLAUDE_CODE_ENTRYPOINT") == tools.PRINT_MODE,
    )
    if "tool_name" in payload or "tool_input" in payload:
        _add_call(result, payload)
    return result


def _add_call(call: HookEvent, payload: JsonObject) -> None:
    arguments = payload["tool_input"] if isinstance(payload.get("tool_input"), dict) else {}
    response = payload["tool_response"] if isinstance(payload.get("tool_response"), dict) else {}
    call.call = string(payload, "tool_use_id")
    call.tool = string(payload, "tool_name")
    call.kind = tools.KINDS.get(call.tool, "other")
    call.paths = tools.paths(arguments)
    call.arguments = tools.parameters(call.kind, arguments)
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


def reply(event: HookEvent, hook_reply: HookReply) -> JsonObject:
    output: JsonObject = {"systemMessage": hook_reply.message} if hook_reply.message else {}
    specific = {}
    if hook_reply.context and event.name in _TAKES_CONTEXT:
        specific = {"additionalContext": hook_reply.context}
    elif hook_reply.denial and event.name == PRE_TOOL:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": hook_reply.denial}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event.client_event, **specific}
    return output
