"""The questions that no lesson answers."""

from hotstove.core.storage.store import Store
from hotstove.features.probe import probe
from hotstove.reports.parts import ReportPart, StatusRow

ORDER = 40
_LISTED = 5


def on_status(store: Store, now: float, profile: str | None) -> ReportPart:
    gaps = probe.gaps(store)
    lines = [f"{len(gaps):,} unanswered: {gaps[0].question}"] if gaps else []
    fields = {"gaps": {"total": len(gaps), "most_asked": gaps[:_LISTED]}}
    return ReportPart(fields=fields, rows=[StatusRow("Gaps", lines)], has_data=bool(gaps))
