"""A project's history run through the hooks' own code, in throwaway state and without hindsight."""

import tempfile
from collections.abc import Callable

from msgspec import Struct, field

from hotstove.base.folder import Folder
from hotstove.base.project import Project
from hotstove.core import repository
from hotstove.core.config import Config
from hotstove.core.events import AnyEvent, Call, Compaction
from hotstove.core.hook_event import POST_TOOL
from hotstove.core.recall.delivery import deliver
from hotstove.core.recall.index import load_index
from hotstove.core.storage.files import REVISION
from hotstove.core.storage.store import Store
from hotstove.features.replay.timeline import Tick, timeline
from hotstove.learning.processing import process_events
from hotstove.learning.transcripts import Transcript
from hotstove.miner import effect, examples
from hotstove.miner.effect import Spending
from hotstove.miner.examples import Occurrence
from hotstove.miner.recall import RULES
from hotstove.miner.roots import roots_of
from hotstove.reports.cost import LineCost, added, line_cost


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
    cost: Spending = field(default_factory=Spending)  # Of all its failures, each until its fix.


class Said(Struct):
    session: str
    agent: str | None
    event: str
    time: str
    call: str | None
    lesson: str
    text: str


class ReplayCost(Struct):
    total: Spending
    lines: LineCost
    # An estimate, and an upper one: the cost of every failure that a warning would have come before.
    saving_at_most: Spending


class Replay(Struct):
    sessions: int
    lessons: list[Learned]
    deliveries: list[Said]
    cost: ReplayCost


def replay(
    transcripts: list[Transcript], config: Config, advance: Callable[[], None] = lambda: None
) -> Replay:
    """`advance` is called as each session begins."""
    with tempfile.TemporaryDirectory(prefix="hotstove-") as folder:
        store = Store(Project(folder + "/project", "replay", "replay"), Folder(folder), listed=False)
        store.config = Config({"learn.maxInject": config.learn.max_inject})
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
        store.history.make_temporary()
        self.index, self.revision = load_index(store), store.folder.read(REVISION)
        self.roots = roots_of(store)
        self.unread: dict[str, list[AnyEvent]] = {}
        self.began: dict[str, float] = {}
        self.said: list[Said] = []
        self.lessons: dict[str, Learned] = {}
        self.known_since: dict[str, float] = {}
        self.mistakes: dict[str, dict[str, Occurrence]] = {}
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
        elif isinstance(event, Call):
            self.warned[event.id] = [id for id, turn in context.items() if turn != event.turn or not turn]
        for hook_event in tick.hook_events:
            hook_event.root = self.roots.of(event)
            for entry in deliver(self.store, self.index, hook_event, RULES, event.time):
                where = (
                    event.session,
                    event.agent or None,
                    hook_event.name,
                    event.stamp,
                    hook_event.call or None,
                )
                self.said.append(Said(*where, entry["id"], entry["text"]))
                context.setdefault(
                    entry["id"], getattr(event, "turn", "") if hook_event.name == POST_TOOL else ""
                )
        if tick.stops and not event.agent:
            self._stop(event.session, event.time)

    def _stop(self, session: str, now: float) -> None:
        process_events(self.store, self.unread.pop(session), now, live=True)
        if (revision := self.store.folder.read(REVISION)) == self.revision:
            return
        self.index, self.revision = load_index(self.store), revision
        for lesson in repository.all_lessons(self.store):
            mistakes = self.mistakes.setdefault(lesson.id, {})
            mistakes.update(
                {mistake.call: mistake for mistake in examples.occurrences(self.store, lesson.id)}
            )
            if (fix_call := examples.fixing_call(self.store, lesson.id)) is not None:
                self.lessons[lesson.id] = Learned(lesson.id, lesson.text, list(mistakes), fix_call)
                self.known_since.setdefault(lesson.id, now)

    def result(self) -> Replay:
        # What is left are subagents that outlived their session's last Stop, or whose session is missing.
        for session, events in list(self.unread.items()):
            self._stop(session, events[-1].time)
        at_calls = {(each.lesson, each.call) for each in self.said}
        for each in self.said:
            self.lessons[each.lesson].lines += 1
        for id, lesson in self.lessons.items():
            latest_first = sorted(self.mistakes[id].values(), key=lambda mistake: -mistake.time)
            for mistake in {(mistake.session, mistake.agent): mistake for mistake in latest_first}.values():
                if self.began[mistake.session] > self.known_since[id]:
                    forewarned = id in self.warned[mistake.call]
                    lesson.repeats += 1
                    lesson.forewarned += forewarned
                    lesson.answered += not forewarned and (id, mistake.call) in at_calls
        return Replay(len(self.began), list(self.lessons.values()), self.said, self._cost())

    def _cost(self) -> ReplayCost:
        costs, forewarned = effect.costs(self.store), list[Spending]()
        for id, lesson in self.lessons.items():
            own = costs.get(id, {})
            lesson.cost = added(own.values())
            forewarned += [cost for (_, call), cost in own.items() if id in self.warned[call]]
        replies: dict[object, list[str]] = {}
        for each in self.said:
            replies.setdefault((each.session, each.agent, each.event, each.time), []).append(each.text)
        total = added(each.cost for each in self.lessons.values())
        return ReplayCost(total, line_cost(list(replies.values())), added(forewarned))
