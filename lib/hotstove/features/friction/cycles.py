"""Rounds of feedback, or of failing gate runs, before the work passes."""

from hotstove.base.fnv import fnv1a
from hotstove.base.limits import WEEK
from hotstove.base.text import counted
from hotstove.common.gates import GateRun
from hotstove.core.storage.store import Store
from hotstove.features.friction import agents, tables
from hotstove.features.friction.agents import Agent, Session
from hotstove.features.friction.entries import UNRESOLVED, ReportEntry, code
from hotstove.features.friction.settings import FrictionSettings
from hotstove.features.friction.tables import StateRecord, add_entry

_ROUTINE_BULLETS = 4
_LAST_BULLET = " (routine by now: more of these within the week are only in `hotstove friction --json`)"


class Streak(StateRecord, kw_only=True):
    agent: Agent
    gates: list[str]  # Empty for feedback.
    command: str = ""
    count: int = 0
    exhausted: bool = False


class Routine(StateRecord, kw_only=True):
    """How often in a week an agent of one name has put one gate right at the first try."""

    start: float
    times: int = 0


def feedback(store: Store, agent: Agent, now: float) -> None:
    key = _feedback_key(agent)
    fresh = Streak(key=key, session=agent.session, agent=agent, gates=[])
    _extend(store, tables.get_state(store, Streak, key) or fresh, now, now)


def verified(store: Store, agent: Agent, now: float) -> None:
    if streak := tables.get_state(store, Streak, _feedback_key(agent)):
        close(store, streak, now, True, now)


def ran(store: Store, agent: Agent, run: GateRun, time: float, now: float) -> None:
    streaks = [
        streak
        for streak in tables.states(store, Streak, agent.session)
        if streak.agent.key == agent.key and set(streak.gates) & set(run.gates)
    ]
    if run.passed:
        for streak in streaks:
            close(store, streak, time, True, now)
        return
    key = f"{agent.key} {' '.join(run.gates)}"
    fresh = Streak(key=key, session=agent.session, agent=agent, gates=run.gates, command=run.command)
    _extend(store, next(iter(streaks), fresh), time, now)


def close(store: Store, streak: Streak, time: float, passed: bool, now: float) -> None:
    tables.drop_state(store, streak)
    agent, gate = streak.agent, streak.command and f" with {code(streak.command)}"
    ending = f" before verifying{gate}" if passed else f"{gate} {UNRESOLVED}"
    entry = ReportEntry(
        category="recovery_cycles",
        title=f"{agent.name}: {counted(streak.count, 'feedback cycle')}{ending}",
        body={"agent_id": agent.name, "count": streak.count},
        time=time,
        session=streak.session,
        agent=agent.name,
        branch=agent.branch or agent.name,
    )
    if passed and streak.gates and streak.count == 1:
        times = _repeated(store, entry)
        entry.detail, entry.routine = (
            _LAST_BULLET if times == _ROUTINE_BULLETS else "",
            times > _ROUTINE_BULLETS,
        )
    add_entry(store, entry, now)


def _repeated(store: Store, entry: ReportEntry) -> int:
    week = tables.get_state(store, Routine, key := fnv1a(entry.title))
    if not week or abs(entry.time - week.start) >= WEEK:
        week = Routine(key=key, start=entry.time)
    week.times += 1
    tables.put_state(store, week)
    return week.times


def _extend(store: Store, streak: Streak, time: float, now: float) -> None:
    streak.count += 1
    if streak.count >= store.config[FrictionSettings].max_cycles and not streak.exhausted:
        streak.exhausted = True
        agent, session = streak.agent, tables.get_state(store, Session, streak.session)
        client = agent.client or (session and session.client) or "unknown"
        what = f"{code(streak.command)} still fails" if streak.gates else "still unverified"
        entry = ReportEntry(
            category="correction_exhausted",
            title=f"correction_exhausted: {agent.name}: {what} after {counted(streak.count, 'cycle')}",
            body={"branch": agent.branch or agent.name, "cli": client, "cycles": streak.count},
            time=time,
            session=streak.session,
        )
        add_entry(store, entry, now)
    tables.put_state(store, streak)


def _feedback_key(agent: Agent) -> str:
    return fnv1a(f"feedback {agents.slug(agent.name)}")
