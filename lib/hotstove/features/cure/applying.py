"""Applying and undoing cures, as changes in an installer's plan."""

import os
from collections.abc import Callable
from pathlib import Path

import msgspec

from hotstove.base.errors import HotstoveError
from hotstove.base.local_repositories import creation_stamp
from hotstove.base.project import Project
from hotstove.base.redact import scrub
from hotstove.clients.claude import shell
from hotstove.features.cure import programs, records
from hotstove.features.cure.allowed_changes import Cure
from hotstove.features.cure.records import AppliedCure
from hotstove_installers import document, installation
from hotstove_installers.plan import Plan

# The client puts every line before each command, and Windows limits a command's length.
MOST_CURES = 20
_UNDONE_KEPT = 50


def record_for(cure: Cure, causes: list[str], project: Project, now: float) -> AppliedCure:
    record = AppliedCure(cure=cure, causes=list(map(scrub, causes)), since=now)
    if not cure.is_for_the_machine:
        record.project, record.root, record.stamp = (
            project.key,
            project.main_root,
            creation_stamp(project.common_dir),
        )
    return record


def apply(plan: Plan, applied: list[AppliedCure], record: AppliedCure, project: Project) -> list[AppliedCure]:
    """Returns all the cures as they then are. Applying one again gives it a fresh start."""
    cure = record.cure
    if objection := programs.objection(cure, project):
        raise HotstoveError(f"{cure.id} cannot be applied. {objection}", "Its lesson is still shown.")
    same = [each for each in applied if each.cure.id == cure.id and each.holds_in(project)]
    others = [each for each in applied if each not in same]
    if sum(each.until is None and each.holds_in(project) for each in others) >= MOST_CURES:
        raise HotstoveError(f"A project has at most {MOST_CURES} cures.", "Undo one first.")
    if cure.kind == "return-to-root":
        _add_setting(plan, record.root, is_ours=any(each.until is None for each in same))
    return _write(plan, [*others, record], f"apply {cure.id}")


def undo(
    plan: Plan, applied: list[AppliedCure], chosen: Callable[[AppliedCure], bool], now: float
) -> list[AppliedCure]:
    """Returns all the cures as they then are."""
    for each in applied:
        if each.until is None and chosen(each):
            each.until = now
            if each.cure.kind == "return-to-root":
                _remove_setting(plan, each.root)
            applied = _write(plan, applied, f"undo {each.cure.id}")
    return applied


def has_setting(root: str) -> bool:
    variables = document.get(Plan(), shell.personal_settings(root), shell.VARIABLES, dict)
    return variables.get(shell.RETURN_TO_ROOT) == shell.ON


def _add_setting(plan: Plan, root: str, is_ours: bool) -> None:
    file = shell.personal_settings(root)
    if Path(os.path.realpath(file)) != file:
        raise HotstoveError(
            f"{file} is behind a symbolic link, so the change could reach other projects.", "Add it by hand."
        )
    variables = document.get(plan, file, shell.VARIABLES, dict)
    if shell.RETURN_TO_ROOT in variables and not is_ours:
        raise HotstoveError(
            f"{file} already sets {shell.RETURN_TO_ROOT}.", "It is yours, so it stays as it is."
        )
    variables[shell.RETURN_TO_ROOT] = shell.ON
    document.put(plan, file, shell.VARIABLES, variables, f"set {shell.RETURN_TO_ROOT}")
    if installation.git_would_add(file, root):
        plan.notes.append(f"Git does not ignore {file}, which is yours alone. Add it to .gitignore.")


def _remove_setting(plan: Plan, root: str) -> None:
    """A value that a person has changed since is theirs."""
    file = shell.personal_settings(root)
    variables = document.get(plan, file, shell.VARIABLES, dict)
    if variables.pop(shell.RETURN_TO_ROOT, None) == shell.ON:
        document.put(plan, file, shell.VARIABLES, variables, f"remove {shell.RETURN_TO_ROOT}")
        plan.folders_to_tidy.append(file.parent)


def _write(plan: Plan, applied: list[AppliedCure], reason: str) -> list[AppliedCure]:
    undone = sorted((each for each in applied if each.until), key=lambda each: each.until or 0.0)
    kept = [each for each in applied if each not in undone[:-_UNDONE_KEPT]]
    plan.write(Path(records.path()), msgspec.json.format(msgspec.json.encode(kept)).decode() + "\n", reason)
    return kept
