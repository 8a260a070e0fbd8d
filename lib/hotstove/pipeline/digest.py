"""Running detectors and recorders over new events."""

from functools import cache
from importlib import import_module
from types import ModuleType

from hotstove.base.discovery import module_names
from hotstove.base.faults import Isolated
from hotstove.model.events import AnyEvent
from hotstove.model.finding import Finding
from hotstove.model.stretch import Stretch
from hotstove.store import Store, findings


@cache
def parts(package: str) -> dict[str, ModuleType]:
    """A package's modules by name, without any that cannot be imported."""
    modules = {}
    for name in module_names(package):
        with Isolated(name):
            modules[name] = import_module(f"{package}.{name}")
    return modules


def detectors() -> dict[str, ModuleType]:
    return parts("hotstove.detectors")


def recorders() -> dict[str, ModuleType]:
    return parts("hotstove.pipeline.recorders")


def digest(store: Store, events: list[AnyEvent], now: float, live: bool) -> list[str]:
    """Store all that these events teach. Returns messages for the person."""
    conversations: dict[tuple[str, str], list[AnyEvent]] = {}
    for event in events:
        conversations.setdefault((event.session, event.agent), []).append(event)
    messages = []
    with store.history.transaction():
        for (session, agent), own in conversations.items():
            stretch = Stretch(session, agent, own, _detect(store, session, agent, own, now), live)
            findings.add(store, stretch.findings)
            for name, recorder in recorders().items():
                with Isolated(name), store.history.transaction():
                    messages.append(recorder.record(store, stretch, now))
    return [message for message in messages if message]


def _detect(store: Store, session: str, agent: str, events: list[AnyEvent], now: float) -> list[Finding]:
    where = "session = ? AND agent = ?"
    memos = dict(store.history.rows(f"SELECT detector, memo FROM memos WHERE {where}", session, agent))
    found: list[Finding] = []
    for name, detector in detectors().items():
        if not hasattr(detector, "detect"):
            continue
        memo = None  # Dropped if the detector raises, in case the memo is why.
        with Isolated(name):
            more, memo = detector.detect(events, memos[name].encode() if name in memos else None)
            found += more
        if memo is not None:
            store.history.write("REPLACE INTO memos VALUES (?, ?, ?, ?, ?)", session, agent, name, memo, now)
        elif name in memos:
            store.history.write(f"DELETE FROM memos WHERE {where} AND detector = ?", session, agent, name)
    return found
