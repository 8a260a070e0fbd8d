"""A run of one conversation's events that has not been seen before."""

from functools import cached_property

from msgspec import Struct

from hotstove.model.events import AnyEvent, Call
from hotstove.model.finding import Finding


class Stretch(Struct, dict=True):
    session: str
    agent: str  # Empty for the main conversation.
    events: list[AnyEvent]
    findings: list[Finding]  # What the detectors made of these events. They are already stored.
    live: bool  # From a Stop hook or its replay, not from a scan of history.

    @cached_property
    def calls(self) -> list[Call]:
        return [event for event in self.events if isinstance(event, Call)]
