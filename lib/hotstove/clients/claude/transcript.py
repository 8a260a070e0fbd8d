"""Claude Code's transcripts, as events."""

import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zlib import crc32

import msgspec
from msgspec.structs import astuple, replace

from hotstove.base.limits import OUTPUT_CHARS, TEXT_CHARS
from hotstove.base.paths import claude_config_dir
from hotstove.base.text import head_and_tail
from hotstove.clients.claude import results, tools
from hotstove.clients.claude.results import (
    Attachment,
    ContentBlock,
    Details,
    Header,
    Message,
    PromptOrigin,
    TranscriptRecord,
)
from hotstove.clients.jsonl_history import JsonlHistory
from hotstove.core.events import AnyEvent, Call, Change, Compaction, Prompt, Reply, SlashCommand, TaskEnd

_OPEN_CALLS = 64  # A call that never gets its result must not be remembered for ever.
_UNIQUE_ID_CHARS = 20  # A gateway to another model may just number its calls.
_record = msgspec.json.Decoder(TranscriptRecord).decode
_NO_DETAILS = Details()


class ClaudeParser:
    def __init__(self) -> None:
        self._open: dict[str, tuple[int, Reply, ContentBlock]] = {}

    def unfinished(self) -> list[int]:
        return sorted({offset for offset, *_ in self._open.values()})

    def parse(self, line: bytes, offset: int) -> list[AnyEvent]:
        try:
            record = _record(line)
        except msgspec.ValidationError:
            if msgspec.json.decode(line, type=Header).type in ("assistant", "user"):
                raise
            return []  # Bookkeeping, with other shapes under the same names.
        if record.type == "assistant" and record.message:
            return [] if _only_thinks(record.message) else [self._reply(record, record.message, offset)]
        if record.type == "user" and record.message:
            return self._from_user(record, record.message)
        if record.attachment and record.attachment.type == "queued_command":
            return _said_mid_turn(record, record.attachment)
        if record.subtype == "compact_boundary":
            return [Compaction(id=record.id, **_origin(record))]
        return []

    def _reply(self, record: TranscriptRecord, message: Message, offset: int) -> Reply:
        text = head_and_tail(results.text_of(message.content), TEXT_CHARS)
        reply = Reply(id=record.id, turn=message.id or record.id, text=text, **_origin(record))
        if usage := message.usage:
            reply.tokens = sum(filter(None, astuple(usage)))
        for block in message.content if isinstance(message.content, list) else ():
            if block.type == "tool_use":
                self._open[block.id] = (offset, reply, block)
                if len(self._open) > _OPEN_CALLS:
                    del self._open[next(iter(self._open))]
        return reply

    def _from_user(self, record: TranscriptRecord, message: Message) -> list[AnyEvent]:
        blocks = message.content if isinstance(message.content, list) else []
        if answers := [block for block in blocks if block.type == "tool_result"]:
            opened = [(self._open.pop(answer.tool_use_id, None), answer) for answer in answers]
            return [_call(use[1], use[2], record, answer) for use, answer in opened if use]
        text = results.text_of(message.content)[:TEXT_CHARS]
        return list(_said(record, text)) if text and not record.is_compact_summary else []


def _only_thinks(message: Message) -> bool:
    """What the reply says or does follows in a record of its own."""
    blocks = message.content
    return isinstance(blocks, list) and len(blocks) == 1 and blocks[0].type == "thinking"


def _origin(record: TranscriptRecord) -> dict[str, Any]:
    return {
        "session": record.session_id,
        "agent": record.agent_id or ("sidechain" if record.is_sidechain else ""),
        "time": datetime.fromisoformat(record.timestamp).timestamp() if record.timestamp else 0.0,
        "stamp": record.timestamp,
        "cwd": record.cwd,
        "branch": record.git_branch or "",
    }


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _said(record: TranscriptRecord, text: str) -> Iterator[AnyEvent]:
    if text.startswith("<task-notification>"):
        yield TaskEnd(
            id=record.id,
            task=_tagged(text, "task-id"),
            call=_tagged(text, "tool-use-id"),
            status=_tagged(text, "status"),
            summary=_tagged(text, "result") or _tagged(text, "summary"),
            **_origin(record),
        )
    elif text.startswith("<command-"):
        yield SlashCommand(id=record.id, name=_tagged(text, "command-name").lstrip("/"), **_origin(record))
    elif not record.is_meta:
        yield _prompt(record, text, record.origin)


def _said_mid_turn(record: TranscriptRecord, queued: Attachment) -> list[AnyEvent]:
    """A message that is typed while the agent works gets no `user` record."""
    text = results.text_of(queued.prompt)[:TEXT_CHARS]
    if not text or queued.is_meta or queued.command_mode not in (None, "prompt"):
        return []
    return [replace(_prompt(record, text, queued.origin), mid_turn=True)]


def _prompt(record: TranscriptRecord, text: str, origin: PromptOrigin | None) -> Prompt:
    kind = origin.kind if origin else ""
    human = kind in ("", "human") and not record.is_sidechain and not tools.is_machine_prompt(text)
    typed = human and kind == "human"
    by_hand = human and not results.is_scripted(record, typed)
    return Prompt(id=record.id, text=text, human=human, typed=typed, by_hand=by_hand, **_origin(record))


def _call(asked: Reply, use: ContentBlock, record: TranscriptRecord, answer: ContentBlock) -> Call:
    arguments = use.input if isinstance(use.input, dict) else {}
    kind = tools.KINDS.get(use.name, "other")
    text = results.text_of(answer.content)
    details = record.tool_use_result if isinstance(record.tool_use_result, Details) else _NO_DETAILS
    status = results.error_status(record, text) if answer.is_error else results.success_status(details, text)
    call = Call(id=use.id, tool=use.name, kind=kind, status=status, turn=asked.turn, **_origin(record))
    call.started, call.cwd, call.cwd_after = asked.time, asked.cwd, record.cwd
    call.tokens = asked.tokens
    call.salt = (record.id or record.session_id) if len(use.id) < _UNIQUE_ID_CHARS else ""
    output = results.unframed(text, status)
    if answer.is_error:
        call.exit_code, call.output = tools.failure_output(output)
        call.feedback = results.feedback(call.output) if status == "rejected" else ""
    elif kind in ("read", "search"):
        call.output = f"{len(output)} {crc32(output.encode()):08x}"
    else:
        call.output = head_and_tail(output.strip(), OUTPUT_CHARS)
    decider = record.permission_decision.source if record.permission_decision else ""
    call.asked = status in ("rejected", "unapproved") or decider.startswith("user")
    _add_input(call, arguments, details)
    return call


def _add_input(call: Call, arguments: dict[str, Any], details: Details) -> None:
    call.arguments = tools.parameters(call.kind, arguments)
    if call.kind == "shell":
        call.command = tools.string(arguments, "command")[:TEXT_CHARS]
        return
    call.text, call.paths = tools.input_text(arguments), tools.paths(arguments)
    if call.kind == "edit" and call.status == "ok":
        before = details.original_file if isinstance(details.original_file, str) else None
        call.changes = tuple([Change(*change) for change in tools.changes(arguments, before)])
    elif call.kind == "agent":
        call.name = tools.string(arguments, "subagent_type")
        call.child = details.agent_id if isinstance(details.agent_id, str) else ""
    elif call.kind == "skill":
        call.name = tools.string(arguments, "skill")


class ClaudeHistory(JsonlHistory):
    parser = ClaudeParser

    def addresses(self) -> list[str]:
        import glob  # Stop does not need it.

        projects = glob.escape(os.path.join(claude_config_dir(), "projects"))
        return glob.glob(os.path.join(projects, "*", "**", "*.jsonl"), recursive=True)

    def subagents(self, address: str) -> list[str]:
        found = self.in_folder(os.path.join(address.removesuffix(".jsonl"), "subagents"))
        return sorted(path for path in found if os.path.basename(path).startswith("agent-"))

    def recognises(self, address: str) -> bool:
        return True  # A transcript may begin with bookkeeping that names no session.


HISTORY = ClaudeHistory()
