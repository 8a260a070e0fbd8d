"""The web page's Cures tab. A cure changes the agent's shell, so only the terminal applies one."""

from typing import Any

from hotstove.base.errors import HotstoveError
from hotstove.base.text import counted
from hotstove.core.storage.store import Store
from hotstove.features.cure import offers

TAB = "Cures"


def tab_values(store: Store, now: float) -> dict[str, Any]:
    """The template reads the offers from `status`."""
    return {}


def waiting(store: Store, now: float) -> tuple[int, str]:
    try:
        count = sum(each.recommended and each.state == "offered" for each in offers.offers(store))
    except HotstoveError:
        count = 0  # `status` reports it.
    return count, f"{counted(count, 'cure')} on offer"
