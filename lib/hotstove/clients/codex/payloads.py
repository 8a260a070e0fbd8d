"""Codex's hook input and output. They follow Claude Code's, except for a tool's input and result."""

import os

from hotstove.base.json_lines import JsonObject
from hotstove.base.limits import KB, MB, OUTPUT_CHARS
from hotstove.base.text import head_and_tail
from hotstove.clients.claude import payloads as claude
from hotstove.clients.claude.tools import string
from hotstove.clients.codex import tools
from hotstove.core.hook_event import POST_TOOL, HookEvent

reply = claude.reply

_TAILS = (64 * KB, 4 * MB)  # A command's record holds its output, so it can be long.
_SANDBOX_REFUSALS = ("Read-only file system", "Operation not permitted", "Permission denied")


def hook_event(payload: JsonObject) -> HookEvent:
    result = claude.hook_event(payload)
    result.human = result.human and not result.agent  # A subagent's prompt is its parent's.
    result.kind = result.tool and tools.KINDS.get(result.tool, "other")
    if result.kind == "edit" and isinstance(payload.get("tool_input"), dict):
        _add_patch(result, string(payload["tool_input"], "command"))
    elif result.kind == "shell" and result.name == POST_TOOL:
        _add_outcome(result, string(payload, "tool_response"))
    return result


def _add_patch(call: HookEvent, patch: str) -> None:
    call.aliases = ("Edit", "Write")
    call.changes = tuple(tools.patch_changes(patch, call.cwd))
    call.paths = tuple(dict.fromkeys([change[0] for change in call.changes]))


def _add_outcome(call: HookEvent, output: str) -> None:
    call.output = head_and_tail(output.strip(), OUTPUT_CHARS)
    call.exit_code = _recorded_exit_code(call.transcript, call.call)
    if call.exit_code is None:
        call.failed = _reads_as_failed(call.command, call.output)
    else:
        call.failed = tools.has_failed(call.command, call.exit_code)


def _recorded_exit_code(rollout: str, call: str) -> int | None:
    """The payload has none, but Codex writes the command's record before it runs the hook.

    Output cannot imitate the bytes sought, since JSON escapes the quotes in it.
    """
    if not os.path.isfile(rollout) or not os.access(rollout, os.R_OK):
        return None
    opening = f'"type":"CommandExecution","id":"{call}"'.encode(errors="replace")
    with open(rollout, "rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        for length in _TAILS:
            file.seek(max(0, size - length))
            tail = file.read(length)
            if (at := tail.rfind(opening)) >= 0:
                value = tail[at:].partition(b"\n")[0].partition(b'"exit_code":')[2][:12]
                digits = value.replace(b"}", b",").partition(b",")[0]
                return int(digits) if digits.removeprefix(b"-").isdigit() else None
    return None


def _reads_as_failed(command: str, output: str) -> bool:
    """There is no record of a command that the sandbox stopped, and no rollout with `--ephemeral`."""
    from hotstove.miner.failures import hides_failure  # Seldom needed.

    # The newline asks for the judgement that is used where a later command hides the exit code.
    return output.endswith(_SANDBOX_REFUSALS) or hides_failure(command + "\n", output)
