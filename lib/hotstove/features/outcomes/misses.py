"""Calls to tools that do not exist, and failures of those that do."""

import re
from collections import Counter

from msgspec import Struct

from hotstove.base.limits import DAY
from hotstove.core.events import Call, EventBatch
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import tables

NOTICE_AT = 5
_WINDOW = 30 * DAY
_WATCHED_CALLS = 10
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
    return [Miss(*row) for row in tables.misses_since(store, since)]


def failures(store: Store) -> list[ToolFailures]:
    return [ToolFailures(*row) for row in tables.failures(store)]


def observe(store: Store, batch: EventBatch) -> None:
    calls = batch.calls
    for row, tool, watch in tables.open_misses(store, batch.session, batch.agent):
        tables.update_miss(store, row, *_followed(tool, watch, calls))
    for position, call in enumerate(calls):
        if call.status == "unknown-tool":
            tool = _name(call.tool)
            later = [each for each in calls[position + 1 :] if not call.turn or each.turn != call.turn]
            tables.add_miss(store, call, tool, *_followed(tool, _WATCHED_CALLS, later))
    if failed := Counter(_name(call.tool) for call in calls if call.status in _FAILED):
        tables.add_failures(store, failed)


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
