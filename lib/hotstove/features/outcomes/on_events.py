"""Subagent runs, skill loads, and calls that missed or failed. Most turns have none, and import none."""

from hotstove.core.events import EventBatch, SlashCommand, TaskEnd
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import tables


def on_events(store: Store, batch: EventBatch, now: float) -> None:
    ran_agents = any(call.kind == "agent" for call in batch.calls)
    if batch.agent or ran_agents or any(isinstance(event, TaskEnd) for event in batch.events):
        from hotstove.features.outcomes.observe import observe

        observe(store, batch)
    ran_skills = any(call.kind == "skill" for call in batch.calls)
    if ran_skills or any(isinstance(event, SlashCommand) for event in batch.events):
        from hotstove.features.outcomes import skills

        skills.observe(store, batch.events)
    all_passed = all(call.status == "ok" for call in batch.calls)
    if not all_passed or (batch.calls and tables.open_misses(store, batch.session, batch.agent)):
        from hotstove.features.outcomes import misses

        misses.observe(store, batch)
