"""The settings of observations and their consolidation."""

from hotstove.core.settings import Count, Settings, Share


class ReflectSettings(Settings):
    SECTION = "reflect"

    max_observations: Count = 2


class MemorySettings(Settings):
    SECTION = "memory"

    archive_after_days: Count = 60
    archive_below_confidence: Share = 0.5
    supersede_threshold: Share = 0.97
    contradiction_min_similarity: Share = 0.75
    contradiction_scan_max: Count = 1500
