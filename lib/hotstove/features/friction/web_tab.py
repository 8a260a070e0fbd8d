"""The web page's Friction tab."""

from typing import Any

from hotstove.core.storage.store import Store
from hotstove.features.friction import report
from hotstove.features.friction.settings import is_on

TAB = "Friction"


def tab_values(store: Store, now: float) -> dict[str, Any]:
    return {"friction_on": is_on(store), "sections": report.sections(store, now)}
