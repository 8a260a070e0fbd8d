"""Choosing the lines to say: a pure function of candidates, moment and what has been said."""

from __future__ import annotations

from hotstove.model.moment import SESSION_START
from hotstove.recall.matching import failing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.recall.facts import Facts
    from hotstove.recall.index import Entry

# Why a lesson speaks. Each occasion has the lesson's budget to itself.
MATCH, AHEAD, FAILURE = "match", "ahead", "failure"


def occasion(entry: Entry, facts: Facts, now: float) -> str:
    """Empty if the lesson has no reason to speak."""
    if any(failing(entry["match"], facts)):
        return ""
    if "returns" not in entry:
        return MATCH
    if facts.moment.event == SESSION_START:
        return AHEAD
    if not facts.cues.isdisjoint(entry["returns"]):
        return FAILURE
    return "" if facts.cues.isdisjoint(entry["precursors"]) else AHEAD


def choose(
    due: list[tuple[Entry, str]],
    facts: Facts,
    told: list[dict[str, Any]],
    settings: dict[str, Any],
    now: float,
) -> list[tuple[Entry, str]]:
    """`told` is this conversation's deliveries since it was last compacted."""
    said = [(row.get("lesson"), row.get("occasion")) for row in told]
    within_budget = [(entry, why) for entry, why in due if said.count((entry["id"], why)) < entry["budget"]]
    return sorted(within_budget, key=_rank)[: settings["learn.maxInject"]]


def _rank(candidate: tuple[Entry, str]) -> tuple[Any, ...]:
    entry, why = candidate
    return (why != FAILURE, why == AHEAD, -len(entry["match"]), -entry["trust"], -entry["score"], entry["id"])
