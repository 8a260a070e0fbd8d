"""Entries of the report, each of which is also an `agent.learning` record."""

import json
import time
from typing import Any

from msgspec import Struct

from hotstove.base.errors import UsageError
from hotstove.base.fnv import fnv1a
from hotstove.base.text import one_line

SUPERVISOR = "supervisor"
UNRESOLVED = "(unresolved at session end)"
OTHER = "Other learnings"
HEADINGS = {
    "conflict_event": "Conflict events",
    "stuck_duration": "Where agents got stuck",
    "recovery_cycles": "Recovery cycles",
    "permission_pattern": "Permission patterns",
    "recurring_failure_shape": "Recurring failure shapes",
    "doc_gap": "Documentation gaps",
    "adr_drift": "ADR / architectural drift",
    "scope_mistake": "Scope-mistake signals",
    "tooling_friction": "Tooling friction",
}
BRANCH_SCOPED = ("stuck_duration", "recovery_cycles")


class ReportEntry(Struct, kw_only=True):
    category: str
    title: str
    body: dict[str, Any]
    time: float
    session: str = ""
    agent: str = SUPERVISOR
    branch: str = ""
    detail: str = ""  # Follows the title in the report.
    routine: bool = False  # A record with no bullet, since the report has enough like it.
    queued: float = 0.0
    logged: bool = False  # It came through the broker, whose log already has it.

    @property
    def message(self) -> dict[str, Any]:
        branch = self.branch if self.category in BRANCH_SCOPED else ""
        payload = {
            "id": record_id(self.category, branch, self.body, self.time),
            "agent_id": self.agent,
            **({"branch_id": branch} if branch else {}),
            "category": self.category,
            "title": self.title,
            "body": self.body,
            "timestamp": stamp(self.time),
        }
        return {"type": "agent.learning", "agent_id": self.agent, "payload": payload}


def record_id(category: str, branch: str, body: dict[str, Any], seconds: float) -> str:
    return fnv1a(f"{category}|{branch}|{canonical(body)}|{stamp(seconds)[:13]}")


def canonical(value: object) -> str:
    """The form of a body that its id is taken over."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{canonical(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, list):
        return "[" + ",".join(canonical(item) for item in value) + "]"
    if isinstance(value, float) or (isinstance(value, int) and not -(2**63) <= value < 2**64):
        raise UsageError(
            f"The body holds {value!r:.40}, and only whole numbers of 64 bits give a stable id.",
            "Round it, or put it in quotes.",
        )
    return json.dumps(value, ensure_ascii=False)


def stamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def code(text: str) -> str:
    """As a Markdown code span, which the text cannot close."""
    return "`" + one_line(text).replace("`", "'") + "`"
