"""Runs of subagents, as observed in transcripts or recorded by hand."""

import os

from hotstove.base.errors import UsageError
from hotstove.base.limits import DAY
from hotstove.base.text import one_line
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import tables
from hotstove.features.outcomes.records import Outcome

NAME_CHARS = 128
_LONGEST_SECONDS = 365 * DAY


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
        tables.save_run(store, outcome)
        tables.cap_runs(store, role)
        return tables.run_by_id(store, outcome.id) or outcome
