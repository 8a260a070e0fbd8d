"""Rounds of feedback, or of failing gate runs, before the work passes."""

from msgspec.structs import replace

from hotstove.base.fnv import fnv1a
from hotstove.base.text import counted
from hotstove.friction import agents, state
from hotstove.friction.agents import Agent, Session
from hotstove.friction.entries import UNRESOLVED, Entry, code, note, stamp
from hotstove.friction.state import Kept
from hotstove.outcomes.gates import GateRun
from hotstove.store import Store

_WEEK = 7 * 86400
_ROUTINE_RUNS = 2
_ROUTINE_BULLETS = 3
_GATES_NAMED = 4


class Streak(Kept, kw_only=True):
    agent: Agent
    gates: list[str]  # Empty for feedback.
    command: str = ""
    count: int = 0
    exhausted: bool = False


class Routine(Streak, kw_only=True):
    """A branch's quick recoveries in one week. They are how work goes, so after a few they share a bullet."""

    start: float
    last: float = 0.0
    times: int = 0


def feedback(store: Store, agent: Agent, now: float) -> None:
    key = _feedback_key(agent)
    _extend(
        store,
        state.get(store, Streak, key) or Streak(key=key, session=agent.session, agent=agent, gates=[]),
        now,
        now,
    )


def verified(store: Store, agent: Agent, now: float) -> None:
    if streak := state.get(store, Streak, _feedback_key(agent)):
        close(store, streak, now, True, now)


def ran(store: Store, agent: Agent, run: GateRun, time: float, now: float) -> None:
    streaks = [
        streak
        for streak in state.every(store, Streak, agent.session)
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
    state.drop(store, streak)
    if not streak.gates:
        what, ending = counted(streak.count, "feedback cycle"), "before verifying"
    elif passed and streak.count <= _ROUTINE_RUNS and _summed(store, streak, time, now):
        return
    else:
        what, ending = f"{counted(streak.count, 'failing run')} of {code(streak.command)}", "before passing"
    _note(store, streak, f"{what} {ending if passed else UNRESOLVED}", time, now)


def weeks_over(store: Store, now: float) -> list[Routine]:
    return [week for week in state.every(store, Routine) if now - week.start >= _WEEK]


def sum_up(store: Store, week: Routine, now: float) -> None:
    state.drop(store, week)
    if week.count:
        week.command = ", ".join(week.gates)
        runs = f"{counted(week.count, 'more failing run')} of {', '.join(map(code, week.gates))}"
        _note(
            store, week, f"{runs} in the week from {stamp(week.start)[:10]}, each soon fixed", week.last, now
        )


def _summed(store: Store, streak: Streak, time: float, now: float) -> bool:
    branch = streak.agent.branch or store.project.label
    week = state.get(store, Routine, fnv1a(branch))
    if week and time - week.start >= _WEEK:
        sum_up(store, week, now)
        week = None
    week = week or Routine(key=fnv1a(branch), agent=replace(streak.agent, name=branch), gates=[], start=time)
    week.times += 1
    if summed := week.times > _ROUTINE_BULLETS:
        week.count, week.session, week.last = week.count + streak.count, streak.session, time
        week.gates = list(dict.fromkeys([*week.gates, *streak.command.split(" && ")]))[:_GATES_NAMED]
    state.put(store, week)
    return summed


def _note(store: Store, streak: Streak, what: str, time: float, now: float) -> None:
    agent = streak.agent
    entry = Entry(
        category="recovery_cycles",
        title=f"{agent.name}: {what}",
        body={"agent_id": agent.name, "count": streak.count}
        | ({"gate": streak.command} if streak.gates else {}),
        time=time,
        session=streak.session,
        agent=agent.name,
        branch=agent.branch or agent.name,
    )
    note(store, entry, now)


def _extend(store: Store, streak: Streak, time: float, now: float) -> None:
    streak.count += 1
    if streak.count >= store.config.friction.max_cycles and not streak.exhausted:
        streak.exhausted = True
        agent, session = streak.agent, state.get(store, Session, streak.session)
        client = agent.client or (session and session.client) or "unknown"
        what = f"{code(streak.command)} still fails" if streak.gates else "still unverified"
        entry = Entry(
            category="correction_exhausted",
            title=f"correction_exhausted: {agent.name}: {what} after {counted(streak.count, 'cycle')}",
            body={"branch": agent.branch or agent.name, "cli": client, "cycles": streak.count},
            time=time,
            session=streak.session,
        )
        note(store, entry, now)
    state.put(store, streak)


def _feedback_key(agent: Agent) -> str:
    return fnv1a(f"feedback {agents.slug(agent.name)}")
