"""The SQL of the calls that a cure would have changed, and the note of which lessons each cure silences."""

from msgspec import Struct

from hotstove.base.limits import WEEK
from hotstove.core.storage.store import Store

FOLLOW_LESSONS = ("cure_signs",)
_SIGNS = 20_000
_NOTE = "cures"


class CureState(Struct):
    id: str
    since: float
    causes: list[str]
    lessons: list[str]
    returned: float = 0.0  # When its failure came back, which ends their silence.


class CureStates(Struct):
    basis: str = ""  # What they were worked out from.
    cures: list[CureState] = []


def states(store: Store) -> CureStates:
    return store.history.get(_NOTE, CureStates) or CureStates()


def has_returned(store: Store, id: str, for_the_machine: bool) -> bool:
    """Whether a cure's failure has come back: in this project or, for a cure of the machine, in any."""
    stores = (store, store.machine if for_the_machine else None)
    cures = (cure for each in stores if each and each.history.exists() for cure in states(each).cures)
    return any(cure.id == id and cure.returned for cure in cures)


def put_states(store: Store, value: CureStates) -> None:
    store.history.put(_NOTE, value)


def add_signs(store: Store, rows: list[tuple[str, str, str]]) -> None:
    store.history.write_many("INSERT INTO cure_signs VALUES (?, ?, ?)", rows)
    store.history.keep_last("cure_signs", _SIGNS)


def calls_with(store: Store, sign: str) -> set[tuple[str, str]]:
    """Each as its session and its id."""
    return set(store.history.rows("SELECT session, call FROM cure_signs WHERE sign = ?", sign))


def conversation(store: Store, session: str, agent: str) -> str | None:
    sql = "SELECT state FROM cure_conversations WHERE session = ? AND agent = ?"
    state: str | None = store.history.value(sql, session, agent)
    return state


def put_conversation(store: Store, session: str, agent: str, state: object, now: float) -> None:
    store.history.write("REPLACE INTO cure_conversations VALUES (?, ?, ?, ?)", session, agent, state, now)


def prune(store: Store, now: float) -> None:
    store.history.write("DELETE FROM cure_conversations WHERE updated < ?", now - WEEK)
