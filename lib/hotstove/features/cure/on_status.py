"""The best cure, those that are applied, and any whose failure has returned."""

from hotstove.base.errors import HotstoveError
from hotstove.core.storage.store import Store
from hotstove.features.cure import offers
from hotstove.features.cure.silencing import return_notice
from hotstove.reports.parts import ReportPart, StatusRow

ORDER = 5


def on_status(store: Store, now: float, profile: str | None) -> ReportPart:
    try:
        found = offers.offers(store)
    except HotstoveError as error:
        return ReportPart(fields={"cures": []}, notices=[str(error)])
    best = offers.best(found)
    applied = ", ".join(each.id for each in found if each.state in ("applied", "returned"))
    rows = [StatusRow("Cure", [offers.pointer(best)])] if best else []
    return ReportPart(
        fields={"cures": found},
        rows=[*rows, StatusRow("Cured", [applied])] if applied else rows,
        notices=[return_notice(each.id) for each in found if each.state == "returned"],
    )
