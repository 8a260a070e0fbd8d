"""What a conversation did after it was shown a lesson. `held` has its one definition here."""

import re
from typing import Literal

import msgspec
from msgspec import Struct

from hotstove.core.events import EventBatch
from hotstove.core.hook_event import POST_TOOL
from hotstove.core.recall import FAILURE
from hotstove.core.storage.session_log import DELIVERIES, SessionLog
from hotstove.core.storage.store import Store
from hotstove.miner import machine_claims, tables
from hotstove.miner.calls.actions import shell_actions
from hotstove.miner.calls.attempts import Attempt
from hotstove.miner.calls.forms import fits, marks_of
from hotstove.shell.commands import program_name
from hotstove.shell.programs import is_name

# `held`: after the warning, the agent made the change itself, and did not make the mistake.
# `ignored`: it made the mistake. A line that came with the failure is always `unused`, since the fix would
# mostly have followed anyway.
Outcome = Literal["unused", "held", "ignored"]

PROOF_SESSIONS = 5
PROOF_SHARE = 0.8
_ORDINARY_USES = 3
_AGAINST = (
    r"(?i)\b(not|never|avoid|instead of|rather than|don't|stop)( (use|using|run|running|call|plain|bare))* $"
)
_FOR = r"(?i)\b(use|run|prefer|call|with|via|through|always) $"


class Delivery(Struct):
    session: str
    agent: str
    time: float
    event: str
    occasion: str
    outcome: Outcome


class NamedForm(Struct):
    has: list[str] = []


class Advice(Struct):
    """The commands that a lesson's text recommends, and those that it warns against."""

    works: list[NamedForm] = []
    fails: list[NamedForm] = []


def advice_in(text: str) -> Advice:
    """From the code spans of a text such as "Use `pnpm test`, not `npm test`."."""
    pieces, advice = text.split("`"), Advice([], [])
    for before, span in zip(pieces[:-1:2], pieces[1::2], strict=True):
        words = [word for action in shell_actions(span, "", "")[:1] for word in action.env + action.words]
        if words and (is_name(words[0]) or "=" in words[0] or "/" in words[0]):
            form = NamedForm(["^" + program_name(words[0].partition("=")[0]), *words[1:8]])
            if re.search(_AGAINST, before):
                advice.fails.append(form)
            elif re.search(_FOR, before):
                advice.works.append(form)
    return advice


def note(store: Store, batch: EventBatch) -> None:
    """Copy what the hooks showed from the session's log, which expires."""
    rows = [
        row for row in SessionLog(store, batch.session, DELIVERIES).rows() if row.get("agent") == batch.agent
    ]
    sql = "SELECT time FROM deliveries WHERE session = ? AND agent = ?"
    known = {time for (time,) in store.history.rows(sql, batch.session, batch.agent)} if rows else set()
    results, compacted = {call.id: call.time for call in batch.calls} if rows else {}, False
    for number, row in enumerate(rows):
        compacted = compacted or "compacted" in row
        if "lesson" in row and row["time"] not in known:
            # The transcript's own order decides wherever it can, since its clock need not be the hooks'.
            opens_the_turn = row["event"] != POST_TOOL and not compacted
            since = results.get(row["call"], 0.0 if opens_the_turn else row["time"])
            shown = [row[name] for name in ("lesson", "time", "event", "occasion")]
            advice = advice_in(row["text"]) if "text" in row else None
            store.history.write(
                "INSERT OR IGNORE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'unused')",
                *(batch.session, batch.agent, number, *shown, since, advice),
            )


def judge_warnings(
    store: Store, batch: EventBatch, attempts: list[Attempt], returns: dict[str, list[str]]
) -> set[str]:
    """Returns the lessons whose record changed. `returns` has the causes of lessons mined elsewhere."""
    sql = """SELECT rowid, lesson, since, forms, outcome FROM deliveries
        WHERE session = ? AND agent = ? AND occasion != ? AND outcome != 'ignored'"""
    rows = store.history.rows(sql, batch.session, batch.agent, FAILURE)
    mistakes = tables.lessons_of_conversation(store, batch.session, batch.agent) if rows else {}
    changed, of_machine = set(), machine_claims.read(store) if rows else {}
    for row, lesson, since, forms, old in rows:
        later = [each for each in attempts if each.call.started >= since < each.call.time]
        if claim := tables.claim(store, lesson, "works"):
            advice = Advice([NamedForm(msgspec.json.decode(claim[0]))])
        elif shared := of_machine.get(lesson):
            advice = Advice([NamedForm(shared.works)])
            if _outcome(advice, later) not in (None, old) and is_ordinary(store, shared.works, shared.since):
                advice = Advice()
        else:
            advice = msgspec.json.decode(forms, type=Advice) if forms else Advice()
        failed_again = any(
            each.cause in returns.get(lesson, ()) for attempt in later for each in attempt.failures
        )
        new = (
            "ignored" if failed_again or mistakes.get(lesson, 0.0) > since else _outcome(advice, later) or old
        )
        if new != old:
            store.history.write("UPDATE deliveries SET outcome = ? WHERE rowid = ?", new, row)
            changed.add(lesson)
    return changed


def is_ordinary(store: Store, works: list[str], before: float) -> bool:
    """Whether the agent wrote steps with these marks anyway, before there was a lesson."""
    return (
        sum(each.times for each in tables.passes_with(store, works) if each.first < before) >= _ORDINARY_USES
    )


def _outcome(advice: Advice, attempts: list[Attempt]) -> Outcome | None:
    def uses(forms: list[NamedForm], attempt: Attempt) -> bool:
        return any(
            fits(form.has, marks_of(action)) for form in forms if form.has for action in attempt.actions
        )

    following = [each for each in attempts if uses(advice.works, each)]
    # The recommended command may well contain the one that is warned against.
    if any(uses(advice.fails, each) for each in attempts if each not in following):
        return "ignored"
    return "held" if following else None


def of_lesson(store: Store, lesson: str) -> list[Delivery]:
    """Oldest first."""
    sql = (
        "SELECT session, agent, time, event, occasion, outcome FROM deliveries WHERE lesson = ? ORDER BY time"
    )
    return [Delivery(*row) for row in store.history.rows(sql, lesson)]


def proof(store: Store, lesson: str) -> str | None:
    """Why a lesson is `proven`, if it is."""
    sql = """SELECT count(*), total(ignored) FROM (
        SELECT max(outcome = 'ignored') AS ignored FROM deliveries
        WHERE lesson = ? AND outcome != 'unused' GROUP BY session
    )"""
    ((sessions, ignored),) = store.history.rows(sql, lesson)
    held = sessions - ignored
    return (
        "It has been followed in five sessions or more."
        if held >= max(PROOF_SESSIONS, PROOF_SHARE * sessions)
        else None
    )
