"""What is still open when a session ends."""

from hotstove.friction import agents, cycles, permissions, state, stuck
from hotstove.friction.agents import Session
from hotstove.friction.cycles import Streak
from hotstove.friction.permissions import Request
from hotstove.friction.stuck import Block
from hotstove.store import Store


def end_session(store: Store, id: str, now: float) -> None:
    """The last live session to end also ends whatever was declared from outside any."""
    with store.history.transaction():
        _end(store, id, now)
        outside = state.get(store, Session, "")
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
        *state.every(store, Block),
        *state.every(store, Streak),
        *state.every(store, Request),
    ]
    sessions = {id: state.get(store, Session, id) for id in {record.session for record in records}}
    return [
        (record, session.ended or session.last if session else now)
        for record in records
        if (session := sessions[record.session]) is None or session.is_over(now)
    ]


def _end(store: Store, id: str, now: float) -> None:
    if (session := state.get(store, Session, id)) and not session.ended:
        session.ended = now
        state.put(store, session)


def _any_active(store: Store, now: float) -> bool:
    live = [each for each in state.every(store, Session) if each.key and each.live and not each.ended]
    return any(now - each.last < agents.IDLE_SECONDS for each in live)
