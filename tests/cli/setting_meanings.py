"""What the reference says of each setting and variable. Names and defaults come from the code."""

SETTINGS = {
    "learn.enabled": "When false, hooks show nothing and learn nothing.",
    "learn.maxInject": "Lessons per event. With 0, hooks show nothing and still learn.",
    "learn.sources": "Show only lessons from these sources, such as `manual` or `learn:cli`. Empty is all.",
    "learn.autoCapture": "Keep lessons and rules at the end of a turn. When false, `learn` offers them.",
    "learn.holdout": "The share of sessions that get no mined lessons, to measure their effect.",
    "rules.autoApply": "Apply a typed rule at once if it is certain. When false, all wait in `review`.",
    "reminders.enabled": "Tell you at session start that findings wait.",
    "watch.reEdits": "While watching, mention a file that was edited more than once.",
    "watch.workflowMarkers": "While such a file exists, the watch stays quiet.",
    "detectors.reviewGlobs": "Where review reports are.",
    "detectors.checkpointGlobs": "Where workflow checkpoints are.",
    "reflect.maxObservations": "Prior observations that a session is shown; 0 for none.",
    "memory.archiveAfterDays": "An observation this old is archived if its salience is low.",
    "memory.archiveBelowConfidence": "The salience that counts as low. An edit gives a session 0.7.",
    "memory.supersedeThreshold": "The cosine at which one observation restates another.",
    "memory.contradictionMinSimilarity": "The cosine from which two observations may contradict each other.",
    "memory.contradictionScanMax": "The most observations checked for contradictions in one run.",
    "localModel.url": "An OpenAI-compatible endpoint, for `memory consolidate` and `optimize`.",
    "localModel.model": "The model to ask for there.",
    "localModel.timeoutSeconds": "How long to wait for it.",
    "evidence.required": "Record whether each answer names files that were read.",
    "friction.enabled": "Write the friction report.",
    "friction.flushIntervalSeconds": "The least time between two writes of the report.",
    "friction.maxCycles": "Recovery cycles after which the report says that more are unlikely to help.",
    "friction.longWaitSeconds": "A wait this long at a permission prompt counts as being stuck.",
    "friction.brokerPublish": "Whether the broker routes carry the report's entries: `auto` or `off`.",
    "harvest.docsDomain": "A host that drafts may name, besides github.com.",
    "harvest.checks": "Commands that must pass before a harvest opens a pull request.",
    "serve.private": "Require the token on every route of `serve`, for reading too.",
    "sync.url": "The PostgreSQL database for `sync`.",
    "sync.observations": "Exchange observations as well as lessons.",
}

VARIABLES = {
    "`HOTSTOVE=off`": "Every hook exits at once.",
    "`HOTSTOVE_REFLECT=off`": "No observation is kept.",
    "`HOTSTOVE_SKILL_TELEMETRY=off`": "The skills that a session loads are not recorded.",
    "`HOTSTOVE_SYNC_URL`": "Takes the place of `sync.url`.",
    "`HOTSTOVE_TRUST_PROJECT=1`": (
        "For [CI and cloud sessions](sharing.md#ci-and-cloud-sessions): import committed lessons unasked."
    ),
    "`XDG_CONFIG_HOME`, `XDG_STATE_HOME`, `XDG_DATA_HOME`": (
        "Take the place of `~/.config`, `~/.local/state` and `~/.local/share`. "
        "The client must see the same values as your shell."
    ),
    "`CLAUDE_CONFIG_DIR`, `CODEX_HOME`": "Where each client keeps its settings and transcripts.",
    "`NO_COLOR`": "No colour.",
}
