"""The settings of the watch. It is on while some session is watched."""

from msgspec import field

from hotstove.core.settings import Settings
from hotstove.core.storage.store import Store
from hotstove.features.watch import markers


class WatchSettings(Settings):
    SECTION = "watch"
    USER_ONLY = ("workflowMarkers",)

    re_edits: bool = True
    workflow_markers: list[str] = field(default_factory=lambda: ["tmp/.rune-*.json"])


def is_on(store: Store) -> bool:
    return markers.any_exist(store)
