"""What this machine remembers of the exchange. It lives in history.db, with the counts that it reports."""

import os
from collections import defaultdict

import msgspec
from msgspec import Struct, field

from hotstove.base.errors import HotstoveError
from hotstove.core.storage.store import Store
from hotstove.features.sync.records import Stamp, Support, SyncRecord, Version

MAX_RECORDS = 1_000_000
_NOTE = "sync"
_version = msgspec.json.Decoder(Version).decode
_support = msgspec.json.Decoder(Support).decode


class State(Struct):
    machine: str = field(default_factory=lambda: os.urandom(8).hex())
    epoch: str = ""
    pushed: int = 0  # Where its last batch ended on the server.
    pulled: dict[str, int] = {}  # By kind.
    revision: int = 0  # Of the last observation that was sent.


class Agreed(Struct):
    """How a lesson stood when it was last exchanged."""

    id: str  # Here. Its key differs if the id would give something away.
    stamp: Stamp | None
    marks: list[str]  # Of the lesson as it was left; while a change is being written, also of the new one.


class Replica:
    """The lesson and evidence records, by key and machine."""

    def __init__(self) -> None:
        self.versions: dict[str, dict[str, Version]] = defaultdict(dict)
        self.support: dict[str, dict[str, Support]] = defaultdict(dict)
        self.unsent: dict[tuple[str, str], SyncRecord] = {}

    def put(self, record: SyncRecord, unsent: bool = False) -> bool:
        """Whether it was news."""
        if isinstance(record.body, Version):
            is_news = self.versions[record.key].get(record.machine) != record.body
            self.versions[record.key][record.machine] = record.body
        elif isinstance(record.body, Support):
            is_news = self.support[record.key].get(record.machine) != record.body
            self.support[record.key][record.machine] = record.body
        if unsent:
            self.unsent[record.kind, record.key] = record
        return is_news


def state(store: Store) -> State:
    return store.history.get(_NOTE, State) or State()


def save_state(store: Store, current: State) -> None:
    store.history.put(_NOTE, current)


def load(store: Store, afresh: bool) -> Replica:
    """`afresh` gives it as `start_afresh` leaves it."""
    replica = Replica()
    sql = "SELECT kind, key, machine, body, unsent FROM sync_records WHERE own OR NOT ?"
    for kind, key, machine, body, unsent in store.history.rows(sql, afresh):
        decoded = _version(body) if kind == "lesson" else _support(body)
        replica.put(SyncRecord(kind, key, machine, decoded), unsent or afresh)
    return replica


def start_afresh(store: Store, current: State) -> None:
    with store.history.transaction():
        store.history.write("DELETE FROM sync_records WHERE NOT own")
        store.history.write("UPDATE sync_records SET unsent = 1")
        save_state(store, current)


def save(store: Store, records: list[SyncRecord], current: State, unsent: bool = False) -> None:
    """With the state, so that a cursor is never ahead of what was kept."""
    rows = [(it.kind, it.key, it.machine, it.body, it.machine == current.machine, unsent) for it in records]
    with store.history.transaction():
        store.history.write_many("REPLACE INTO sync_records VALUES (?, ?, ?, ?, ?, ?)", rows)
        save_state(store, current)


def check_size(store: Store) -> None:
    if store.history.value("SELECT count(*) FROM sync_records") > MAX_RECORDS:
        raise HotstoveError(
            f"This project has more than {MAX_RECORDS:,} lesson and evidence records on the sync server.",
            "Delete those of machines that are gone, and run `hotstove sync --full`.",
        )


def agreements(store: Store) -> dict[str, Agreed]:
    rows = store.history.rows("SELECT key, agreed FROM sync_agreed")
    return {key: msgspec.json.decode(agreed, type=Agreed) for key, agreed in rows}


def agree(store: Store, agreed: dict[str, Agreed]) -> None:
    rows = [(key, each.id, each) for key, each in agreed.items()]
    store.history.write_many("REPLACE INTO sync_agreed VALUES (?, ?, ?)", rows)


class TeamEffect(Struct):
    """Summed over machines that delivered a lesson."""

    machines: int
    delivered: int
    held: int
    ignored: int


def effect_elsewhere(store: Store, id: str) -> TeamEffect | None:
    rows = store.history.rows(
        "SELECT machines, delivered, held, ignored FROM team_effect WHERE lesson = ?", id
    )
    return TeamEffect(*rows[0]) if rows else None
