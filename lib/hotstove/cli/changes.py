"""Reporting what the installer changed, or would change."""

from hotstove.base.redact import scrub
from hotstove.cli.output import say
from hotstove_installers.plan import Plan


def show_changes(plan: Plan, dry_run: bool) -> None:
    for edit in plan.reported:
        say(edit.describe(dry_run))
        if edit.backup:
            say(f"  Backup: {edit.backup}")
        # A changed line of someone's settings may hold a key as well.
        for line in edit.diff() if dry_run and edit.theirs else []:
            say(f"  {scrub(line)}")
    for note in plan.notes:
        say(note)


def changes_as_json(plan: Plan, dry_run: bool) -> dict[str, object]:
    changes = [
        {"file": str(edit.path), "changes": edit.reasons, "backup": edit.backup and str(edit.backup)}
        for edit in plan.reported
    ]
    return {"dry_run": dry_run, "files": changes, "notes": plan.notes}
