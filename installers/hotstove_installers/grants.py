"""Letting a sandboxed agent write the store: that one folder, with no other policy touched."""

from functools import partial
from pathlib import Path
from typing import Any

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.clients.setup import InstallScope, setups
from hotstove_installers import document, record, targets
from hotstove_installers.document import Unfamiliar
from hotstove_installers.plan import Plan

NO_PROOF = (
    "A written config is no proof of a working write: have the agent run `hotstove doctor`, which tries one."
)


def steps(client: str, scope: InstallScope, project: str) -> str:
    """The grant, as a person would add it."""
    folder = paths.state_root()
    if not (setup := setups().get(client)):
        return f"In the sandbox settings of {client}, allow writing under {folder}, and nothing else."
    snippet = setup.with_grant(setup.grant_kind(), folder)
    for key in reversed(setup.grant_keys):
        snippet = {key: snippet}
    indented = "".join(f"\n    {line}" for line in setup.grant_text(snippet).splitlines())
    return f"Merge this into {setup.grant_file(scope, project)}{setup.grant_position}:{indented}"


def is_granted(plan: Plan, client: str, scope: InstallScope, project: str) -> bool:
    if not (setup := setups().get(client)):
        return False
    try:
        return setup.has_grant(_value(plan, client, setup.grant_file(scope, project)), paths.state_root())
    except HotstoveError:
        return False


def in_force(project: str) -> list[dict[str, str]]:
    """The grants in the config files that apply to this project."""
    files = {
        setup.grant_file(scope, project): client
        for client, setup in setups().items()
        for scope in targets.SCOPES
        if is_granted(Plan(), client, scope, project)
    }
    return [
        {"client": client, "file": str(path), "folder": paths.state_root()} for path, client in files.items()
    ]


def install(plan: Plan, client: str, scope: InstallScope, project: str) -> None:
    """What cannot be done safely becomes a manual step of the plan."""
    try:
        if client not in setups():
            raise Unfamiliar(f"hotstove cannot edit the configuration of {client}.", "")
        if not is_granted(plan, client, scope, project):
            _grant(plan, client, setups()[client].grant_file(scope, project), paths.state_root())
    except HotstoveError as error:
        plan.manual.append(f"The grant was not applied. {error.cause}\n{steps(client, scope, project)}")


def remove(plan: Plan, path: Path) -> None:
    """Only a grant that we wrote."""
    with record.updating(plan) as memory:
        client, folder = memory.grants.pop(str(path), ("", ""))
    if setup := setups().get(client):
        value = setup.without_grant(_value(plan, client, path), folder)
        document.put(plan, path, setup.grant_keys, value, "remove the sandbox grant")


def _grant(plan: Plan, client: str, path: Path, folder: str) -> None:
    setup, read = setups()[client], partial(document.whole, plan)
    if not setup.takes_path(folder):
        raise Unfamiliar(f"The client would not read {folder} as one absolute path.", "")
    if path.is_symlink():
        raise Unfamiliar(f"{path} is a symbolic link, so it may be shared with other machines.", "")
    if objection := setup.grant_objection(path, read, folder):
        raise Unfamiliar(objection, "")
    value = _value(plan, client, path)
    document.put(plan, path, setup.grant_keys, setup.with_grant(value, folder), "add the sandbox grant")
    if warning := setup.grant_warning(path, read):
        plan.notes.append(warning)
    if setup.without_grant(value, folder) == value:  # One that was there, in the wrong place, is not ours.
        with record.updating(plan) as memory:
            memory.grants[str(path)] = (client, folder)


def _value(plan: Plan, client: str, path: Path) -> Any:
    setup = setups()[client]
    return document.get(plan, path, setup.grant_keys, setup.grant_kind)
