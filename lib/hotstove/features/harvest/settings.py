"""The settings of `harvest`."""

from msgspec import field

from hotstove.core.settings import Settings


class HarvestSettings(Settings):
    SECTION = "harvest"
    USER_ONLY = ("*",)
    COMMAND_LISTS = ("checks",)

    docs_domain: str = ""
    checks: list[str] = field(default_factory=list)
