"""Time that an agent spent waiting."""

from hotstove.base.fnv import fnv1a
from hotstove.core.storage.store import Store
from hotstove.features.friction import agents, tables
from hotstove.features.friction.agents import Agent
from hotstove.features.friction.entries import UNRESOLVED, ReportEntry
from hotstove.features.friction.tables import StateRecord, add_entry


class Block(StateRecord, kw_only=True):
    agent: Agent
    on: str
    since: float


def blocked(store: Store, agent: Agent, on: str, now: float) -> None:
    """Saying it again does not restart the clock."""
    if not tables.get_state(store, Block, _key(agent)):
        tables.put_state(store, Block(key=_key(agent), session=agent.session, agent=agent, on=on, since=now))


def delivered(store: Store, agent: Agent, time: float, now: float) -> None:
    for block in tables.states(store, Block):
        if block.since <= time and (block.key == _key(agent) or agents.same(block.agent, agent)):
            close(store, block, time, True, now)


def close(store: Store, block: Block, time: float, resolved: bool, now: float) -> None:
    tables.drop_state(store, block)
    waited(store, block.agent, block.on, time - block.since, resolved, time, now)


def waited(
    store: Store, agent: Agent, on: str, seconds: float, resolved: bool, time: float, now: float
) -> None:
    whole = max(int(seconds), 0)
    ending = "" if resolved else f" {UNRESOLVED}"
    entry = ReportEntry(
        category="stuck_duration",
        title=f"{agent.name}: blocked {_duration(whole)} waiting on {on}{ending}",
        body={"agent_id": agent.name, "blocked_on": on, "duration_seconds": whole, "resolved": resolved},
        time=time,
        session=agent.session,
        agent=agent.name,
        branch=agent.branch or agent.name,
    )
    add_entry(store, entry, now)


def _key(agent: Agent) -> str:
    """By name, so that a block outlasts `/clear`."""
    return fnv1a(agents.slug(agent.name))


def _duration(seconds: int) -> str:
    minutes, rest = divmod(seconds, 60)
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"
