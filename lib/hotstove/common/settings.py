"""The address of the optional local model."""

from hotstove.core.settings import Positive, Settings


class LocalModelSettings(Settings):
    SECTION = "localModel"
    USER_ONLY = ("*",)

    url: str = ""
    model: str = ""
    timeout_seconds: Positive = 30
