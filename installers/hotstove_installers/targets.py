"""Where each client keeps its configuration."""

import os
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from hotstove.base import paths
from hotstove.base.errors import UsageError

Client = Literal["claude", "codex"]
Scope = Literal["user", "project", "local"]
CLIENTS: dict[Client, str] = {"claude": "Claude Code", "codex": "Codex"}
SCOPES: tuple[Scope, ...] = get_args(Scope)


class Target(Struct, frozen=True):
    """One client at one scope."""

    client: Client
    scope: Scope
    root: str  # The client's own folder at user scope, and otherwise the project's.

    @property
    def folder(self) -> Path:
        return Path(self.root) if self.scope == "user" else Path(self.root, f".{self.client}")

    @property
    def hooks_file(self) -> Path:
        if self.client == "codex":
            return self.folder / "hooks.json"
        return self.folder / ("settings.local.json" if self.scope == "local" else "settings.json")


def user_folder(client: Client) -> Path:
    if client == "claude":
        return Path(paths.claude_config_dir()).expanduser().absolute()
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser().absolute()


def target(client: Client, scope: Scope, project: str) -> Target:
    if (client, scope) == ("codex", "local"):
        raise UsageError("Codex has no local scope.", "Use --scope user or --scope project.")
    return Target(client, scope, str(user_folder(client)) if scope == "user" else project)


def in_force(project: str) -> list[Target]:
    """Every target that a session in this project reads."""
    pairs = [
        (client, scope) for client in CLIENTS for scope in SCOPES if (client, scope) != ("codex", "local")
    ]
    return distinct([target(client, scope, project) for client, scope in pairs])


def distinct(targets: list[Target]) -> list[Target]:
    """In the home folder, the project's file and the user's are one and the same."""
    by_file: dict[str, Target] = {}
    for each in targets:
        by_file.setdefault(os.path.realpath(each.hooks_file), each)
    return list(by_file.values())


def install_command(client: str, scope: Scope) -> str:
    options = {"--client": client != "claude" and client, "--scope": scope != "user" and scope}
    return "hotstove install" + "".join(f" {name} {value}" for name, value in options.items() if value)
