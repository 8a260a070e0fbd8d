"""Choosing the lines to say: a pure function of candidates, moment and what has been said."""

from __future__ import annotations

from hotstove.model.moment import SESSION_START
from hotstove.recall.matching import failing
from hotstove.recall.mined import DAY, is_withheld, worth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.recall.facts import Facts
    from hotstove.recall.index import Entry

# Why a lesson speaks. Each occasion has the lesson's budget to itself.
MATCH, AHEAD, FAILURE = "match", "ahead", "failure"
FRESH = 3 * DAY  # How long a lesson from one session may take a spare opening slot.
_TENTATIVE = 0


def occasion(entry: Entry, facts: Facts, now: float) -> str:
    """Empty if the lesson has no reason to speak."""
    if any(failing(entry["match"], facts)):
        return ""
    if "returns" not in entry:
        return MATCH
    if facts.moment.event == SESSION_START:
        fresh = now - entry["last_seen"] < FRESH and not facts.moment.agent
        return AHEAD if entry["trust"] > _TENTATIVE or fresh else ""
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
    withheld = is_withheld(facts.moment.session, settings["learn.holdout"])
    allowed = [
        (entry, why)
        for entry, why in due
        if said.count((entry["id"], why)) < entry["budget"]
        and not (why != MATCH and withheld)
        and not (why == AHEAD and (entry["id"], FAILURE) in said)
    ]
    chosen = sorted(allowed, key=lambda each: _rank(each[0], each[1], now))[: settings["learn.maxInject"]]
    guesses = [each for each in chosen if each[1] == AHEAD and each[0]["trust"] == _TENTATIVE]
    return [each for each in chosen if each not in guesses[1:]]


def _rank(entry: Entry, why: str, now: float) -> tuple[Any, ...]:
    """A failure's own lesson, then what people wrote, then warnings by what they are worth."""
    trust = entry["trust"]
    value = worth(entry["weight"], entry["last_seen"], now) if why == AHEAD else 0
    order = (FAILURE, MATCH, AHEAD).index(why)
    unsure = why == AHEAD and trust == _TENTATIVE
    return (order, -len(entry["match"]), unsure, -round(value, 3), -trust, -entry["score"], entry["id"])
