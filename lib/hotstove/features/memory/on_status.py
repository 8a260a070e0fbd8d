"""How many observations there are."""

from hotstove.core.storage.store import Store
from hotstove.features.memory import observations
from hotstove.reports.parts import ReportPart, StatusRow

ORDER = 10


def on_status(store: Store, now: float, profile: str | None) -> ReportPart:
    counts = observations.counts(store, now, profile)
    line = f"{counts.last_24_hours:,} in the last 24 hours, {counts.total:,} in all"
    return ReportPart(
        fields={"observations": counts}, rows=[StatusRow("Observations", [line])], has_data=counts.total > 0
    )
