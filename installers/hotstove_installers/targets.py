"""The places where hooks can be installed: one for each client and scope."""

import os
from pathlib import Path
from typing import get_args

from msgspec import Struct

from hotstove import clients
from hotstove.base.errors import UsageError
from hotstove.clients.setup import ClientSetup, InstallScope, setups

SCOPES: tuple[InstallScope, ...] = get_args(InstallScope)


class Target(Struct, frozen=True):
    """One client at one scope."""

    client: str
    scope: InstallScope
    root: str  # The client's own folder at user scope, and otherwise the project's.

    @property
    def setup(self) -> ClientSetup:
        return setups()[self.client]

    @property
    def folder(self) -> Path:
        return Path(self.root) if self.scope == "user" else Path(self.root, self.setup.project_folder)

    @property
    def hooks_file(self) -> Path:
        return self.setup.hooks_file(self.folder, self.scope)


def clients_with_hooks() -> list[str]:
    return [client for client, setup in setups().items() if setup.scopes]


def target(client: str, scope: InstallScope, project: str) -> Target:
    setup = setups()[client]
    if scope not in setup.scopes:
        options = " or ".join(f"--scope {each}" for each in setup.scopes)
        raise UsageError(f"{setup.title} has no {scope} scope.", f"Use {options}.")
    return Target(client, scope, str(setup.user_folder()) if scope == "user" else project)


def in_force(project: str) -> list[Target]:
    """Every target that a session in this project reads."""
    return distinct(
        [target(client, scope, project) for client, setup in setups().items() for scope in setup.scopes]
    )


def distinct(targets: list[Target]) -> list[Target]:
    """In the home folder, the project's file and the user's are one and the same."""
    by_file: dict[str, Target] = {}
    for each in targets:
        by_file.setdefault(os.path.realpath(each.hooks_file), each)
    return list(by_file.values())


def install_command(client: str, scope: InstallScope) -> str:
    options = {"--client": client != clients.DEFAULT and client, "--scope": scope != "user" and scope}
    return "hotstove install" + "".join(f" {name} {value}" for name, value in options.items() if value)
