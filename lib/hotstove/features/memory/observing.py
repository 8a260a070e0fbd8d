"""Making observations: from a session's events, from the reply that Stop is shown, and on request."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.paths import relative_to
from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line
from hotstove.core.events import Call, EventBatch, Prompt, Reply
from hotstove.core.storage.store import Store
from hotstove.features.memory import observation, observations, shown, summaries
from hotstove.features.memory.observation import Observation
from hotstove.learning.tables import memos, put_memo

INSIGHT_CHARS = 1000
_TARGET_CHARS = 80
_AFTERTHOUGHT = 2
_FILES = 100
_TOOLS = 50
_NAME_CHARS = 200
_TALLY = "observation"  # In memos: the counts of a session that has not yet earned an observation.


def observe(store: Store, batch: EventBatch, now: float) -> None:
    """A subagent's calls count for its session. Its turns and its words do not."""
    if not (batch.session and batch.events):
        return
    id, first = observation.id_of(batch.session), batch.events[0]
    seen = observations.get(store, id) or _tally(store, batch.session)
    seen = seen or Observation(id=id, session=batch.session, started=first.time, cwd=first.cwd)
    times = [seen.started, seen.time or seen.started, *[event.time for event in batch.events]]
    seen.started, seen.time = min(times), max(times)
    seen.duration_seconds = round(seen.time - seen.started)
    for call in batch.calls:
        _count(seen, call, store.project.root)
    if not batch.agent:
        _follow(seen, batch, shown.conclusions(store, batch.session))
    seen.salience = salience(seen)
    seen.profile = store.profile if batch.live or not seen.profile else seen.profile
    if seen.mutations or seen.shell_calls or seen.turns >= 2:
        # A session that goes on is current again, and this machine's own.
        current = replace(seen, state="active", superseded_by="", superseded_reason="", origin="")
        observations.save(store, seen if seen.forgotten else current)
    else:
        tally = replace(seen, summary="", conclusion="")
        put_memo(store, seen.session, "", _TALLY, tally, now)


def conclude(store: Store, session: str, reply: str) -> None:
    """Take the final reply from Stop itself: the transcript may not hold it yet."""
    id = observation.id_of(session)
    reply = summaries.without_quotations(reply, shown.conclusions(store, session))
    if (seen := observations.get(store, id)) and _concluded(seen, reply) != seen:
        with store.history.transaction():
            observations.save(store, _concluded(observations.get(store, id) or seen, reply))


def reflect(
    store: Store, summary: str, now: float, target: str = "internal", session: str = ""
) -> Observation:
    """Store an explicit insight."""
    summary, target = _checked(summary, "summary", INSIGHT_CHARS), _checked(target, "target", _TARGET_CHARS)
    insight = Observation(
        id=observation.id_of(f"{now!r} {target} {summary}"),
        kind="reflection",
        session=session,
        summary=summary,
        conclusion=clip(summary, summaries.CONCLUSION_CHARS)
        if summaries.substance(summary) or summary.count(" ") >= 2
        else "",
        target=target,
        salience=observation.INSIGHT_SALIENCE,
        time=now,
        started=now,
        cwd=scrub(store.project.root),
        branch=store.project.branch,
        profile=store.profile,
    )
    observations.save(store, insight)
    return insight


def salience(seen: Observation) -> float:
    work = 0.45 if seen.mutations else 0.15 if seen.shell_calls else 0.0
    return round(min(0.25 + work + 0.10 * (seen.turns >= 5) + 0.05 * (len(seen.files) >= 3), 0.95), 2)


def _checked(text: str, name: str, limit: int) -> str:
    line = one_line(text)
    if not line:
        raise UsageError(f"The {name} is empty.", "Give it some text.")
    if len(line) > limit:
        raise UsageError(f"The {name} has {len(line):,} characters; the limit is {limit:,}.", "Shorten it.")
    return one_line(scrub(text))


def _tally(store: Store, session: str) -> Observation | None:
    memo = memos(store, session, "").get(_TALLY)
    return msgspec.json.decode(memo, type=Observation) if memo else None


def _count(seen: Observation, call: Call, root: str) -> None:
    tool = call.tool[:_NAME_CHARS]
    if tool in seen.tool_counts or len(seen.tool_counts) < _TOOLS:
        seen.tool_counts[tool] = seen.tool_counts.get(tool, 0) + 1
    seen.shell_calls += call.kind == "shell"
    if call.status == "ok" and "commit" in call.command:
        seen.commit = summaries.commit_subject(call.command) or seen.commit
    if call.status != "ok" or call.kind not in ("read", "edit"):
        return
    seen.mutations += call.kind == "edit"
    for path in call.paths:
        name = _name(path, root, seen.cwd)
        for names in (seen.files, seen.changed) if call.kind == "edit" else (seen.files,):
            if name not in names and len(names) < _FILES:
                names.append(name)


@lru_cache(maxsize=4096)
def _name(path: str, root: str, cwd: str) -> str:
    """History from another checkout has another root: there, the folder that the session began in."""
    name = relative_to(relative_to(scrub(path), scrub(root)), scrub(cwd))
    return one_line(name)[:_NAME_CHARS]


def _follow(seen: Observation, batch: EventBatch, told: list[str]) -> None:
    """Only a reply that ends its turn is an answer. One that a call follows is narration."""
    answer = last = ""
    for event in batch.events:
        seen.branch = event.branch[:_NAME_CHARS] or seen.branch
        if isinstance(event, (Reply, Call)) and event.turn not in ("", seen.last_turn):
            seen.turns, seen.last_turn = seen.turns + 1, event.turn
        if isinstance(event, Reply):
            if event.text.strip():
                answer = last = event.text
        elif isinstance(event, Call):
            seen.unreported_edits += event.kind == "edit" and event.status == "ok"
            answer = ""
        elif isinstance(event, Prompt) and not event.mid_turn:
            _weigh(seen, summaries.without_quotations(answer, told))
            answer = ""
    _weigh(seen, summaries.without_quotations(answer, told))
    seen.summary = summaries.first_line(summaries.without_quotations(last, told)) or seen.summary


def _weigh(seen: Observation, answer: str) -> None:
    """The latest answer stands for the session, unless it is an afterthought to much more work."""
    said = summaries.conclusion(answer) if answer else ""
    if said and said != seen.conclusion:
        if _AFTERTHOUGHT * (seen.unreported_edits + 0.5) >= seen.conclusion_edits:
            seen.conclusion, seen.conclusion_edits = said, seen.unreported_edits
        seen.unreported_edits = 0


def _concluded(seen: Observation, reply: str) -> Observation:
    concluded = replace(seen, summary=summaries.first_line(reply) or seen.summary)
    _weigh(concluded, reply)
    return concluded
