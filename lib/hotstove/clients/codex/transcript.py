"""Codex's rollouts, as events."""

import glob
import os
from datetime import datetime
from typing import Any

import msgspec

from hotstove.base.limits import KB, TEXT_CHARS
from hotstove.base.text import head_and_tail
from hotstove.clients.codex import calls
from hotstove.clients.codex.rollout import (
    AgentEnd,
    Exchange,
    Notice,
    RolloutItem,
    RolloutRecord,
    SessionMeta,
    Text,
    text_of,
)
from hotstove.clients.jsonl_history import JsonlHistory
from hotstove.core.events import AnyEvent, Compaction, Prompt, Reply, TaskEnd

_OPEN_CALLS = 64  # A call that never gets its result must not be remembered for ever.
_LATER_ROLLOUTS = 500  # How many are opened in search of a session's subagents.
_ROLLOUT = "rollout-*.jsonl"
_RUN_BY_A_PROGRAM = ("exec", "mcp")
_AGENT_ENDS = {"completed": "completed", "errored": "failed", "interrupted": "killed"}
_record = msgspec.json.Decoder(RolloutRecord).decode
_session = msgspec.json.Decoder(SessionMeta).decode
_notice = msgspec.json.Decoder(Notice).decode
_exchange = msgspec.json.Decoder(Exchange).decode
_texts = msgspec.json.Decoder(list[Text]).decode


def _head(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(KB)
    except OSError:  # Archived or deleted since it was listed.
        return b""


def _thread(path: str) -> str:
    """From rollout-TIME-THREAD.jsonl, or rollout-TIME-THREAD_ROLLOUT.jsonl once a thread is reverted."""
    return os.path.basename(path).removesuffix(".jsonl").partition("_")[0][-36:]


class CodexParser:
    """Only the first record names the session, and only the first of a turn its folder."""

    def __init__(self) -> None:
        self._session = SessionMeta()
        self._cwd = ""
        self._context: dict[str, int] = {}  # The offsets of the records that gave those two.
        self._open: dict[str, tuple[int, float, str, Exchange]] = {}
        self._turn = ""
        self._turn_is_over = True

    def unfinished(self) -> list[int]:
        return sorted([*self._context.values(), *[offset for offset, *_ in self._open.values()]])

    def parse(self, line: bytes, offset: int) -> list[AnyEvent]:
        record = _record(line)
        if 0 < record.ordinal < (self._session.subagent_history_start_ordinal or 0):
            return []
        if record.type == "event_msg":
            return self._noticed(record, _notice(record.payload), offset)
        if record.type == "response_item":
            return self._exchanged(record, _exchange(record.payload), offset)
        if record.type == "compacted":
            return [Compaction(**self._origin(record, f"{record.timestamp} compacted"))]
        # A fork repeats its original's session_meta after its own.
        if record.type == "turn_context" or (record.type == "session_meta" and not self._session.id):
            found = _session(record.payload)
            self._session = found if record.type == "session_meta" else self._session
            self._cwd, self._context[record.type] = found.cwd or self._cwd, offset
        return []

    def _noticed(self, record: RolloutRecord, notice: Notice, offset: int) -> list[AnyEvent]:
        # Rollouts of older versions have these two in place of items.
        if notice.type in ("user_message", "agent_message") and isinstance(notice.message, str):
            origin = self._origin(record, f"{record.timestamp} {offset}")
            return [self._said(notice.type == "user_message", notice.message, origin)]
        item = notice.item
        if notice.type != "item_completed" or item is None:
            return []
        origin = self._origin(record, item.id)
        if item.type == "SubAgentActivity":
            return self._agent_activity(item, origin)
        if item.id in self._open:
            return []
        if item.type in ("UserMessage", "AgentMessage"):
            return [self._said(item.type == "UserMessage", text_of(_texts(item.content)), origin)]
        started = notice.started_at_ms / 1000 if notice.started_at_ms else origin["time"]
        call = calls.from_item(item, origin | {"turn": self._turn, "started": started})
        return [call] if call else []

    def _said(self, by_user: bool, text: str, origin: dict[str, Any]) -> AnyEvent:
        if by_user:
            self._turn_is_over = True
            human, source = not origin["agent"], self._session.source
            by_hand = human and not isinstance(source, dict) and source not in _RUN_BY_A_PROGRAM
            return Prompt(text=text[:TEXT_CHARS], human=human, by_hand=by_hand, **origin)
        return Reply(turn=self._in_turn(origin["id"]), text=head_and_tail(text, TEXT_CHARS), **origin)

    def _exchanged(self, record: RolloutRecord, exchange: Exchange, offset: int) -> list[AnyEvent]:
        if not (id := exchange.call_id):
            return (
                self._agent_end(record, text_of(_texts(exchange.content))) if exchange.role == "user" else []
            )
        if exchange.type in ("function_call", "custom_tool_call"):
            origin, turn = self._origin(record, f"{id} asked"), self._in_turn(id)
            self._open[id] = (offset, origin["time"], turn, exchange)
            if len(self._open) > _OPEN_CALLS:
                del self._open[next(iter(self._open))]
            return [Reply(turn=turn, **origin)]
        self._turn_is_over = True
        return self._answered(exchange, self._origin(record, id))

    def _answered(self, result: Exchange, origin: dict[str, Any], child: str = "") -> list[AnyEvent]:
        if origin["id"] not in self._open:
            return []
        _, started, turn, request = self._open.pop(origin["id"])
        call = calls.from_result(request, result, origin | {"turn": turn, "started": started}, child)
        return [call] if call else []

    def _agent_activity(self, item: RolloutItem, origin: dict[str, Any]) -> list[AnyEvent]:
        """Under newer models only these items give a subagent's id, so its start stands for the result."""
        if item.kind == "started":
            return self._answered(Exchange(), origin, item.agent_thread_id)
        status = _AGENT_ENDS.get(str(item.kind))
        return [TaskEnd(task=item.agent_thread_id, status=status, **origin)] if status else []

    def _agent_end(self, record: RolloutRecord, text: str) -> list[AnyEvent]:
        if not text.startswith("<subagent_notification>"):
            return []
        end = msgspec.json.decode(text.partition(">")[2].rpartition("</")[0], type=AgentEnd)
        status, summary = (end.status, "") if isinstance(end.status, str) else min(end.status.items())
        return [
            TaskEnd(
                task=end.agent_path,
                status=_AGENT_ENDS.get(status, "killed"),
                summary=head_and_tail(summary or "", TEXT_CHARS),
                **self._origin(record, f"{end.agent_path} {status}"),
            )
        ]

    def _in_turn(self, id: str) -> str:
        """Replies carry no id, so one is named after its first block and lasts until a result."""
        if self._turn_is_over:
            self._turn, self._turn_is_over = id, False
        return self._turn

    def _origin(self, record: RolloutRecord, id: str) -> dict[str, Any]:
        meta = self._session
        session = meta.session_id or meta.id
        return {
            "id": id,
            "session": session,
            "agent": "" if meta.id == session else meta.id,
            "time": datetime.fromisoformat(record.timestamp).timestamp(),
            "stamp": record.timestamp,
            "cwd": self._cwd,
            "branch": (meta.git and meta.git.branch) or "",
        }


class CodexHistory(JsonlHistory):
    parser = CodexParser

    def addresses(self) -> list[str]:
        home = glob.escape(os.path.expanduser(os.environ.get("CODEX_HOME") or f"~{os.sep}.codex"))
        folders = ("sessions/*/*/*", "archived_sessions")
        return [path for folder in folders for path in glob.glob(os.path.join(home, folder, _ROLLOUT))]

    def subagents(self, address: str) -> list[str]:
        """They lie among the rollouts that began later, in sessions/YYYY/MM/DD, and name the same session."""
        root, *date = os.path.dirname(address).rsplit(os.sep, 3)
        if len(date) != 3 or not all(map(str.isdecimal, date)):
            return []
        every_day, thread, first = os.path.join(glob.escape(root), "*", "*", "*"), _thread(address), address
        if not address.endswith(f"{thread}.jsonl"):  # A subagent may have begun before the revert.
            first = min([address, *glob.glob(f"{every_day}/rollout-*-{glob.escape(thread)}.jsonl")])
        days = [day for day in glob.glob(every_day) if day >= os.path.dirname(first)]
        later = [path for day in days for path in glob.glob(f"{glob.escape(day)}/{_ROLLOUT}") if path > first]
        mark = f'"session_id":"{thread}"'.encode()
        others = sorted(path for path in later if _thread(path) != thread)
        return [path for path in others[-_LATER_ROLLOUTS:] if mark in _head(path)]

    def recognises(self, address: str) -> bool:
        return b'"session_meta"' in _head(address).partition(b'"payload"')[0]


HISTORY = CodexHistory()
