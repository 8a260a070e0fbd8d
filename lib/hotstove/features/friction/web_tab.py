"""The web page's Friction tab."""

from typing import Any

from hotstove.base.text import counted
from hotstove.core.storage.store import Store
from hotstove.features.friction import report, totals
from hotstove.features.friction.settings import FrictionSettings, is_on

TAB = "Friction"
ORDER = 10


def tab_values(store: Store, now: float) -> dict[str, Any]:
    report.flush(store, now)
    return {
        "friction_on": is_on(store),
        "friction": totals.totals(store),
        "held_up": _held_up(store, now),
        "max_cycles": store.config[FrictionSettings].max_cycles,
        "topic": totals.topic,
    }


def waiting(store: Store, now: float) -> tuple[int, str]:
    count = len(_held_up(store, now))
    return count, f"{counted(count, 'agent')} held up"


def _held_up(store: Store, now: float) -> list[totals.HeldUp]:
    return totals.held_up(store, now) if is_on(store) else []
