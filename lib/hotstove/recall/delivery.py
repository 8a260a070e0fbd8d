"""Saying lessons to a conversation, and remembering that they were said."""

from __future__ import annotations

from hotstove.recall import ranking
from hotstove.recall.facts import Facts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.model.moment import Moment
    from hotstove.recall.index import Entry, Index
    from hotstove.store import Store

TOPIC = "told"
_ROOM = 8000  # With what else opens a session, this fits the client's 10,000 characters.
_HEADING = "hotstove lessons from earlier work on this project:"


def deliver(store: Store, index: Index, moment: Moment, now: float) -> list[Entry]:
    """The lessons to say now. They are recorded first: a budget that cannot be kept means silence."""
    facts = Facts(moment, store.project.root)
    due = [(entry, why) for entry in index.candidates(facts) if (why := ranking.occasion(entry, facts, now))]
    compacted = moment.source == "compact"
    if not (due and moment.session) and not compacted:
        return []
    from hotstove.store.journal import Journal

    journal = Journal(store, moment.session, TOPIC)
    where = {"agent": moment.agent, "time": now}
    with journal.lock:
        rows = [where | {"compacted": True}] if compacted else []
        chosen = ranking.choose(
            due, facts, in_context(journal.rows() + rows, moment.agent), index.settings, now
        )
        while sum([len(entry["text"]) + 1 for entry, _ in chosen]) > _ROOM:
            chosen.pop()
        rows += [
            where
            | {"lesson": entry["id"], "occasion": why, "event": moment.event, "call": moment.call}
            | ({"text": entry["text"]} if why == ranking.MATCH and "`" in entry["text"] else {})
            for entry, why in chosen
        ]
        if rows:
            journal.append(*rows)
    return [entry for entry, _ in chosen]


def in_context(rows: list[dict[str, Any]], agent: str) -> list[dict[str, Any]]:
    """A conversation's deliveries since it was last compacted."""
    told: list[dict[str, Any]] = []
    for row in rows:
        if row.get("agent") == agent:
            told = [] if row.get("compacted") else [*told, row]
    return told


def as_context(entries: list[Entry]) -> str:
    return "\n".join([_HEADING, *[entry["text"] for entry in entries]]) if entries else ""
