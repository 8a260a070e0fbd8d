"""The shape of Codex's rollout records, and what a tool result in one means."""

from typing import Any

from msgspec import Raw, Struct, json

from hotstove.core.events import CallStatus


class RolloutRecord(Struct, gc=False):
    timestamp: str = ""
    ordinal: int = 0
    type: str = ""
    payload: Raw = Raw(b"{}")


class Git(Struct, gc=False):
    branch: str | None = None


class SessionMeta(Struct, gc=False):
    id: str = ""
    session_id: str = ""  # A subagent's names its parent's session.
    cwd: str = ""
    git: Git | None = None
    source: Any = None  # What runs the session: `cli`, `vscode`, `exec`, `mcp`, or a record for a subagent.
    subagent_history_start_ordinal: int | None = None  # What comes before it is a copy of its parent's.


class Text(Struct, gc=False):
    text: str = ""


class FileChange(Struct, gc=False):
    type: str = ""
    content: str = ""
    unified_diff: str = ""
    move_path: str | None = None


class RolloutItem(Struct, gc=False):
    """Something that was said or done, as Codex shows it to the person."""

    type: str = ""
    id: str = ""
    content: Raw = Raw(b"[]")
    status: Any = None
    source: Any = None
    command: list[str] = []
    cwd: str = ""
    aggregated_output: str | None = None
    exit_code: int | None = None
    changes: dict[str, FileChange] = {}
    tool: str = ""
    prompt: str | None = None
    receiver_thread_ids: list[str] = []
    kind: Any = None
    agent_thread_id: str = ""


class Notice(Struct, gc=False):
    """The payload of an `event_msg`."""

    type: str = ""
    item: RolloutItem | None = None
    message: Any = None
    started_at_ms: float | None = None


class Exchange(Struct, gc=False):
    """The payload of a `response_item`: what passed between Codex and the model."""

    type: str = ""
    call_id: str | None = None
    name: str = ""
    arguments: Any = None
    input: str = ""
    output: str | list[Text] = ""
    role: str = ""
    content: Raw = Raw(b"[]")


class AgentEnd(Struct, gc=False):
    agent_path: str = ""
    status: str | dict[str, str | None] = ""  # A word, or one that carries the last reply or the error.


class _WrappedResult(Struct, gc=False):
    """As older versions report a patch."""

    output: str
    metadata: RolloutItem


_ERROR_LEADS: dict[str, CallStatus] = {
    "unsupported call": "unknown-tool",
    "unsupported custom tool call": "unknown-tool",
    "failed to parse function arguments": "invalid",
    "apply_patch verification failed": "invalid",
    "Command blocked by PreToolUse hook: ": "denied-by-hook",
    "Tool call blocked by PreToolUse hook: ": "denied-by-hook",
    "aborted": "interrupted",
}
# These come inside an error of the tool's own.
_REFUSALS: dict[str, CallStatus] = {
    "rejected by user approval settings": "denied-by-rule",
    "rejected by configuration": "denied-by-rule",
    "rejected by user": "rejected",
    "aborted by user": "interrupted",
    "approval request failed": "unapproved",
}
_EXITED = ("Process exited with code ", "Exit code: ")


def text_of(content: str | list[Text]) -> str:
    return content if isinstance(content, str) else "\n".join([part.text for part in content])


def outcome(text: str) -> tuple[CallStatus, int | None, str]:
    """The status, short of what the exit code says; that code; and the output without its framing."""
    if text.startswith('{"output":') and '"metadata":{"exit_code":' in text:
        wrapped = json.decode(text, type=_WrappedResult)
        return "ok", wrapped.metadata.exit_code, wrapped.output
    if not text.startswith(("Chunk ID: ", "Wall time: ", "Exit code: ")) or "\nOutput:" not in text:
        return _unframed_outcome(text)
    heading, _, output = text.partition("\nOutput:")
    for line in heading.split("\n"):
        if line.startswith("Process running"):
            return "background", None, output
        if line.startswith(_EXITED):
            return "ok", int(line.rpartition(" ")[2]), output
    # A patch given to the shell is framed twice.
    return outcome(output.lstrip()) if output.startswith("\nExit code: ") else ("ok", None, output)


def _unframed_outcome(text: str) -> tuple[CallStatus, None, str]:
    for lead, status in _ERROR_LEADS.items():
        if text.startswith(lead):
            return status, None, text.removeprefix(lead) if status == "denied-by-hook" else text
    first = text[:300].partition("\n")[0]
    refusals = (status for words, status in _REFUSALS.items() if words in first)
    failed = first.startswith(("exec_command failed", "unable to "))
    return next(refusals, "failed" if failed else "ok"), None, text
