"""Whether the user is told that findings wait."""

from hotstove.core.settings import Settings
from hotstove.core.storage.store import Store


class ReminderSettings(Settings):
    SECTION = "reminders"

    enabled: bool = True


def is_on(store: Store) -> bool:
    return store.config[ReminderSettings].enabled
