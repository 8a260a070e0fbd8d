"""Subagent runs, skill loads, and calls that missed or failed."""

from hotstove.core.events import EventBatch, TaskEnd
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import misses, skills


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    ran_agents = any(call.kind == "agent" for call in batch.calls)
    if batch.agent or ran_agents or any(isinstance(event, TaskEnd) for event in batch.events):
        from hotstove.features.outcomes.observe import observe  # Most turns have no subagent.

        observe(store, batch)
    skills.observe(store, batch.events)
    if batch.calls:
        misses.observe(store, batch)
