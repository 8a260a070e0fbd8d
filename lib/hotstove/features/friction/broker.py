"""Taking declared messages, and handing them out as git-paw's broker does."""

import posixpath
from typing import Any

from msgspec import Struct

from hotstove.base.errors import UsageError
from hotstove.base.limits import KB
from hotstove.base.paths import relative_to
from hotstove.base.text import one_line
from hotstove.common.excerpts import excerpt
from hotstove.core.storage.store import Store
from hotstove.features.friction import (
    agents,
    conflicts,
    cycles,
    endings,
    judgements,
    message_log,
    report,
    stuck,
    tables,
)
from hotstove.features.friction import messages as wire
from hotstove.features.friction.agents import Agent
from hotstove.features.friction.entries import SUPERVISOR, ReportEntry
from hotstove.features.friction.message_log import EVERYONE, Logged
from hotstove.features.friction.settings import FrictionOff, is_on

MESSAGE_BYTES = 64 * KB
_DETECTOR = "[conflict-detector]"
_ACKNOWLEDGED = "[conflict-ack]"


class Inbox(Struct):
    messages: list[dict[str, Any]]
    last_seq: int


class Log(Struct):
    entries: list[Logged]
    last_seq: int


def publish(store: Store, data: bytes, now: float, session: str = "", own: bool = False) -> bool:
    """False for a learning that was suppressed as a near-duplicate.

    `session` is the one that the message came from, and `own` says that its agent is that very session.
    """
    if not is_on(store):
        raise FrictionOff
    if len(data) > MESSAGE_BYTES:
        raise UsageError(f"The message passes the limit of {MESSAGE_BYTES // KB} KB.", "Shorten it.")
    message, payload = wire.parse(data)
    name = one_line(
        message.agent_id or (payload.agent_id if isinstance(payload, wire.LearningPayload) else "")
    )
    if not name:
        raise UsageError("The message has no agent_id.", "Give the agent's name, such as its branch.")
    endings.settle(store, now)
    kept = True
    with store.history.transaction():
        agents.see_session(store, session, now, now, live=True)
        if isinstance(payload, wire.LearningPayload):
            kept = _learned(store, name, payload, session, now)
        else:
            _apply(store, _agent(store, name, payload, session, own, now), payload, now)
            message_log.append(store, message, *_route(name, payload), now)
    report.catch_up(store, now)
    return kept


def messages(store: Store, agent: str, now: float, since: int = 0) -> Inbox:
    report.catch_up(store, now)
    found = message_log.read(store, since, agent)
    return Inbox([each.message for each in found], found[-1].seq if found else since)


def log(store: Store, now: float, since: int = 0) -> Log:
    report.catch_up(store, now)
    found = message_log.read(store, since)
    return Log(found, found[-1].seq if found else since)


def _agent(store: Store, name: str, payload: wire.Payload, session: str, own: bool, now: float) -> Agent:
    if own and session:
        agent = agents.observed(store, session, "", store.project.branch, now)
    else:
        agent = agents.declared(store, name, now)
    if not isinstance(payload, wire.FeedbackPayload | wire.VerifiedPayload):
        agent.session, agent.last = session, now
    elif not (its_own := tables.get_state(store, agents.Session, agent.session)) or its_own.is_over(now):
        agent.session = session
    agent.finished = agent.declared and isinstance(payload, wire.VerifiedPayload)
    agent.spec, agent.client = one_line(payload.spec_id or agent.spec), one_line(payload.cli or agent.client)
    tables.put_state(store, agent)
    return agent


def _apply(store: Store, agent: Agent, payload: wire.Payload, now: float) -> None:
    match payload:
        case wire.IntentPayload():
            files = [_path(store, file if isinstance(file, str) else file.path) for file in payload.files]
            conflicts.intended(store, agent, files, payload.valid_for_seconds, now)
        case wire.StatusPayload():
            conflicts.edited(
                store, agent, [(_path(store, file), now) for file in payload.modified_files], now
            )
            if isinstance(payload, wire.ArtifactPayload):
                stuck.delivered(store, agent, now, now)
        case wire.BlockedPayload():
            stuck.blocked(store, agent, excerpt(payload.source or payload.needs, 128) or "someone", now)
        case wire.FeedbackPayload():
            for error in payload.errors:
                _conflict_in(store, agent, error, now)
            if not any(error.lstrip().startswith((_DETECTOR, _ACKNOWLEDGED)) for error in payload.errors):
                cycles.feedback(store, agent, now)
        case wire.QuestionPayload():
            _conflict_in(store, agent, payload.question, now)
        case wire.VerifiedPayload():
            cycles.verified(store, agent, now)


def _conflict_in(store: Store, agent: Agent, text: str, now: float) -> None:
    if text.lstrip().startswith(_DETECTOR):
        conflicts.reported(store, agent, excerpt(text.partition(_DETECTOR)[2], 1000), now)


def _learned(store: Store, name: str, learning: wire.LearningPayload, session: str, now: float) -> bool:
    time = learning.timestamp.timestamp() if learning.timestamp else now
    entry = ReportEntry(
        category=learning.category,
        title=learning.title,
        body=learning.body,
        time=time,
        session=session,
        agent=name,
        branch=one_line(learning.branch_id or ""),
        logged=True,
    )
    if kept := judgements.learn(store, entry, now):
        message_log.append_learning(store, entry, now)
    return kept


def _route(name: str, payload: wire.Payload) -> tuple[str, str]:
    """Sender and recipient. A status is for the log alone."""
    match payload:
        case wire.IntentPayload() | wire.ArtifactPayload():
            return name, EVERYONE
        case wire.VerifiedPayload():
            return payload.verified_by, EVERYONE
        case wire.FeedbackPayload():
            return payload.source, name
        case wire.BlockedPayload():
            return name, payload.source
        case wire.QuestionPayload():
            return name, SUPERVISOR
    return name, ""


def _path(store: Store, path: str) -> str:
    relative = posixpath.normpath(relative_to(path.strip(), store.project.root))
    return "**" if relative == "." else relative
