"""Whether an answer rests on files that the session read. A verdict is a record, and never blocks."""

import os
from typing import Literal

from msgspec import Struct

from hotstove.base.fnv import fnv1a
from hotstove.base.paths import relative_to
from hotstove.base.redact import scrub
from hotstove.base.text import encodable
from hotstove.core.events import Call, EventBatch
from hotstove.core.storage.store import Store
from hotstove.features.evidence.settings import EvidenceSettings

Outcome = Literal[
    "not_applicable", "insufficient_evidence", "uncited_evidence", "partially_verified", "verified"
]
REASONS: dict[Outcome, str] = {
    "not_applicable": "evidence_not_required",
    "insufficient_evidence": "no_successful_concrete_evidence",
    "uncited_evidence": "evidence_not_cited",
    "partially_verified": "cited_target_not_recorded",
    "verified": "cited_evidence_recorded",
}
_SOURCES = 50_000
_VERDICTS = 20_000
_REQUIREMENTS = 1000
_LISTED = 50


class Source(Struct, frozen=True):
    target: str  # Relative to the project.
    version: int
    digest: str  # SHA-256 of what the call returned, as far as the reader keeps it.
    tool: str
    call: str
    time: float


class EvidenceVerdict(Struct, kw_only=True, rename="camel"):
    session: str
    verdict: Outcome
    reason_codes: list[str]
    cited: list[Source] = []  # The latest version of each recorded file that the answer names.
    unrecorded: list[str] = []  # Named, and never read.
    sources: int = 0
    answer: str = ""  # A digest. The answer itself is not kept.
    profile: str = ""
    time: float = 0.0


def require(store: Store, session: str, now: float, on: bool = True) -> None:
    with store.history.transaction():
        store.history.write("DELETE FROM evidence_requirements WHERE session = ?", session)
        if on:
            store.history.write("INSERT INTO evidence_requirements VALUES (?, ?)", session, now)
            dropped = "SELECT session FROM evidence_requirements ORDER BY time DESC LIMIT -1 OFFSET ?"
            store.history.write(
                f"DELETE FROM evidence_requirements WHERE session IN ({dropped})", _REQUIREMENTS
            )


def is_required(store: Store, session: str) -> bool:
    sql = "SELECT 1 FROM evidence_requirements WHERE session = ?"
    return store.config[EvidenceSettings].required or bool(store.history.value(sql, scrub(session)))


def record_sources(store: Store, batch: EventBatch) -> None:
    """What a subagent read is hidden from the conversation that answers, so it is no source."""
    calls = [call for call in batch.calls if call.kind in ("read", "search") and call.status == "ok"]
    if batch.agent or not calls or not is_required(store, batch.session):
        return
    latest = {source.target: source for source in sources(store, batch.session)}
    for call in calls:
        if target := _target(call, store.project.root):
            digest, last = fnv1a(call.output), latest.get(target)
            if last is None or last.digest != digest:
                new = Source(target, last.version + 1 if last else 1, digest, call.tool, call.id, call.time)
                row = (batch.session, target, new.version, digest, call.tool, call.id, call.time)
                store.history.write("INSERT INTO evidence_sources VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
                latest[target] = new
    store.history.keep_last("evidence_sources", _SOURCES)


def close_turn(store: Store, session: str, answer: str, now: float) -> None:
    """A repeated Stop adds nothing, and a session that needs no evidence gets one verdict in all."""
    required = is_required(store, session)
    if not required and _last_outcome(store, session) == "not_applicable":
        return
    verdict = _judged(store, session, answer) if required else _verdict(session, "not_applicable")
    last = verdicts(store, session, 1)
    if not last or _essence(last[0]) != _essence(verdict):
        verdict.time, verdict.profile = now, store.profile
        with store.history.transaction():
            store.history.write("INSERT INTO evidence_verdicts VALUES (?, ?, ?)", session, now, verdict)
            store.history.keep_last("evidence_verdicts", _VERDICTS)


def _last_outcome(store: Store, session: str) -> object:
    """Cheaper than decoding the verdict, which most Stops then need not do."""
    sql = "SELECT json_extract(verdict, '$.verdict') FROM evidence_verdicts WHERE session = ?"
    return store.history.value(f"{sql} ORDER BY rowid DESC LIMIT 1", scrub(session))


def sources(store: Store, session: str) -> list[Source]:
    """In the order that they were read."""
    columns = "target, version, digest, tool, call, time"
    sql = f"SELECT {columns} FROM evidence_sources WHERE session = ? ORDER BY rowid"
    return [Source(*row) for row in store.history.rows(sql, scrub(session))]


def verdicts(
    store: Store, session: str | None = None, limit: int = 20, profile: str | None = None
) -> list[EvidenceVerdict]:
    """Newest first."""
    given = {"session": session, "json_extract(verdict, '$.profile')": profile}
    wanted = {column: scrub(value) for column, value in given.items() if value is not None}
    condition = " AND ".join(f"{column} = ?" for column in wanted) or "1"
    sql = f"SELECT verdict FROM evidence_verdicts WHERE {condition} ORDER BY rowid DESC LIMIT ?"
    return store.history.records(EvidenceVerdict, sql, *wanted.values(), limit)


def _judged(store: Store, session: str, answer: str) -> EvidenceVerdict:
    from hotstove.features.evidence.citations import citations

    latest = {source.target: source for source in sources(store, session)}
    cited, unrecorded = citations(answer, list(latest), store.project.root)
    outcome: Outcome = "partially_verified" if unrecorded else "verified"
    verdict = _verdict(
        session, outcome if cited else "uncited_evidence" if latest else "insufficient_evidence"
    )
    verdict.cited, verdict.unrecorded = [latest[target] for target in cited[:_LISTED]], unrecorded[:_LISTED]
    verdict.sources, verdict.answer = len(latest), fnv1a(answer)
    return verdict


def _verdict(session: str, outcome: Outcome) -> EvidenceVerdict:
    return EvidenceVerdict(session=session, verdict=outcome, reason_codes=[REASONS[outcome]])


def _essence(verdict: EvidenceVerdict) -> tuple[object, ...]:
    return verdict.verdict, verdict.answer, verdict.cited


def _target(call: Call, root: str) -> str:
    """Empty for a pattern, a folder, or a file outside the repository."""
    if not call.paths or "\0" in call.paths[0]:
        return ""
    path = os.path.normpath(os.path.join(call.cwd or root, encodable(call.paths[0])))
    if call.kind == "search" and not os.path.isfile(path):
        return ""
    target = relative_to(path, root)
    if os.path.isabs(target):  # The project may have been reached through a link.
        target = relative_to(os.path.realpath(path), root)
    return "" if os.path.isabs(target) else scrub(target)
