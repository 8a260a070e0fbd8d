"""The shape of Claude Code's transcript records, and what a tool result in one means."""

from typing import Any

from msgspec import Raw, Struct

from hotstove.clients.claude.tools import PRINT_MODE, TIMED_OUT
from hotstove.core.events import CallStatus


class ContentBlock(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: "str | list[ContentBlock] | None" = None
    is_error: bool | None = None


class Usage(Struct, gc=False):
    """Without what was read from the cache, which grows with the conversation and costs a tenth as much."""

    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    output_tokens: int | None = None


class Message(Struct, gc=False):
    id: str = ""
    usage: Usage | None = None
    content: str | list[ContentBlock] = ""


class PromptOrigin(Struct, gc=False):
    kind: str = ""


class PermissionDecision(Struct, gc=False):
    source: str = ""


class Details(Struct, rename="camel", gc=False):
    """The parts of `toolUseResult` that matter. Other tools may put anything under these names."""

    original_file: Any = None
    agent_id: Any = None
    is_async: Any = None
    interrupted: Any = None
    background_task_id: Any = None
    timed_out_after_ms: Any = None


class Header(Struct, gc=False):
    type: str = ""


class Original(Struct, rename="camel"):
    message_uuid: str = ""


class Attachment(Struct, rename="camel", gc=False):
    """The fields of a `queued_command`. Other types may put anything under these names."""

    type: str = ""
    prompt: str | list[ContentBlock] | None = None
    command_mode: str | None = None
    origin: PromptOrigin | None = None
    is_meta: bool | None = None


class TranscriptRecord(Header, rename="camel"):
    subtype: str | None = None
    uuid: str = ""
    session_id: str = ""
    agent_id: str | None = None
    is_sidechain: bool | None = None
    timestamp: str = ""
    cwd: str = ""
    git_branch: str | None = None
    message: Message | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    origin: PromptOrigin | None = None
    prompt_source: str | None = None
    entrypoint: str | None = None
    attachment: Attachment | None = None
    tool_use_result: Details | str | list[Raw] | None = None
    tool_denial_kind: str | None = None
    tool_denial_by_person: bool = False
    tool_call_ended: str | None = None
    permission_decision: PermissionDecision | None = None
    forked_from: Original | None = None

    @property
    def id(self) -> str:
        """Some forks keep each record's uuid, and some note it beside a new one."""
        return self.forked_from.message_uuid if self.forked_from else self.uuid


_INTERRUPTED = "[Request interrupted by user for tool use]"
_FEEDBACK_LEAD = "the user said:\n"
# The client puts these where the person's words go, or after them.
_BOILERPLATE = ("Note: The user's next message may contain", "The user wants to clarify these questions")
# Apps in which a person types. They use the SDK, and older versions did not say who wrote a prompt.
_APPS = ("claude-vscode", "claude-desktop")
# Old clients, and subagent files, say these things only in words.
_ERROR_LEADS: dict[str, CallStatus] = {
    "The user doesn't want to": "rejected",
    "Permission to use": "denied-by-rule",
    "Permission for this": "denied-by-rule",
    "Claude requested permissions": "unapproved",
    "This command requires approval": "unapproved",
    "[Request interrupted": "interrupted",
    "Interrupted by user": "interrupted",
    "<tool_use_error>Sibling tool call errored": "interrupted",
    "<tool_use_error>Cancelled": "interrupted",
    "<tool_use_error>Error: No such tool available": "unknown-tool",
    "<tool_use_error>No such tool available": "unknown-tool",
    "Error: No such tool available": "unknown-tool",
    "<tool_use_error>": "invalid",
}


def text_of(content: str | list[ContentBlock] | None) -> str:
    if isinstance(content, list):
        return "\n".join([block.text for block in content if block.type == "text"])
    return content or ""


def feedback(output: str) -> str:
    """What a person said when rejecting a call."""
    said = output.partition(_FEEDBACK_LEAD)[2]
    for boilerplate in _BOILERPLATE:
        said = said.partition(boilerplate)[0]
    return said.strip()


def is_scripted(record: TranscriptRecord, confirmed: bool) -> bool:
    """Whether no person wrote a prompt. An app that uses the SDK can have `confirmed` that one did."""
    entrypoint = record.entrypoint or ""
    if entrypoint == PRINT_MODE or record.prompt_source in ("system", "suggestion_accepted"):
        return True
    by_sdk = record.prompt_source == "sdk" or entrypoint.startswith("sdk-") or "action" in entrypoint
    return by_sdk and not confirmed and not entrypoint.startswith(_APPS)


def error_status(record: TranscriptRecord, text: str) -> CallStatus:
    stopped = record.tool_call_ended == "stopped_during_run"
    if stopped or _INTERRUPTED in text[:80] or text.rstrip().endswith(_INTERRUPTED):
        return "interrupted"
    lead = text[:200].partition("\n")[0]
    if (lead.startswith("PreToolUse:") and " hook " in lead) or lead.startswith("Hook PreToolUse:"):
        return "denied-by-hook"
    if " operation blocked by hook" in lead or lead.startswith("Blocked by hook"):
        return "denied-by-hook"
    if record.tool_denial_kind == "user-rejected":
        by_person = record.tool_denial_by_person or text.startswith("The user doesn't want to")
        return "rejected" if by_person else "unapproved"
    if record.tool_denial_kind:
        by_hook = record.permission_decision and record.permission_decision.source == "hook"
        return "denied-by-hook" if by_hook else "denied-by-rule"
    if TIMED_OUT in text[:80]:
        return "timeout"
    return next((status for start, status in _ERROR_LEADS.items() if text.startswith(start)), "failed")


def success_status(details: Details, text: str) -> CallStatus:
    if details.interrupted:
        return "interrupted"
    if details.timed_out_after_ms is not None or text.startswith("Command did not complete within"):
        return "timeout"
    launched = text.startswith(("Command running in background", "Async agent launched"))
    return "background" if launched or details.is_async or details.background_task_id else "ok"


def unframed(text: str, status: CallStatus) -> str:
    """A result without the client's wrapping, or the reminders and hook context that it appends."""
    if status == "denied-by-hook":
        reason = text.partition("hook error: ")[2] or text.partition("by hook:")[2].lstrip("\n -") or text
        # A hook that exits 2 is named in brackets before its message.
        return (reason.partition("]: ")[2] if reason.startswith("[") else "") or reason
    text = text.partition("<system-reminder>")[0]
    if text.startswith("(Bash completed with no output)"):
        return ""
    return text.removeprefix("<tool_use_error>").rstrip().removesuffix("</tool_use_error>")
