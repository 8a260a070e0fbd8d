"""Everything that `install` and `uninstall` change, as plans."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from hotstove import clients
from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import is_link
from hotstove.clients.setup import InstallScope, setups
from hotstove.core.storage.sqlite_support import require_sqlite
from hotstove_installers import (
    bootstrap,
    grants,
    launcher,
    mcp_server,
    plugin,
    record,
    registration,
    skills,
    targets,
)
from hotstove_installers.forms import Entry
from hotstove_installers.plan import Plan
from hotstove_installers.targets import Target


def example_config() -> Path:
    """Not among the user's own config files, which may be read-only or under version control."""
    return Path(paths.data_root(), "config.example.json")


def install(plan: Plan, target: Target, project: str, *, mcp: bool = False) -> dict[str, Entry]:
    """Returns the entries that the target then holds."""
    require_sqlite()
    launcher.require_stable_environment()
    # The launcher goes first: a running client picks new entries up within seconds.
    for file, text in launcher.files().items():
        plan.write(file, text, "write the launcher")
    example = Path(paths.bundled("settings-templates", example_config().name)).read_text("utf-8")
    plan.write(example_config(), example, "write an example config")
    registration.note_project(plan, project)
    setup = target.setup
    version = setup.version()
    entries = registration.wanted(target, project, version)
    if version and (
        unknown := [event for event in registration.template(target.client) if event not in entries]
    ):
        note = f"{registration.named(setup, version)} is too old for {', '.join(unknown)}."
        if not entries:
            raise HotstoveError(note, "Upgrade it first.")
        plan.notes.append(f"{note} After upgrading it, run `hotstove install` again.")
    registration.register(plan, target, entries)
    registration.update_interpreter(plan, project)
    if setup.takes_skills:
        skills.install(plan, target)
    if cause := registration.hooks_disabled(plan, setup, project):
        plan.notes.append(f"No hook will run while {cause}.")
    if plugin.own_folder():
        plan.notes.append(
            "These entries run the plugin's copy of hotstove. They follow its updates, "
            "and do nothing once it is uninstalled."
        )
    elif target.client == clients.DEFAULT and plugin.in_force(project):
        plan.notes.append("The plugin is installed too. From now on it leaves each event to these entries.")
    if setup.note_after_install:
        plan.notes.append(setup.note_after_install)
    if target.scope == "local" and git_would_add(target.hooks_file, project):
        plan.notes.append(
            f"Git does not ignore {target.hooks_file}, which is yours alone. Add it to .gitignore."
        )
    if mcp:
        mcp_server.install(plan, target)
    else:
        mcp_server.update(plan, target)
    with record.updating(plan) as memory:
        still_there = [each for each in memory.targets if each.hooks_file.exists()]
        memory.targets = list(dict.fromkeys([*still_there, target]))
    return entries


def git_would_add(path: Path, project: str) -> bool:
    """The client has git ignore its local settings only if it made the file itself."""
    try:
        asked = subprocess.run(["git", "check-ignore", "-q", path], cwd=project, capture_output=True)
    except OSError:
        return False
    return asked.returncode == 1


def uninstall(plan: Plan, project: str, client: str | None = None, scope: InstallScope | None = None) -> None:
    """Everywhere, unless narrowed to a client, or to one scope as seen from `project`."""
    own = registration.own_targets(plan, project)
    leaving = [
        target
        for target in (targets.in_force(project) if scope else own)
        if client in (None, target.client) and scope in (None, target.scope)
    ]
    staying = [target for target in own if target not in leaving and target in record.load(plan).targets]
    skills_in_use = [skills.folder(target) for target in staying if target.setup.takes_skills]
    for target in leaving:
        registration.register(plan, target, {})
        mcp_server.remove(plan, target)
        if target.scope == "project":
            bootstrap.remove(plan, target)
        if target.setup.takes_skills and skills.folder(target) not in skills_in_use:
            skills.remove(plan, target)
        if target.scope != "user":
            plan.folders_to_tidy.append(target.folder)
    _remove_grants(plan, leaving, project, client, scope)
    with record.updating(plan) as memory:
        memory.targets = [target for target in memory.targets if target not in leaving]
        if not memory.targets:
            memory.opted_in = []
            for file in (launcher.path(), launcher.windows_path()):
                plan.write(file, None, "remove the launcher")
            plan.write(example_config(), None, "remove the example config")
    for target in targets.in_force(project):
        if not (client or scope) and target not in leaving and registration.registered(plan, target):
            plan.notes.append(
                f"{target.hooks_file} is shared and was not written from here, so its entries stay. "
                "`hotstove uninstall --scope project` removes them."
            )
    if client in (None, clients.DEFAULT) and plugin.in_force(project):
        plan.notes.append(f"The plugin stays, and its hooks keep running. `{plugin.UNINSTALL}` removes it.")
    for target in record.load(plan).targets:
        if not (client or scope) and target.scope == "user" and target.hooks_file.exists():
            plan.notes.append(
                f"{target.hooks_file} belongs to another {target.setup.home_variable}, so its entries stay. "
                "To remove them, uninstall with that one set."
            )


def _remove_grants(
    plan: Plan, leaving: list[Target], project: str, client: str | None, scope: InstallScope | None
) -> None:
    files = {target.setup.grant_file(target.scope, target.root) for target in leaving}
    for name, setup in setups().items():
        if not setup.scopes and client in (None, name) and scope in (None, "user"):  # It has no target.
            files.add(setup.grant_file("user", project))
    for path in sorted(files):
        grants.remove(plan, path)


def purgeable(plan: Plan) -> list[Path]:
    """All that hotstove keeps. The code comes last, since it may be what is running."""
    folders = [paths.state_root(), os.path.dirname(paths.user_config()), paths.data_root()]
    found = []
    for folder in map(Path, dict.fromkeys(folders)):
        if folder.is_absolute() and is_link(str(folder)):
            plan.notes.append(f"{folder} is a link; what it points to, {folder.resolve()}, stays.")
            found.append(folder)
        elif folder.is_absolute() and (checkouts := [*folder.glob(".git"), *folder.glob("*/.git")]):
            # Such as a clone of hotstove itself, which may hold work that is nowhere else.
            plan.notes.append(f"{checkouts[0].parent} is a git checkout, so {folder} is yours to delete.")
        elif folder.is_absolute() and folder.exists():
            found.append(folder)
    command = launcher.command_path()
    is_ours = command.is_file() and not command.is_symlink() and launcher.COMMAND_MARK in command.read_bytes()
    replaced = command.parent.glob(".hotstove.*.old")  # They were running during an upgrade on Windows.
    return [command, *replaced, *found] if is_ours else found


def purge(to_delete: list[Path]) -> None:
    """What cannot be removed does not keep the rest."""
    causes = []
    for path in to_delete:
        try:
            _delete(path)
        except OSError as error:
            causes.append(f"{path} cannot be removed: {error.strerror}.")
    if causes:
        raise HotstoveError(" ".join(causes), "Everything else is gone. Remove what is left by hand.")


def _delete(path: Path) -> None:
    if sys.platform == "win32":
        from hotstove.base import windows

        windows.delete(str(path))
    elif path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
