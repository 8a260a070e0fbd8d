"""Calls to tools that do not exist, and failures of those that do."""

import re
from collections import Counter

from msgspec import Struct

from hotstove.base.limits import DAY
from hotstove.model.events import Call
from hotstove.model.stretch import Stretch
from hotstove.store import Store
from hotstove.store.caps import keep_last

NOTICE_AT = 5
_WINDOW = 30 * DAY
_WATCHED_CALLS = 10
_ROWS = 10_000
_FAILED = ("failed", "timeout", "invalid")
# What other clients call the same tools.
_SYNONYMS = {
    "shell": ("bash", "exec", "execute", "run", "shell", "terminal"),
    "read": ("cat", "open", "read", "view"),
    "edit": ("create", "edit", "multiedit", "patch", "replace", "write"),
    "search": ("find", "glob", "grep", "ls", "search"),
    "agent": ("agent", "subagent", "task"),
}


class Miss(Struct):
    tool: str
    misses: int
    recovered: int  # The intended tool was then called.
    unrecovered: int
    intended: str


class ToolFailures(Struct):
    tool: str
    failures: int


def notice(store: Store, now: float) -> str:
    """One line naming the most-missed tools of the last 30 days, or nothing below five misses."""
    lost = [miss for miss in misses(store, now - _WINDOW) if miss.unrecovered]
    if (total := sum(miss.unrecovered for miss in lost)) < NOTICE_AT:
        return ""
    named = ", ".join(f"{miss.tool} ({miss.unrecovered})" for miss in lost[:3])
    return (
        f"{total} calls in 30 days went to tools that do not exist, and not then to the right one: {named}. "
        "See `hotstove outcomes tools`."
    )


def misses(store: Store, since: float = 0.0) -> list[Miss]:
    query = """SELECT tool, count(*), sum(intended != ''), sum(intended = ''), max(intended)
        FROM tool_misses WHERE time >= ? GROUP BY tool ORDER BY 4 DESC, 2 DESC, tool"""
    return [Miss(*row) for row in store.history.rows(query, since)]


def failures(store: Store) -> list[ToolFailures]:
    rows = store.history.rows("SELECT tool, failures FROM tool_failures ORDER BY failures DESC, tool")
    return [ToolFailures(*row) for row in rows]


def observe(store: Store, stretch: Stretch) -> None:
    history, calls = store.history, stretch.calls
    watched = "SELECT rowid, tool, watch FROM tool_misses WHERE session = ? AND agent = ? AND watch > 0"
    for row, tool, watch in history.rows(watched, stretch.session, stretch.agent):
        update = "UPDATE tool_misses SET watch = ?, intended = ? WHERE rowid = ?"
        history.write(update, *_followed(tool, watch, calls), row)
    for position, call in enumerate(calls):
        if call.status == "unknown-tool":
            tool = _name(call.tool)
            later = [each for each in calls[position + 1 :] if not call.turn or each.turn != call.turn]
            miss = (call.session, call.agent, tool, call.time, *_followed(tool, _WATCHED_CALLS, later))
            history.write("INSERT INTO tool_misses VALUES (?, ?, ?, ?, ?, ?)", *miss)
            keep_last(store, "tool_misses", _ROWS)
    if failed := Counter(_name(call.tool) for call in calls if call.status in _FAILED):
        add = "INSERT INTO tool_failures VALUES (?1, ?2) ON CONFLICT DO UPDATE SET failures = failures + ?2"
        history.write_many(add, failed.items())
        keep_last(store, "tool_failures", _ROWS)


def _followed(tool: str, watch: int, calls: list[Call]) -> tuple[int, str]:
    """How many calls are left to watch, and the tool that was meant if it is among these."""
    real = [call for call in calls[:watch] if call.status != "unknown-tool"]
    intended = next((_name(call.tool) for call in real if _was_meant(tool, call)), "")
    return (0 if intended else max(watch - len(calls), 0)), intended


def _was_meant(missed: str, call: Call) -> bool:
    from difflib import SequenceMatcher

    wanted, called = _words(missed), _words(call.tool)
    if SequenceMatcher(None, "".join(wanted), "".join(called)).ratio() >= 0.8:
        return True
    plain = "__" not in missed and set(wanted) - {"apply", "cmd", "command", "file", "files", "str", "tool"}
    return bool(plain and plain <= set(_SYNONYMS.get(call.kind, ())))


def _words(tool: str) -> list[str]:
    """Without the name of an MCP server, which all of its tools share."""
    return [word.lower() for word in re.findall(r"[A-Z]*[^\W_A-Z]+|[A-Z]+", tool.rpartition("__")[2])]


def _name(tool: str) -> str:
    """A model can put anything in a tool's name."""
    found = re.search(r"[\w.:-]{1,80}", tool)
    return found[0] if found else "(unnamed)"
