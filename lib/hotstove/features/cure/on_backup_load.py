"""Applying a backup's cures. Each passes the same checks as a new one, since this may be another machine."""

import os

import msgspec

from hotstove.base.errors import HotstoveError
from hotstove.base.project import Project, find_project
from hotstove.features.cure import applying, offers, records, silencing
from hotstove.features.cure.records import AppliedCure
from hotstove_installers.plan import planning


def on_backup_load(saved: object, now: float, dry_run: bool) -> list[str]:
    try:
        wanted = msgspec.convert(saved, list[AppliedCure])
    except msgspec.ValidationError as error:
        raise HotstoveError(f"The backup's cures are damaged ({error}).", "Make the backup again.") from error
    lines, verb = [], "Apply" if dry_run else "Applied"
    with planning(now, dry_run=dry_run) as plan:
        applied = before = records.read()
        for each in wanted:
            try:
                project = _project(each)
                if any(_overrules(own, each) and own.holds_in(project) for own in applied):
                    continue
                record = applying.record_for(each.cure, each.causes, project, now)
                applied = applying.apply(plan, applied, record, project)
                place = "every project" if each.cure.is_for_the_machine else project.label
                change = offers.described(each.cure, project.main_root)[1]
                lines.append(f"{verb} the cure {each.cure.id} in {place}: {change}")
            except HotstoveError as error:
                lines.append(f"Leave out the cure {each.cure.id}: {error.cause}")
    if applied is not before and not dry_run:
        silencing.update_everywhere(applied)
    return lines


def _project(saved: AppliedCure) -> Project:
    """A variable needs only its project's key, so the checkout may come later. A setting needs both."""
    if saved.cure.is_for_the_machine:
        return find_project(os.getcwd())
    for folder in (os.getcwd(), saved.root):
        if os.path.isdir(folder) and (project := find_project(folder)).key == saved.project:
            return project
    if saved.cure.kind == "return-to-root" or not saved.project:
        raise HotstoveError(
            f"its project is not at {saved.root}.", "Load the backup again from that project."
        )
    return Project("", os.path.basename(saved.root), saved.project)


def _overrules(own: AppliedCure, saved: AppliedCure) -> bool:
    """It is applied here already, or was undone after the saved one was applied."""
    return own.cure.id == saved.cure.id and (own.until is None or own.until > saved.since)
