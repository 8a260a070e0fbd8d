"""Where review reports and checkpoints are."""

from msgspec import field

from hotstove.core.settings import Settings


class DetectorSettings(Settings):
    SECTION = "detectors"
    USER_ONLY = ("*",)

    review_globs: list[str] = field(
        default_factory=lambda: [f"tmp/{kind}/*/TOME.md" for kind in ("reviews", "audit", "arc")]
    )
    checkpoint_globs: list[str] = field(default_factory=lambda: [".rune/arc/*/checkpoint.json"])
