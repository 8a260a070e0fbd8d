"""How many research notes there are."""

from hotstove.base.text import counted
from hotstove.core.storage.store import Store
from hotstove.features.knowledge import research
from hotstove.reports.parts import ReportPart, StatusRow

ORDER = 20


def on_status(store: Store, now: float, profile: str | None) -> ReportPart:
    notes = research.notes(store, now, profile)
    expired = sum(note.expired for note in notes)
    lines = [counted(len(notes), "note") + (f", {expired} expired" if expired else "")] if notes else []
    counts = {"total": len(notes), "expired": expired}
    return ReportPart(
        fields={"research_notes": counts}, rows=[StatusRow("Research", lines)], has_data=bool(notes)
    )
