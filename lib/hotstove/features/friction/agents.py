"""Who the agents are, and when each was live.

An observed agent is one conversation: a session, in whichever worktree, or a subagent. A declared one is
a name that messages use.
"""

from hotstove.base.fnv import fnv1a
from hotstove.base.text import clip, fold, one_line, words
from hotstove.core.storage.store import Store
from hotstove.features.friction import tables
from hotstove.features.friction.tables import StateRecord

IDLE_SECONDS = 30 * 60  # How long a silent agent still counts as live.
_ABANDONED_SECONDS = 12 * 3600  # A session that is killed never says that it ended.


class Session(StateRecord, kw_only=True):
    """Messages from outside any session share the one whose key is empty."""

    start: float
    last: float
    ended: float = 0.0
    live: bool = False  # Hooks report on it, so its end will be told.
    client: str = ""

    def is_over(self, now: float) -> bool:
        return bool(self.ended) or now - self.last > (_ABANDONED_SECONDS if self.live else IDLE_SECONDS)


class Agent(StateRecord, kw_only=True):
    name: str
    branch: str = ""
    declared: bool = False
    subagent: str = ""
    spec: str = ""
    client: str = ""
    root: str = ""  # Where it began, for paths of a worktree that is gone.
    first: float
    last: float
    finished: bool = False


def see_session(store: Store, id: str, first: float, last: float, live: bool, client: str = "") -> Session:
    session = tables.get_state(store, Session, id)
    if not session or (not id and session.is_over(first)):
        session = Session(key=id, session=id, start=first, last=last)
    session.start, session.last = min(session.start, first), max(session.last, last)
    session.live, session.client = session.live or live, client or session.client
    if last > session.ended:
        session.ended = 0.0
    tables.put_state(store, session)
    return session


def observed(store: Store, session: str, subagent: str, branch: str, time: float) -> Agent:
    """Named after its branch. The caller saves it."""
    key = fnv1a(f"{session}/{subagent}")
    agent = tables.get_state(store, Agent, key) or Agent(
        key=key, session=session, name="", subagent=subagent, first=time, last=time
    )
    agent.branch = clip(one_line(branch), 120) if branch not in ("", "HEAD") else agent.branch
    base = agent.branch or f"session-{session[:8]}"
    agent.name = f"{base}/agent-{subagent[:7]}" if subagent else base
    agent.first, agent.last = min(agent.first, time), max(agent.last, time)
    return agent


def declared(store: Store, name: str, now: float) -> Agent:
    key = fnv1a(f"declared {slug(name)}")
    return tables.get_state(store, Agent, key) or Agent(
        key=key, name=name, branch=name, declared=True, first=now, last=now
    )


def slug(name: str) -> str:
    """git-paw calls the agent on feat/login `feat-login`."""
    return "-".join(words(fold(name))) or name


def same(one: Agent, other: Agent) -> bool:
    """A declared name stands for the conversations on that branch, and for the one that used it."""
    if one.declared == other.declared:
        return one.key == other.key
    return slug(one.branch) == slug(other.branch) or bool(one.session and one.session == other.session)


def live_until(store: Store, agent: Agent) -> float:
    session = tables.get_state(store, Session, agent.session)
    if agent.finished or not (session and session.live):
        return agent.last
    return min(agent.last + IDLE_SECONDS, session.ended or float("inf"))


def told_apart(one: Agent, other: Agent) -> tuple[str, str]:
    """Two sessions on one branch get the start of their ids."""
    shared = one.branch and one.branch == other.branch and one.session != other.session
    if one.name != other.name and not shared:
        return one.name, other.name
    ids = (one.session[:8], other.session[:8])
    ids = ids if ids[0] != ids[1] else (one.key[-8:], other.key[-8:])
    return f"{one.name}@{ids[0]}", f"{other.name}@{ids[1]}"
