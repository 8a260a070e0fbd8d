"""The settings of `harvest`."""

from msgspec import field

from hotstove.core.settings import Settings
from hotstove.core.storage.store import Store

REMINDERS = "harvest-reminders.jsonl"


class HarvestSettings(Settings):
    SECTION = "harvest"
    USER_ONLY = ("*",)
    COMMAND_LISTS = ("checks",)

    docs_domain: str = ""
    checks: list[str] = field(default_factory=list)


def is_on(store: Store) -> bool:
    """A hook has work only while a pull request is awaited."""
    return store.folder.modified(REMINDERS) is not None
