"""One sync: take what is new, merge, and send what changed. No hook ever waits on the server."""

from contextlib import nullcontext

from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Lock
from hotstove.common.privacy import privacy_check_for
from hotstove.core.storage.lesson_file import read_lesson_file
from hotstove.core.storage.store import Store
from hotstove.features.sync import connection, observations, replica
from hotstove.features.sync.applying import apply
from hotstove.features.sync.local_lessons import local_lessons
from hotstove.features.sync.merging import Merger
from hotstove.features.sync.records import Kind, SyncRecord
from hotstove.features.sync.replica import State
from hotstove.features.sync.report import SyncReport, describe
from hotstove.features.sync.server import BATCH, Server, shared_key
from hotstove.features.sync.settings import address

_CONNECT_SECONDS = 15
_QUERY_SECONDS = 300
_TURN_SECONDS = 300  # How long to wait for another sync of this project on this machine.


def sync(
    store: Store, now: float, with_observations: bool = False, dry_run: bool = False, full: bool = False
) -> SyncReport:
    if not (url := address(store)):
        raise HotstoveError(
            "No sync database is named.",
            "Run `hotstove config set sync.url postgresql://USER@HOST/DATABASE`, or set HOTSTOVE_SYNC_URL.",
        )
    if not dry_run:
        store.prepare()
    turn = nullcontext() if dry_run else Lock(store.folder, "sync.lock", _TURN_SECONDS)
    with turn, connection.connect(url, _CONNECT_SECONDS, _QUERY_SECONDS) as database:
        exchange = _SyncRun(store, database, now, dry_run, full)
        exchange.take_lessons()
        exchange.merge()
        exchange.send_lessons()
        if with_observations:
            exchange.send_observations()
            exchange.take_observations()
        exchange.report.pgvector = connection.has_vectors(database)
        return exchange.report


class _SyncRun:
    def __init__(
        self, store: Store, database: connection.Connection, now: float, dry_run: bool, full: bool
    ) -> None:
        self.store, self.now, self.dry_run, self.full = store, now, dry_run, full
        self.report, self.check = SyncReport(), privacy_check_for(store, "team")
        self.state = replica.state(store)
        self.server = Server(database, shared_key(store.project), self.state.machine)
        if not dry_run:
            connection.set_up(database)
            self.server.join()
        epoch, pushed = self.server.state() if connection.is_set_up(database) else ("", 0)
        # Another database, or this one restored from a backup, lacks what this machine has sent.
        afresh = full or epoch != self.state.epoch or pushed < self.state.pushed
        if afresh:
            self.state = State(self.state.machine, epoch)
            if not dry_run:
                replica.start_afresh(store, self.state)
        self.replica = replica.load(store, afresh)

    def take_lessons(self) -> None:
        kinds: tuple[Kind, ...] = ("lesson", "evidence") if self.state.epoch else ()
        for kind in kinds:
            for page in self.server.pull(kind, self.state.pulled.get(kind, 0), self.now):
                news = [it for it in page.records if not self._is_outdated(it) and self.replica.put(it)]
                self.report.received[kind] += sum(it.machine != self.state.machine for it in news)
                self.report.refused += page.refused
                self.state.pulled[kind] = page.position
                if not self.dry_run:
                    replica.save(self.store, news, self.state)
                    replica.check_size(self.store)

    def _is_outdated(self, record: SyncRecord) -> bool:
        return record.machine == self.state.machine and (record.kind, record.key) in self.replica.unsent

    def merge(self) -> None:
        store = self.store
        with nullcontext() if self.dry_run else store.lock():
            agreed, file = replica.agreements(store), read_lesson_file(store)
            merger = Merger(self.replica, agreed, self.state.machine, self.check, store.profile, self.full)
            plan = merger.plan(*local_lessons(store, file, agreed))
            if not self.dry_run:
                apply(store, plan, file, agreed, self.state, self.now)
        for record in plan.outgoing:
            self.replica.put(record, unsent=True)
        describe(self.report, plan, self.replica)

    def send_lessons(self) -> None:
        unsent = list(self.replica.unsent.values())
        for start in range(0, len(unsent), BATCH):
            batch = unsent[start : start + BATCH]
            self._push(batch)
            if not self.dry_run:
                replica.save(self.store, batch, self.state)

    def send_observations(self) -> None:
        batches = observations.outgoing(self.store, self.check, self.state.machine, self.state.revision)
        for batch, withheld, revision in batches:
            self._push(batch)
            self.report.withheld_observations += withheld
            self.state.revision = revision
            if not self.dry_run:
                replica.save_state(self.store, self.state)
        if self.report.sent["observation"] and not self.dry_run:
            self.server.prune()

    def take_observations(self) -> None:
        if not self.state.epoch:
            return
        for page in self.server.pull("observation", self.state.pulled.get("observation", 0), self.now):
            self.report.refused += page.refused
            self.state.pulled["observation"] = page.position
            if self.dry_run:
                self.report.received["observation"] += len(page.records)
            else:
                self.report.received["observation"] += observations.take(self.store, page.records)
                replica.save_state(self.store, self.state)

    def _push(self, batch: list[SyncRecord]) -> None:
        if batch and not self.dry_run:
            self.state.pushed = self.server.push(batch)
        for record in batch:
            self.report.sent[record.kind] += 1
