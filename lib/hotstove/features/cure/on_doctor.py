"""Whether each applied cure can still work."""

from hotstove.base.errors import HotstoveError
from hotstove.core.storage.store import Store
from hotstove.features.cure import applying, programs, records, tables
from hotstove.features.cure.records import AppliedCure
from hotstove.reports.health import Check, failure


def on_doctor(store: Store, now: float) -> list[Check]:
    try:
        return [_check(store, each) for each in records.in_force(store.project).values()]
    except HotstoveError as error:
        return [failure("cure", error)]


def _check(store: Store, applied: AppliedCure) -> Check:
    id = applied.cure.id
    undo = f"`hotstove cure --undo {id}` takes it back."
    either = f"`hotstove cure {id}` applies it again, and {undo}"
    if objection := programs.objection(applied.cure, store.project):
        return Check("cure", "warn", f"{id} cannot work. {objection}", undo)
    if applied.cure.kind == "return-to-root" and not applying.has_setting(applied.root):
        return Check("cure", "warn", f"The setting of {id} has been removed or changed.", either)
    if tables.has_returned(store, id, applied.cure.is_for_the_machine):
        return Check("cure", "warn", f"{id} is applied, but its failure has returned.", either)
    return Check("cure", "ok", f"{id} is applied")
