"""Choosing the lines to say: a pure function of candidates, moment and what has been said."""

from __future__ import annotations

from hotstove.base.limits import DAY
from hotstove.model.moment import SESSION_START
from hotstove.recall.matching import failing
from hotstove.recall.mined import is_withheld, worth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.recall.facts import Facts
    from hotstove.recall.index import Entry

# Why a lesson speaks. Each occasion has the lesson's budget to itself.
MATCH, AHEAD, FAILURE = "match", "ahead", "failure"
FRESH = 3 * DAY  # How long a lesson from one session may take a spare opening slot.
_TENTATIVE = 0
# The most warnings that a conversation may have had, for it to get one more: from a tentative lesson as it
# opens, from an established one as it opens (unless its mistake is common), and from each on a precursor.
# The setting THRIFT, which rises with the lines that recent sessions were told, picks the row. Past the
# first, a lesson that has already warned is not said again with its failure.
RATIONS = ((2, 2, 5, 6), (2, 2, 5, 6), (2, 2, 4, 6), (1, 2, 3, 5), (0, 2, 2, 4), (0, 2, 0, 3), (0, 1, 0, 2))
THRIFT = "thrift"
_COMMON = 0.15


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
    if entry.get("taught_by") == facts.moment.session and not facts.moment.agent:
        return ""  # This conversation found the fix itself.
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
    thrift = settings.get(THRIFT, 0)
    allowed = [
        (entry, why)
        for entry, why in due
        if said.count((entry["id"], why)) < entry["budget"]
        and not (why != MATCH and withheld)
        and not (why == AHEAD and (entry["id"], FAILURE) in said)
        and not (why == FAILURE and thrift and (entry["id"], AHEAD) in said)
    ]
    # A subagent has a narrow task, so fewer of the project's mistakes lie in its way.
    warned = sum(why == AHEAD for _, why in said) + bool(facts.moment.agent)
    chosen: list[tuple[Entry, str]] = []
    opening, rations = facts.moment.event == SESSION_START, RATIONS[thrift]
    for entry, why in sorted(allowed, key=lambda each: _rank(each[0], each[1], now)):
        if why != AHEAD or warned < _ration(entry, opening, rations, chosen, now):
            chosen.append((entry, why))
            warned += why == AHEAD
    return chosen[: settings["learn.maxInject"]]


def _ration(
    entry: Entry, opening: bool, rations: tuple[int, ...], chosen: list[tuple[Entry, str]], now: float
) -> int:
    """Each warning costs attention, so the more a conversation has had, the more the next must be worth."""
    spare, openers, guesses, warnings = rations
    if entry["trust"] == _TENTATIVE:
        guessed = any(why == AHEAD and other["trust"] == _TENTATIVE for other, why in chosen)
        return 0 if guessed else spare if opening else guesses
    return openers if opening and worth(entry["weight"], entry["last_seen"], now) < _COMMON else warnings


def _rank(entry: Entry, why: str, now: float) -> tuple[Any, ...]:
    """A failure's own lesson, then what people wrote, then warnings by what they are worth."""
    trust = entry["trust"]
    value = worth(entry["weight"], entry["last_seen"], now) if why == AHEAD else 0
    order = (FAILURE, MATCH, AHEAD).index(why)
    unsure = why == AHEAD and trust == _TENTATIVE
    return (order, -len(entry["match"]), unsure, -round(value, 3), -trust, -entry["score"], entry["id"])
