"""The settings of `hotstove serve`."""

from hotstove.core.settings import Settings


class ServeSettings(Settings):
    SECTION = "serve"
    USER_ONLY = ("*",)

    private: bool = False
