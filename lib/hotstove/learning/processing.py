"""Running the detectors, and then every `on_events`, over new events."""

from types import ModuleType

from hotstove.base.faults import Isolated
from hotstove.core import extensions
from hotstove.core.events import AnyEvent, EventBatch
from hotstove.core.finding import Finding
from hotstove.core.storage.store import Store
from hotstove.core.tables import add_findings
from hotstove.learning import detectors, tables

ConversationId = tuple[str, str]  # A session and an agent.
Analyses = dict[ConversationId, bytes]  # See `EventBatch.analysis`.


def listeners(store: Store) -> dict[str, ModuleType]:
    return extensions.callbacks("on_events", extensions.switched_on("on_events", store))


def by_conversation(events: list[AnyEvent]) -> dict[ConversationId, list[AnyEvent]]:
    conversations: dict[ConversationId, list[AnyEvent]] = {}
    for event in events:
        conversations.setdefault((event.session, event.agent), []).append(event)
    return conversations


def process_events(
    store: Store, events: list[AnyEvent], now: float, live: bool, analyses: Analyses | None = None
) -> list[str]:
    """Store all that these events teach. Returns messages for the user."""
    messages, listening = [], listeners(store)
    with store.history.transaction():
        for (session, agent), own in by_conversation(events).items():
            batch = EventBatch(session, agent, own, _detect(store, session, agent, own, now), live)
            batch.analysis = (analyses or {}).get((session, agent), b"")
            add_findings(store, batch.findings)
            for name, listener in listening.items():
                with Isolated(name), store.history.transaction():
                    messages.append(listener.on_events(store, batch, now))
    return [message for message in messages if message]


def _detect(store: Store, session: str, agent: str, events: list[AnyEvent], now: float) -> list[Finding]:
    memos = tables.memos(store, session, agent)
    found: list[Finding] = []
    for name, detector in detectors.of_transcripts().items():
        memo = None  # Dropped if the detector raises, in case the memo is why.
        with Isolated(name):
            more, memo = detector.detect(events, memos.get(name))
            found += more
        if memo is not None or name in memos:
            tables.put_memo(store, session, agent, name, memo, now)
    return found
