"""The settings of friction mode."""

from typing import Literal

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.core.settings import Count, Positive, Settings
from hotstove.core.storage.store import Store

REPORT = "session-learnings.md"


class FrictionSettings(Settings):
    SECTION = "friction"
    OPT_IN_HOOKS = (("enabled", "permission_request"),)

    enabled: bool = False
    flush_interval_seconds: Count = 60
    max_cycles: Positive = 5
    long_wait_seconds: Count = 120
    broker_publish: Literal["auto", "off"] = "auto"


class FrictionOff(HotstoveError):
    def __init__(self) -> None:
        remedy = "`hotstove config set friction.enabled true` turns it on, unless hotstove itself is off."
        super().__init__("Friction mode is off, so nothing is recorded.", remedy)


def is_on(store: Store) -> bool:
    return store.config[FrictionSettings].enabled and store.config.learn.enabled and not paths.switched_off()
