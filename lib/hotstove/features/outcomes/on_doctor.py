"""A warning when agents keep calling tools that do not exist."""

from hotstove.core.storage.store import Store
from hotstove.features.outcomes import misses
from hotstove.reports.health import Check


def on_doctor(store: Store, now: float) -> list[Check]:
    notice = misses.notice(store, now)
    return [Check("tool misses", "warn", notice)] if notice else []
