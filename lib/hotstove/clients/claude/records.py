"""Claude Code's transcripts, as events."""

import glob
import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec

from hotstove.base.limits import OUTPUT_CHARS, TEXT_CHARS
from hotstove.base.paths import claude_config_dir
from hotstove.base.text import head_and_tail
from hotstove.clients.claude import results, tools
from hotstove.clients.claude.results import Block, Details, Message, Record
from hotstove.model.events import AnyEvent, Call, Change, Compaction, Prompt, Reply, SlashCommand, TaskEnd

_OPEN_CALLS = 64  # A call that never gets its result must not be remembered for ever.
_record = msgspec.json.Decoder(Record).decode
_message = msgspec.json.Decoder(Message).decode
_details = msgspec.json.Decoder(Details).decode


def transcripts() -> list[str]:
    projects = glob.escape(os.path.join(claude_config_dir(), "projects"))
    return glob.glob(os.path.join(projects, "*", "**", "*.jsonl"), recursive=True)


def subagent_transcripts(transcript: str) -> list[str]:
    folder = glob.escape(os.path.join(transcript.removesuffix(".jsonl"), "subagents"))
    return sorted(glob.glob(os.path.join(folder, "**", "agent-*.jsonl"), recursive=True))


def recognises(head: bytes) -> bool:
    return b'"sessionId"' in head


class Parser:
    def __init__(self) -> None:
        self._open: dict[str, tuple[int, Record, str, Block]] = {}

    def unfinished(self) -> list[int]:
        return sorted({offset for offset, *_ in self._open.values()})

    def parse(self, line: bytes, offset: int) -> list[AnyEvent]:
        record = _record(line)
        if record.type == "assistant":
            return [self._reply(record, _message(record.message), offset)]
        if record.type == "user":
            return list(self._from_user(record, _message(record.message)))
        if record.subtype == "compact_boundary":
            return [Compaction(id=record.uuid, **_origin(record))]
        return []

    def _reply(self, record: Record, message: Message, offset: int) -> Reply:
        turn = message.id or record.uuid
        for block in message.content if isinstance(message.content, list) else ():
            if block.type == "tool_use":
                self._open[block.id] = (offset, record, turn, block)
                if len(self._open) > _OPEN_CALLS:
                    del self._open[next(iter(self._open))]
        text = head_and_tail(results.text_of(message.content), TEXT_CHARS)
        return Reply(id=record.uuid, turn=turn, text=text, **_origin(record))

    def _from_user(self, record: Record, message: Message) -> Iterator[AnyEvent]:
        blocks = message.content if isinstance(message.content, list) else []
        answers = [block for block in blocks if block.type == "tool_result"]
        for answer in answers:
            if opened := self._open.pop(answer.tool_use_id, None):
                yield _call(*opened[1:], record, answer)
        text = results.text_of(message.content)[:TEXT_CHARS]
        if text and not answers and not record.is_compact_summary:
            yield from _said(record, text)


def _seconds(record: Record) -> float:
    return datetime.fromisoformat(record.timestamp).timestamp()


def _origin(record: Record) -> dict[str, Any]:
    return {
        "session": record.session_id,
        "agent": record.agent_id or ("sidechain" if record.is_sidechain else ""),
        "time": _seconds(record),
        "stamp": record.timestamp,
        "cwd": record.cwd,
        "branch": record.git_branch or "",
    }


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _said(record: Record, text: str) -> Iterator[AnyEvent]:
    if text.startswith("<task-notification>"):
        yield TaskEnd(
            id=record.uuid,
            task=_tagged(text, "task-id"),
            call=_tagged(text, "tool-use-id"),
            status=_tagged(text, "status"),
            summary=_tagged(text, "result") or _tagged(text, "summary"),
            **_origin(record),
        )
    elif text.startswith("<command-"):
        yield SlashCommand(id=record.uuid, name=_tagged(text, "command-name").lstrip("/"), **_origin(record))
    elif not record.is_meta:
        kind = record.origin.kind if record.origin else ""
        human = kind in ("", "human") and not record.is_sidechain and not tools.is_machine_prompt(text)
        yield Prompt(
            id=record.uuid, text=text, human=human, typed=human and kind == "human", **_origin(record)
        )


def _call(asked: Record, turn: str, use: Block, record: Record, answer: Block) -> Call:
    arguments = use.input if isinstance(use.input, dict) else {}
    kind = tools.KINDS.get(use.name, "other")
    text = results.text_of(answer.content)
    detailed = kind in ("shell", "edit", "agent") and memoryview(record.tool_use_result)[0] == ord("{")
    details = _details(record.tool_use_result) if detailed else Details()
    status = results.error_status(record, text) if answer.is_error else results.success_status(details, text)
    exit_code, output = None, results.unframed(text, status)
    if answer.is_error:
        exit_code, output = tools.failure_output(output)
    changes = tools.changes(arguments, details.original_file) if kind == "edit" and status == "ok" else ()
    decider = record.permission_decision.source if record.permission_decision else ""
    origin: dict[str, Any] = _origin(record) | {"cwd": asked.cwd}
    return Call(
        id=use.id,
        tool=use.name,
        kind=kind,
        status=status,
        turn=turn,
        started=_seconds(asked),
        command=tools.string(arguments, "command")[:TEXT_CHARS] if kind == "shell" else "",
        text="" if kind == "shell" else tools.input_text(arguments),
        paths=tools.paths(arguments),
        changes=tuple([Change(*change) for change in changes]),
        output=head_and_tail(output.strip(), OUTPUT_CHARS),
        exit_code=exit_code,
        cwd_after=record.cwd,
        name=tools.string(arguments, "skill" if kind == "skill" else "subagent_type"),
        child=details.agent_id or "",
        feedback=output.partition(results.FEEDBACK_LEAD)[2].strip() if status == "rejected" else "",
        asked=status in ("rejected", "unapproved") or decider.startswith("user"),
        **origin,
    )
