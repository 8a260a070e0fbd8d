"""Where to sync, and what."""

import os

from hotstove.core.settings import Settings
from hotstove.core.storage.store import Store


class SyncSettings(Settings):
    SECTION = "sync"
    USER_ONLY = ("*",)

    url: str = ""
    observations: bool = False


def address(store: Store) -> str:
    """Empty when none is set. It may hold a password."""
    return os.environ.get("HOTSTOVE_SYNC_URL", "").strip() or store.config[SyncSettings].url.strip()
