"""Stored observations: one for each session that did something, and one for each explicit insight."""

from typing import Literal

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import DAY
from hotstove.base.redact import scrub
from hotstove.base.text import fold, is_unspaced, words
from hotstove.store import Store

State = Literal["active", "archived", "superseded"]
KEPT = 200_000
_PRUNED_AT_ONCE = 500
_OWN = "json_extract(record, '$.origin') = ''"
_BOOKKEEPING = ("gistEdits", "unreportedEdits", "lastTurn")
NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM observations)"


class Observation(Struct, kw_only=True, rename="camel"):
    id: str
    kind: Literal["session", "reflection"] = "session"
    session: str = ""
    summary: str = ""  # The first line of the final reply, or the insight.
    gist: str = ""  # What its main answer came to. Empty if no answer said anything.
    gist_edits: int = 0  # How many edits led up to that answer.
    unreported_edits: int = 0  # Made since the last answer that said something.
    commit: str = ""  # The subject of the last commit that it made.
    target: str = ""  # An insight's label.
    salience: float = 0.25
    time: float = 0.0  # Of the last activity.
    started: float = 0.0
    duration_seconds: int = 0
    turns: int = 0
    last_turn: str = ""
    tool_counts: dict[str, int] = {}
    mutations: int = 0
    shell_calls: int = 0
    files: list[str] = []  # Read or changed, relative to the project.
    changed: list[str] = []
    cwd: str = ""
    branch: str = ""
    profile: str = ""
    state: State = "active"
    superseded_by: str = ""
    superseded_reason: str = ""
    restored: bool = False  # A person brought it back, so consolidation leaves it alone.
    origin: str = ""  # The machine that it was synced from. Empty for this one's own.

    @property
    def statement(self) -> str:
        """What it claims, for showing and comparing."""
        return self.summary if self.kind == "reflection" else self.gist or self.summary

    @property
    def text(self) -> str:
        """All that it can be found by."""
        said = [self.statement] + [self.summary] * (self.summary not in self.statement)
        return " ".join([*said, self.commit, self.target, self.branch, *(self.changed or self.files)[:20]])

    def public(self) -> dict[str, object]:
        """As commands print it."""
        return {name: value for name, value in to_builtins(self).items() if name not in _BOOKKEEPING}


class Counts(Struct):
    total: int
    active: int
    last_24_hours: int


def id_of(name: str) -> str:
    return f"obs-{fnv1a(name)}"


def terms(text: str) -> str:
    """As the search index takes it. Scrubbed first: split into words, a secret would pass the gate.

    Sorted, so that the phrase "x x" finds a text that repeats x. Letters that are matched in pairs
    keep their order.
    """
    found = words(fold(scrub(text)))
    return " ".join(sorted(found, key=lambda word: "" if is_unspaced(word[0]) else word))


def get(store: Store, id: str) -> Observation | None:
    return next(iter(select(store, "id = ?", id)), None)


def select(store: Store, condition: str, *parameters: object) -> list[Observation]:
    sql = f"SELECT record FROM observations WHERE {condition}"
    return store.history.records(Observation, sql, *parameters)


def save(store: Store, *observations: Observation) -> None:
    store.history.write_many(
        f"INSERT INTO observations (id, revision, terms, record) VALUES (?, {NEXT_REVISION}, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET"
        " revision = excluded.revision, terms = excluded.terms, record = excluded.record",
        [(each.id, terms(each.text), each) for each in observations],
    )


def find(store: Store, name: str) -> Observation:
    """By its id, the start of its id, or its session's id."""
    name = scrub(name.strip())
    start = name.lower()
    found = select(store, "id = ?", id_of(name)) or select(
        store, "id >= ? AND id < ? LIMIT 2", start, start + "~" if start else ""
    )
    if len(found) > 1:
        raise HotstoveError(f"{name!r} begins more than one id.", "Give more of it.")
    if not found:
        raise HotstoveError(f"There is no observation {name!r}.", "`hotstove memory list --all` shows them.")
    return found[0]


def recent(
    store: Store, limit: int = 20, profile: str | None = None, state: State | None = "active"
) -> list[Observation]:
    """Newest first. A `state` of None lists every state."""
    given = {name: value for name, value in (("state", state), ("profile", profile)) if value is not None}
    condition = " AND ".join(f"{name} = ?" for name in given) or "1"
    return select(store, f"{condition} ORDER BY time DESC LIMIT ?", *given.values(), limit)


def counts(store: Store, now: float, profile: str | None = None) -> Counts:
    sql = (
        "SELECT count(*), total(state = 'active'), total(time > ?1) FROM observations"
        " WHERE ?2 IS NULL OR profile = ?2"
    )
    return Counts(*map(int, store.history.rows(sql, now - DAY, profile)[0]))


def previous_summary(store: Store, session: str) -> str:
    """What the last session before this one ended by saying."""
    condition = f"state = 'active' AND id != ? AND {_OWN} AND json_extract(record, '$.kind') = 'session'"
    for previous in select(store, f"{condition} ORDER BY time DESC LIMIT 1", id_of(session)):
        return " ".join(dict.fromkeys(filter(None, (previous.summary, previous.gist))))
    return ""


def changed_since(store: Store, revision: int, limit: int = 1000) -> tuple[list[Observation], int]:
    """This machine's own changes after `revision` (0 for all), and the revision to ask from next."""
    own = f"revision > ? AND {_OWN} ORDER BY revision LIMIT ?"
    # Read first: a change made between the two reads is then sent twice, not lost.
    revisions = store.history.rows(f"SELECT revision FROM observations WHERE {own}", revision, limit)
    last = revisions[-1][0] if revisions else revision
    return select(store, f"revision <= ? AND {own}", last, revision, limit), last


def adopt(store: Store, observations: list[Observation], origin: str) -> int:
    """Keep another machine's observations. One that this machine made itself is never replaced."""
    with store.history.transaction():
        offered = [(replace(each, origin=origin), get(store, each.id)) for each in observations]
        new = [each for each, old in offered if old is None or (old.origin and old != each)]
        save(store, *new)
    return len(new)


def prune(store: Store) -> None:
    """Past the cap, those that have left search go first, and then the oldest."""
    excess = store.history.value("SELECT count(*) FROM observations") - KEPT
    if excess > 0:
        dropped = "SELECT number FROM observations ORDER BY state = 'active', time LIMIT ?"
        sql = f"DELETE FROM observations WHERE number IN ({dropped})"
        store.history.write(sql, min(excess, _PRUNED_AT_ONCE))
