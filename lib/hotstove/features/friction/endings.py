"""What is still open when a session ends."""

from hotstove.core.storage.store import Store
from hotstove.features.friction import agents, cycles, permissions, stuck, tables
from hotstove.features.friction.agents import Session
from hotstove.features.friction.cycles import Streak
from hotstove.features.friction.permissions import Request
from hotstove.features.friction.stuck import Block


def end_session(store: Store, id: str, now: float) -> None:
    """The last live session to end also ends whatever was declared from outside any."""
    with store.history.transaction():
        _end(store, id, now)
        outside = tables.get_state(store, Session, "")
        if outside and not outside.ended and not _any_active(store, now):
            _end(store, "", now)


def settle(store: Store, now: float) -> None:
    """Record as unresolved what belongs to a session that ended, was killed, or is only history."""
    if _left_open(store, now):
        with store.history.transaction():
            for record, time in _left_open(store, now):
                if isinstance(record, Block):
                    stuck.close(store, record, time, False, now)
                elif isinstance(record, Streak):
                    cycles.close(store, record, time, False, now)
                else:
                    permissions.close(store, record, time, now)


def _left_open(store: Store, now: float) -> list[tuple[Block | Streak | Request, float]]:
    records: list[Block | Streak | Request] = [
        *tables.states(store, Block),
        *tables.states(store, Streak),
        *tables.states(store, Request),
    ]
    sessions = {id: tables.get_state(store, Session, id) for id in {record.session for record in records}}
    return [
        (record, session.ended or session.last if session else now)
        for record in records
        if (session := sessions[record.session]) is None or session.is_over(now)
    ]


def _end(store: Store, id: str, now: float) -> None:
    if (session := tables.get_state(store, Session, id)) and not session.ended:
        session.ended = now
        tables.put_state(store, session)


def _any_active(store: Store, now: float) -> bool:
    live = [each for each in tables.states(store, Session) if each.key and each.live and not each.ended]
    return any(now - each.last < agents.IDLE_SECONDS for each in live)
