"""How settings are declared, and those of the core. docs/cli.md explains each."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Settings(Struct, rename="camel", kw_only=True):
    """One section of the configuration. Each field has a default, and is written in camelCase."""

    SECTION: ClassVar[str]
    # What a project's file cannot set, or "*" for all. A cloned repository must not choose an address,
    # a command or a path, or what leaves the machine.
    USER_ONLY: ClassVar[tuple[str, ...]] = ()
    COMMAND_LISTS: ClassVar[tuple[str, ...]] = ()  # Lists whose items may hold commas.
    # Pairs of a switch and a hook. That hook is registered with the client only while the switch is on.
    OPT_IN_HOOKS: ClassVar[tuple[tuple[str, str], ...]] = ()


class LearnSettings(Settings):
    SECTION = "learn"

    enabled: bool = True
    max_inject: Count = 3
    sources: list[str] = []
    auto_capture: bool = True
    holdout: Share = 0.0
