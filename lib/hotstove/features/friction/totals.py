"""Friction added up by check, file and command, and who is held up at this moment."""

import re
from collections.abc import Callable

from msgspec import Struct

from hotstove.base.text import counted
from hotstove.core.storage.store import Store
from hotstove.features.friction import permissions, tables
from hotstove.features.friction.agents import Session
from hotstove.features.friction.cycles import Streak
from hotstove.features.friction.entries import HEADINGS, UNRESOLVED, ReportEntry, code
from hotstove.features.friction.permissions import Approval, Request
from hotstove.features.friction.stuck import Block

_EXHAUSTED = "correction_exhausted"
_FEEDBACK = "Feedback from other agents"


class FrictionTotal(Struct):
    subject: str
    entries: list[ReportEntry]

    @property
    def last(self) -> float:
        return max(each.time for each in self.entries)

    def values(self, key: str) -> list[int]:
        """Agents may publish entries of any category, with any body."""
        return [value for each in self.entries if isinstance(value := each.body.get(key), int)]

    @property
    def unresolved(self) -> int:
        return sum(each.title.endswith(UNRESOLVED) for each in self.entries)

    @property
    def agents(self) -> list[str]:
        named = (each.body.get(key) for each in self.entries for key in ("agents", "violator", "owner"))
        lists = (each if isinstance(each, list) else [each] for each in named if each)
        return list(dict.fromkeys(str(name) for names in lists for name in names))


class HeldUp(Struct):
    agent: str
    what: str
    since: float


class FrictionTotals(Struct):
    checks: list[FrictionTotal]
    files: list[FrictionTotal]
    waits: list[FrictionTotal]
    commands: list[Approval]
    first_asked: dict[str, float]  # By the class of command.
    notes: list[ReportEntry]  # What agents published, newest first.


def totals(store: Store) -> FrictionTotals:
    """From the records, since the Markdown report leaves out routine ones. The largest come first."""
    found: dict[str, list[ReportEntry]] = {}
    for _, entry in tables.flushed_entries(store):
        found.setdefault(entry.category, []).append(entry)
    checks = _grouped(found.pop("recovery_cycles", []), _check)
    files = _grouped(found.pop("conflict_event", []), _file)
    waits = _grouped(found.pop("stuck_duration", []), lambda it: str(it.body.get("blocked_on") or it.title))
    asked = {str(it.body.get("command_class")): it.time for it in found.pop("permission_pattern", [])}
    found.pop(_EXHAUSTED, None)  # Its cycles are counted with their check.
    return FrictionTotals(
        checks=sorted(checks, key=lambda each: -sum(each.values("count"))),
        files=sorted(files, key=lambda each: -len(each.entries)),
        waits=sorted(waits, key=lambda each: -sum(each.values("duration_seconds"))),
        commands=permissions.approvals(store),
        first_asked=asked,
        notes=sorted((each for entries in found.values() for each in entries), key=lambda each: -each.time),
    )


def held_up(store: Store, now: float) -> list[HeldUp]:
    """In sessions that are still running. Longest first."""

    def running(session: str) -> Session | None:
        found = tables.get_state(store, Session, session)
        return found if found and not found.is_over(now) else None

    found = [
        HeldUp(each.agent.name, f"is waiting on {each.on}", each.since)
        for each in tables.states(store, Block)
        if running(each.session)
    ]
    found += [
        HeldUp(each.agent.name, f"asked for permission for {code(each.classes[0][0])}", each.since)
        for each in tables.states(store, Request)
        if not each.answered and running(each.session)
    ]
    found += [
        HeldUp(each.agent.name, _still_failing(each), session.last)
        for each in tables.states(store, Streak)
        if each.exhausted and (session := running(each.session))
    ]
    return sorted(found, key=lambda each: each.since)


def topic(entry: ReportEntry) -> str:
    return HEADINGS.get(entry.category) or entry.category.replace("_", " ").capitalize()


def _still_failing(streak: Streak) -> str:
    tries = counted(streak.count, "time")
    return (
        f"has failed {code(streak.command)} {tries} in a row" if streak.command else f"was sent back {tries}"
    )


def _grouped(entries: list[ReportEntry], subject: Callable[[ReportEntry], str]) -> list[FrictionTotal]:
    groups: dict[str, list[ReportEntry]] = {}
    for entry in entries:
        groups.setdefault(subject(entry), []).append(entry)
    return [FrictionTotal(*group) for group in groups.items()]


def _check(entry: ReportEntry) -> str:
    """Only the title names it: the body's fields are fixed by the broker's protocol."""
    named = re.search(r" with (`[^`]+`)", entry.title)
    return named[1] if named else _FEEDBACK


def _file(entry: ReportEntry) -> str:
    return code(str(entry.body["file"])) if entry.body.get("file") else "No file was named"
