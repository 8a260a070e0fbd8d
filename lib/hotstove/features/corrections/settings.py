"""Whether a typed rule needs approval."""

from hotstove.core.settings import Settings


class RuleSettings(Settings):
    SECTION = "rules"

    auto_apply: bool = True  # If false, every rule waits in `review`.
