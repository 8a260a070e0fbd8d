"""Whether every session needs evidence."""

from hotstove.core.settings import Settings


class EvidenceSettings(Settings):
    SECTION = "evidence"

    required: bool = False
