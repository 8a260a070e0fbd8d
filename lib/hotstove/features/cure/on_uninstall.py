"""Undoing every cure. Their lessons are shown again after a later install."""

from pathlib import Path

from hotstove.base.errors import HotstoveError
from hotstove.features.cure import applying, records, silencing
from hotstove_installers.plan import Plan


def on_uninstall(plan: Plan, now: float, dry_run: bool) -> None:
    try:
        applied = records.read()
    except HotstoveError:
        plan.write(Path(records.path()), "[]\n", "clear the damaged list of cures")
        return
    if any(each.until is None for each in applied):
        applied = applying.undo(plan, applied, lambda each: True, now)
        if not dry_run:
            silencing.update_everywhere(applied)
