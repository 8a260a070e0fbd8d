"""A project's history run through the hooks' own code, in throwaway state and without hindsight."""

import tempfile
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.folder import Folder
from hotstove.base.project import Project
from hotstove.mining import ledger
from hotstove.mining.records import Slip
from hotstove.model.config import Config
from hotstove.model.events import AnyEvent, Call, Compaction
from hotstove.model.moment import POST_TOOL
from hotstove.pipeline.digest import digest
from hotstove.pipeline.transcripts import Transcript
from hotstove.recall.compiler import rebuild
from hotstove.recall.delivery import deliver
from hotstove.reports.timeline import Tick, timeline
from hotstove.store import REVISION, Store, mined

_ALL = 1_000_000


class Learned(Struct):
    id: str
    text: str
    failed_calls: list[str]
    fix_call: str
    # Conversations that made the mistake in a session begun after the lesson was learned.
    repeats: int = 0
    forewarned: int = 0
    answered: int = 0  # Not forewarned, but told with the failure.
    lines: int = 0


class Said(Struct):
    session: str
    agent: str | None
    event: str
    time: str
    call: str | None
    lesson: str
    text: str


class Replay(Struct):
    sessions: int
    lessons: list[Learned]
    deliveries: list[Said]


def replay(
    transcripts: list[Transcript], config: Config, advance: Callable[[], None] = lambda: None
) -> Replay:
    """`advance` is called as each session begins."""
    with tempfile.TemporaryDirectory(prefix="hotstove-") as folder:
        store = Store(Project(folder + "/project", "replay", "replay"), Folder(folder), listed=False)
        learn = replace(config.learn, enabled=True, auto_capture=True, holdout=0.0, sources=[])
        store.config = replace(Config(), learn=learn)
        try:
            player = _Player(store, advance)
            for tick in timeline(transcripts):
                player.play(tick)
            return player.result()
        finally:
            store.close()


class _Player:
    def __init__(self, store: Store, advance: Callable[[], None]) -> None:
        self.store, self.advance = store, advance
        store.history.put("replay", True)
        store.history.rows("PRAGMA synchronous = OFF")  # Nothing here has to survive a power cut.
        self.index, self.revision = rebuild(store, ""), store.folder.read(REVISION)
        self.unread: dict[str, list[AnyEvent]] = {}
        self.began: dict[str, float] = {}
        self.said: list[Said] = []
        self.lessons: dict[str, Learned] = {}
        self.known_since: dict[str, float] = {}
        self.slips: dict[str, dict[str, Slip]] = {}
        # For each conversation, the turn after which each lesson now in its context was said.
        self.context: dict[tuple[str, str], dict[str, str]] = {}
        self.warned: dict[str, list[str]] = {}  # By call, the lessons in context when it was chosen.

    def play(self, tick: Tick) -> None:
        event = tick.event
        if event.session not in self.began:
            self.began[event.session] = event.time
            self.advance()
        self.unread.setdefault(event.session, []).append(event)
        context = self.context.setdefault((event.session, event.agent), {})
        if isinstance(event, Compaction):
            context.clear()
        elif isinstance(event, Call) and event.kind == "shell":
            self.warned[event.id] = [id for id, turn in context.items() if turn != event.turn or not turn]
        for moment in tick.moments:
            for entry in deliver(self.store, self.index, moment, event.time):
                where = (event.session, event.agent or None, moment.event, event.stamp, moment.call or None)
                self.said.append(Said(*where, entry["id"], entry["text"]))
                context.setdefault(
                    entry["id"], getattr(event, "turn", "") if moment.event == POST_TOOL else ""
                )
        if tick.stops and not event.agent:
            self._stop(event.session, event.time)

    def _stop(self, session: str, now: float) -> None:
        digest(self.store, self.unread.pop(session), now, live=True)
        if (revision := self.store.folder.read(REVISION)) == self.revision:
            return
        self.index, self.revision = rebuild(self.store, ""), revision
        for lesson in mined.kept(self.store):
            slips = self.slips.setdefault(lesson.id, {})
            slips.update({slip.call: slip for slip in ledger.slips(self.store, lesson.id, _ALL)})
            if origin := ledger.origin(self.store, lesson.id):
                self.lessons[lesson.id] = Learned(lesson.id, lesson.lesson, list(slips), origin.fix_call)
                self.known_since.setdefault(lesson.id, now)

    def result(self) -> Replay:
        # What is left are subagents that outlived their session's last Stop, or whose session is missing.
        for session, events in list(self.unread.items()):
            self._stop(session, events[-1].time)
        at_calls = {(each.lesson, each.call) for each in self.said}
        for each in self.said:
            self.lessons[each.lesson].lines += 1
        for id, lesson in self.lessons.items():
            latest_first = sorted(self.slips[id].values(), key=lambda slip: -slip.time)
            for slip in {(slip.session, slip.agent): slip for slip in latest_first}.values():
                if self.began[slip.session] > self.known_since[id]:
                    forewarned = id in self.warned[slip.call]
                    lesson.repeats += 1
                    lesson.forewarned += forewarned
                    lesson.answered += not forewarned and (id, slip.call) in at_calls
        return Replay(len(self.began), list(self.lessons.values()), self.said)
