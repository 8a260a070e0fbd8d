"""Runs of subagents, as observed in transcripts or recorded by hand."""

import os

from msgspec import Struct

from hotstove.base.errors import UsageError
from hotstove.base.limits import DAY
from hotstove.base.text import one_line
from hotstove.store import Store
from hotstove.store.caps import keep_last

ROWS_PER_ROLE = 10_000
NAME_CHARS = 128
_ROWS = 200_000
_LONGEST_SECONDS = 365 * DAY


class Outcome(Struct, kw_only=True):
    id: str
    role: str
    success: bool | None = None  # None where it cannot be told.
    escalated: bool = False
    duration: float | None = None  # In seconds.
    profile: str = ""
    session: str = ""
    time: float  # When it began or, for one recorded by hand, when that was done.
    reason: str = ""  # The signal that decided `success`.
    child: str = ""  # The client's id for the subagent.
    ending: str = ""  # As its parent saw it: launched, completed, handed-back, failed or stopped.


def record(
    store: Store,
    role: str,
    success: bool | None,
    now: float,
    *,
    escalated: bool = False,
    duration: float | None = None,
    session: str = "",
    profile: str | None = None,
) -> Outcome:
    """Add a run that someone reports. Its profile is the active one, unless another is given."""
    role, session = one_line(role), one_line(session)
    profile = store.profile if profile is None else one_line(profile)
    if not role:
        raise UsageError("The role is empty.", "Give the agent's type, such as code-reviewer.")
    if max(len(role), len(session), len(profile)) > NAME_CHARS:
        raise UsageError(f"A role, session or profile has at most {NAME_CHARS} characters.", "Shorten it.")
    if duration is not None and not 0 <= duration <= _LONGEST_SECONDS:
        raise UsageError(f"{duration} is not a duration.", "Give seconds, from 0 up to a year's worth.")
    outcome = Outcome(
        id=os.urandom(8).hex(),
        role=role,
        success=success,
        escalated=escalated,
        duration=duration,
        profile=profile,
        session=session,
        time=now,
        reason="recorded by hand",
    )
    with store.history.transaction():
        save(store, outcome)
        prune(store, role)
        return next(iter(select(store, "id = ?", outcome.id)), outcome)


def save(store: Store, run: Outcome) -> None:
    columns = (run.id, run.role, run.session, run.child, run.profile, run.time, run.success, run.escalated)
    store.history.write(f"REPLACE INTO outcomes VALUES ({', '.join('?' * 10)})", *columns, run.duration, run)


def select(store: Store, where: str, *parameters: object, limit: int = ROWS_PER_ROLE) -> list[Outcome]:
    """Newest first."""
    query = f"SELECT outcome FROM outcomes WHERE {where} ORDER BY time DESC, rowid DESC LIMIT ?"
    return store.history.records(Outcome, query, *parameters, limit)


def latest(
    store: Store, role: str | None = None, limit: int = 20, profile: str | None = None
) -> list[Outcome]:
    where = "(?1 IS NULL OR role = ?1) AND (?2 IS NULL OR profile = ?2)"
    return select(store, where, role and one_line(role), profile, limit=limit)


def prune(store: Store, role: str) -> None:
    surplus = "SELECT rowid FROM outcomes WHERE role = ? ORDER BY time DESC, rowid DESC LIMIT -1 OFFSET ?"
    store.history.write(f"DELETE FROM outcomes WHERE rowid IN ({surplus})", role, ROWS_PER_ROLE)
    keep_last(store, "outcomes", _ROWS)
