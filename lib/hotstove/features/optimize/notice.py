"""All that happens unattended: saying that a proposal exists."""

from hotstove.base.text import clip, one_line
from hotstove.core.storage.store import Store
from hotstove.features.optimize import agent_file, changes
from hotstove.features.optimize.diagnosis import diagnose

_AGENTS_CHECKED = 5


def notice(store: Store, roles: list[str], now: float) -> str:
    """For the first of these roles whose file lacks some of its advice. No model is asked."""
    files = {file.name.lower(): file for file in agent_file.agents(store.project.root)}
    for file in [files[role.lower()] for role in roles if role.lower() in files][:_AGENTS_CHECKED]:
        if changes.wait(store, file.name, now):
            continue
        applied = [change.time for change in changes.history(store, file.name)]
        diagnosis = diagnose(store, file.name)
        fresh = any(run.time > max(applied, default=0.0) for run in diagnosis.worst)
        if fresh and any(each.line not in file.text for each in diagnosis.advice):
            name = clip(one_line(file.name), 64)
            return f"hotstove has a proposal for the agent {name}. `hotstove optimize {name}` shows it."
    return ""
