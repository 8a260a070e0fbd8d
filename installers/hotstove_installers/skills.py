"""The skills that come with hotstove. One of the same name that someone else wrote is left alone."""

import os
from pathlib import Path

from hotstove.base import paths
from hotstove_installers.plan import Plan
from hotstove_installers.targets import Target

_MARK = "<!-- hotstove installed this skill, and will update and remove it. Delete this line to keep it. -->"


def folder(target: Target) -> Path:
    """Skills have no local scope, so the user's folder stands in for it."""
    return (target.folder if target.scope == "project" else target.setup.user_folder()) / "skills"


def install(plan: Plan, target: Target) -> None:
    for name, files in _bundled().items():
        skill = folder(target) / name
        # A skill would also hide a custom command of the same name.
        rivals = [skill / "SKILL.md", skill.parent.with_name("commands") / f"{name}.md"]
        if not _is_ours(plan, skill) and (rival := next(filter(os.path.lexists, rivals), None)):
            plan.notes.append(f"{rival} is not hotstove's, so our /{name} skill was left out.")
            continue
        for relative, text in files.items():
            marked = f"{text.rstrip()}\n\n{_MARK}\n" if relative == Path("SKILL.md") else text
            plan.write(skill / relative, marked, f"write the /{name} skill")


def remove(plan: Plan, target: Target) -> None:
    for name, files in _bundled().items():
        skill = folder(target) / name
        if _is_ours(plan, skill):
            for relative in files:
                plan.write(skill / relative, None, f"remove the /{name} skill")
            plan.folders_to_tidy += [skill, skill.parent]


def _is_ours(plan: Plan, skill: Path) -> bool:
    return _MARK in (plan.read(skill / "SKILL.md") or "")


def _bundled() -> dict[str, dict[Path, str]]:
    skills = sorted(
        path.parent for path in Path(paths.bundled("settings-templates")).glob("skills/*/SKILL.md")
    )
    return {
        skill.name: {file.relative_to(skill): file.read_text("utf-8") for file in skill.rglob("*.md")}
        for skill in skills
    }
