"""Every setting, with its default. docs/configuration.md explains each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Section(Struct, rename="camel", kw_only=True):
    pass


class Learn(Section):
    enabled: bool = True
    max_inject: Count = 3
    sources: list[str] = []
    auto_capture: bool = True
    holdout: Share = 0.0


class Watch(Section):
    re_edits: bool = True
    workflow_markers: list[str] = field(default_factory=lambda: ["tmp/.rune-*.json"])


class Detectors(Section):
    review_globs: list[str] = field(
        default_factory=lambda: [f"tmp/{kind}/*/TOME.md" for kind in ("reviews", "audit", "arc")]
    )
    checkpoint_globs: list[str] = field(default_factory=lambda: [".rune/arc/*/checkpoint.json"])


class Reflect(Section):
    max_observations: Count = 2


class Memory(Section):
    archive_after_days: Count = 60
    archive_below_confidence: Share = 0.5
    supersede_threshold: Share = 0.97
    contradiction_min_similarity: Share = 0.75
    contradiction_scan_max: Count = 1500


class LocalModel(Section):
    url: str = ""
    model: str = ""
    timeout_seconds: Positive = 30


class EvidenceRules(Section):
    required: bool = False


class Friction(Section):
    enabled: bool = False
    flush_interval_seconds: Count = 60
    max_cycles: Positive = 5
    long_wait_seconds: Count = 120
    broker_publish: Literal["auto", "off"] = "auto"


class Harvest(Section):
    docs_domain: str = ""
    checks: list[str] = []


class Sync(Section):
    url: str = ""
    observations: bool = False


class Config(Section):
    learn: Learn = field(default_factory=Learn)
    watch: Watch = field(default_factory=Watch)
    detectors: Detectors = field(default_factory=Detectors)
    reflect: Reflect = field(default_factory=Reflect)
    memory: Memory = field(default_factory=Memory)
    local_model: LocalModel = field(default_factory=LocalModel)
    evidence: EvidenceRules = field(default_factory=EvidenceRules)
    friction: Friction = field(default_factory=Friction)
    harvest: Harvest = field(default_factory=Harvest)
    sync: Sync = field(default_factory=Sync)


# A cloned repository must not choose an address, a command or a path, or what leaves the machine.
USER_ONLY = ("watch.workflowMarkers", "detectors.", "localModel.", "harvest.", "sync.")
