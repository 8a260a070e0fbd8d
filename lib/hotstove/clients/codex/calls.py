"""Tool calls in a rollout. `origin` holds the fields that every event has.

A call that the model makes itself is a request and a result. One that its script makes, or that outlasts
the model's wait, shows only as a completed item.
"""

import shlex
from typing import Any
from urllib.parse import unquote

import msgspec

from hotstove.base.limits import OUTPUT_CHARS, TEXT_CHARS
from hotstove.base.text import head_and_tail
from hotstove.clients.claude.tools import input_text, paths, string
from hotstove.clients.codex import tools
from hotstove.clients.codex.rollout import Exchange, FileChange, RolloutItem, outcome, text_of
from hotstove.core.events import Call, CallStatus, Change

_SHELLS = ("exec_command", "shell_command")
_CARRIERS = ("exec", "wait", "write_stdin")  # These only run or await other calls.
_ITEM_STATUSES: dict[str, CallStatus] = {"completed": "ok", "declined": "rejected"}


def from_result(request: Exchange, result: Exchange, origin: dict[str, Any], child: str) -> Call | None:
    if request.name in _CARRIERS:
        return None
    status, exit_code, output = outcome(text_of(result.output))
    if status == "background":
        return None  # Its item follows when it ends.
    arguments = _object(request.arguments)
    command = string(arguments, "cmd") or string(arguments, "command") if request.name in _SHELLS else ""
    origin = origin | {"cwd": tools.resolve(origin["cwd"], string(arguments, "workdir"))}
    if request.name == tools.PATCH or command.startswith(f"{tools.PATCH} <<"):
        patch = command or request.input or string(arguments, "input")
        changes = [Change(*change) for change in tools.patch_changes(patch, origin["cwd"])]
        return _edit(changes, "failed" if exit_code else status, output, origin)
    if request.name in _SHELLS:
        return _shell(command, status, exit_code, output, origin)
    call = _call(request.name, status, output, origin)
    call.text, call.paths = input_text(arguments), paths(arguments)
    if call.kind == "agent":
        call.name, call.child = string(arguments, "agent_type"), child or string(_object(output), "agent_id")
        call.status = "background" if call.child else status
    return call


def from_item(item: RolloutItem, origin: dict[str, Any]) -> Call | None:
    status = _ITEM_STATUSES.get(str(item.status), "failed")
    if item.type == "CommandExecution" and item.source != "user_shell":
        scripted = len(item.command) > 2 and item.command[-2] in ("-c", "-lc", "-Command", "/c")
        command = item.command[-1] if scripted else shlex.join(item.command)
        origin = origin | {"cwd": _folder(item.cwd) or origin["cwd"]}
        return _shell(command, status, item.exit_code, item.aggregated_output or "", origin)
    if item.type == "FileChange":
        changes = [each for path, change in item.changes.items() for each in _changes(path, change)]
        return _edit(changes, status, "", origin)
    if item.type == "CollabAgentToolCall" and item.tool == "spawn_agent":
        call = _call(item.tool, "background" if status == "ok" else status, "", origin)
        call.text, call.child = (item.prompt or "")[:TEXT_CHARS], next(iter(item.receiver_thread_ids), "")
        return call
    return None


def _call(tool: str, status: CallStatus, output: str, origin: dict[str, Any]) -> Call:
    return Call(
        tool=tool,
        kind=tools.KINDS.get(tool, "other"),
        status=status,
        output=head_and_tail(output.strip(), OUTPUT_CHARS),
        cwd_after=origin["cwd"],  # Each command has a shell of its own.
        asked=status in ("rejected", "unapproved"),
        **origin,
    )


def _shell(command: str, status: CallStatus, code: int | None, output: str, origin: dict[str, Any]) -> Call:
    command = command[:TEXT_CHARS]
    if code is not None and status != "rejected":
        status = "failed" if tools.has_failed(command, code) else "ok"
    call = _call(tools.SHELL, status, output, origin)
    call.command, call.exit_code = command, code if status == "failed" else None
    return call


def _edit(changes: list[Change], status: CallStatus, output: str, origin: dict[str, Any]) -> Call:
    call = _call(tools.PATCH, status, output, origin)
    call.paths = tuple(dict.fromkeys([change.path for change in changes]))
    call.text = "\n".join([*call.paths, *[change.new for change in changes]])[:TEXT_CHARS]
    call.changes = tuple(changes) if status == "ok" else ()
    return call


def _changes(path: str, change: FileChange) -> list[Change]:
    if change.type == "add":
        return [Change(path, None, change.content)]
    if change.type == "delete":
        return [Change(path, None, "", change.content)]
    lines = change.unified_diff.removesuffix("\n").split("\n")
    return [Change(*each) for each in tools.diff_changes(change.move_path or path, lines)]


def _folder(address: str) -> str:
    path = unquote(address.removeprefix("file://")) if address.startswith("file://") else address
    return path[1:] if path[2:3] == ":" else path


def _object(text: object) -> dict[str, Any]:
    """A model can put anything in a tool's arguments."""
    try:
        return msgspec.json.decode(text, type=dict[str, Any]) if isinstance(text, str) else {}
    except msgspec.DecodeError:
        return {}
