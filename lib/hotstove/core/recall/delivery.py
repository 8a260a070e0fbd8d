"""Showing lessons to a conversation, and recording that they were shown."""

from hotstove.base.errors import Unavailable
from hotstove.base.json_lines import JsonObject
from hotstove.core.hook_event import SESSION_START, HookEvent
from hotstove.core.recall import AHEAD, FAILURE, MATCH, Due, Entry, ranking
from hotstove.core.recall.context import MatchContext, MinerRules
from hotstove.core.recall.index_file import Index
from hotstove.core.recall.matching import keys_in
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.session_log import DELIVERIES, SessionLog, spare_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST_CHARS = 8000  # With what else opens a session, this fits the client's 10,000 characters.
_HEADING = "hotstove lessons from earlier work on this project{}:"
_MOST_ROUNDS = 10


def deliver(
    files: StoreFiles,
    index: Index,
    event: HookEvent,
    miner: MinerRules,
    now: float,
    is_read: "Callable[[Entry], bool] | None" = None,
) -> list[Entry]:
    """The lessons to show now. They are recorded first, which keeps each within its budget.

    One that `is_read` already gives its line to the next, and is kept for its failure.
    """
    context = MatchContext(event, files.project, miner)
    candidates = index.candidates(event.name, keys_in(context, index.families(event.name)))
    due = [(entry, why) for entry in candidates if (why := ranking.occasion(entry, context, now))]
    compacted = event.source == "compact"
    rules = index.rules if event.name == SESSION_START else []  # The block of facts shows these.
    if not ((due or rules) and event.session) and not compacted:
        return []
    where = {"agent": event.agent, "time": now}

    def choose(due: list[Due], earlier: list[JsonObject]) -> tuple[list[Entry], list[JsonObject]]:
        """The lessons, and the rows that record them."""
        rows = [where | {"compacted": True}] if compacted else []
        shown = in_context(earlier + rows, event.agent)
        chosen = ranking.choose(due, context, shown, index.settings, now)
        for _ in range(_MOST_ROUNDS):
            if not (known := [entry["id"] for entry, _ in chosen if is_read and is_read(entry)]):
                break
            rows += [where | {ranking.ALREADY_READ: id} for id in known]
            due = [(entry, why) for entry, why in due if entry["id"] not in known]
            chosen = ranking.choose(due, context, shown, index.settings, now)
        while sum([len(entry["text"]) + 1 for entry, _ in chosen]) > _MOST_CHARS:
            chosen.pop()
        new_rules = [(each, MATCH) for each in rules if all(row.get("lesson") != each["id"] for row in shown)]
        rows += [
            where
            | {"lesson": entry["id"], "occasion": why, "event": event.name, "call": event.call}
            | ({"text": _advice(entry)} if why != FAILURE and "`" in _advice(entry) else {})
            for entry, why in chosen + new_rules
        ]
        return [entry for entry, _ in chosen], rows

    earlier: list[JsonObject] = []
    for is_spare in (False, True):
        try:
            if is_spare and not (spare := spare_folder(files)):
                break
            log = SessionLog(files, event.session, DELIVERIES, spare if is_spare else None)
            with log.lock:
                chosen, rows = choose(due, earlier + log.rows())
                if rows:
                    log.append_clean(*rows)
            return chosen
        except Unavailable as error:
            if isinstance(error.__cause__, BlockingIOError):  # Its holder may be showing the same lessons.
                raise
            earlier = earlier if is_spare else _readable_rows(SessionLog(files, event.session, DELIVERIES))
    # Nothing can be recorded, so a lesson may be repeated. Warnings ahead of a mistake are not worth that.
    return choose([(entry, why) for entry, why in due if why != AHEAD], earlier)[0]


def _readable_rows(log: SessionLog) -> list[JsonObject]:
    try:
        return log.rows()
    except Unavailable:
        return []


def used_up(
    files: StoreFiles, index: Index, entries: list[Entry], event: HookEvent, miner: MinerRules, now: float
) -> list[tuple[str, str]]:
    """Each lesson's id with an occasion on which this conversation will not get it, until it is compacted."""
    shown = in_context(SessionLog(files, event.session, DELIVERIES).rows(), event.agent)
    context = MatchContext(event, files.project, miner)
    return [
        (entry["id"], why)
        for entry in entries
        for why in ((FAILURE, AHEAD) if "returns" in entry else (MATCH,))
        if (why == AHEAD and miner.is_known_to(entry, event))
        or not ranking.choose([(entry, why)], context, shown, index.settings, now)
    ]


def _advice(entry: Entry) -> str:
    """The words by which its effect is judged."""
    return str(entry.get("advice") or entry["text"])


def in_context(rows: list[JsonObject], agent: str) -> list[JsonObject]:
    """A conversation's deliveries since it was last compacted."""
    shown: list[JsonObject] = []
    for row in rows:
        if row.get("agent") == agent:
            shown = [] if row.get("compacted") else [*shown, row]
    return shown


def as_context(entries: list[Entry]) -> str:
    heading = _HEADING.format(" and this machine" * any("machine" in entry for entry in entries))
    return "\n".join([heading, *[entry["text"] for entry in entries]]) if entries else ""
