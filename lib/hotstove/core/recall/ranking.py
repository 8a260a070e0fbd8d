"""Choosing the lessons to show: a pure function of the candidates, the event and what was shown before."""

from hotstove.base.json_lines import JsonObject
from hotstove.core.recall import AHEAD, FAILURE, MATCH, Due, Entry
from hotstove.core.recall.context import MatchContext
from hotstove.core.recall.matching import failing, in_scope

ALREADY_READ = "already-read"  # In a row of `shown`: a lesson that the agent's own instructions hold.


def occasion(entry: Entry, context: MatchContext, now: float) -> str:
    """Empty if the lesson is not due."""
    if any(failing(entry["match"], context)):
        return ""
    if "returns" not in entry:
        return MATCH if in_scope(entry, context) else ""
    # A mined lesson names its folder, and so may come before the agent goes there.
    why = context.miner.occasion(entry, context, now)
    return "" if why == AHEAD and "folder" in entry and not context.may_lead_to(entry["folder"]) else why


def choose(
    due: list[Due], context: MatchContext, shown: list[JsonObject], settings: JsonObject, now: float
) -> list[Due]:
    """`shown` is this conversation's deliveries since it was last compacted."""
    spent = [(row.get("lesson"), row.get("occasion")) for row in shown]
    in_budget = [(entry, why) for entry, why in due if spent.count((entry["id"], why)) < entry["budget"]]
    if known := {row[ALREADY_READ] for row in shown if ALREADY_READ in row}:
        in_budget = [
            (it, why) for it, why in in_budget if it["id"] not in known or why == FAILURE or it["match"]
        ]
    ranked = sorted(in_budget, key=lambda each: _rank(each[0], each[1], context, now))
    return context.miner.allowed(ranked, context.event, shown, settings, now)[: settings["learn.maxInject"]]


def _rank(entry: Entry, why: str, context: MatchContext, now: float) -> tuple[float | str, ...]:
    """A failure's own lesson, then what people wrote, then warnings by what they are worth."""
    trust = entry["trust"]
    worth = context.miner.worth(entry, now) if why == AHEAD else 0
    order = (FAILURE, MATCH, AHEAD).index(why)
    return (order, -len(entry["match"]), -round(worth, 3), -trust, -entry["score"], entry["id"])
