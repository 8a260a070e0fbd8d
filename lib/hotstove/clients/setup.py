"""What the installer must know about a client. Each client's install.py has a subclass."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

from hotstove import clients

InstallScope = Literal["user", "project", "local"]
ClientVersion = tuple[int, ...]
Keys = tuple[str, ...]  # The way to a value in a JSON or TOML file.
ReadConfig = Callable[[Path], dict[str, Any]]


class ClientSetup(ABC):
    """`folder` is the client's own at user scope, and otherwise its `project_folder` in the project."""

    title: str
    scopes: tuple[InstallScope, ...] = ()  # Those at which it takes hooks and an MCP server.
    home_variable = ""  # It moves the user's folder.
    project_folder = ""
    templates = ("", "")  # Files of settings-templates/: the usual hooks, and the opt-in ones.
    takes_skills = False
    note_after_install = ""
    mcp_fields: tuple[tuple[str, str], ...] = ()  # Besides the command and its arguments.
    grant_keys: Keys
    grant_kind: type[Any] = list  # Of the value under `grant_keys`.
    grant_position = ""  # Where in that value a person must put the grant, if it matters.

    @abstractmethod
    def user_folder(self) -> Path: ...

    def hooks_file(self, folder: Path, scope: InstallScope) -> Path:
        return folder / "hooks.json"

    def mcp_place(self, folder: Path, scope: InstallScope) -> tuple[Path, Keys]:
        """The file and keys of our MCP server's entry."""
        return folder / "mcp.json", ("mcpServers", "hotstove")

    def mcp_environment(self, entry: dict[str, Any]) -> dict[str, Any]:
        """The fields to set in our MCP server's entry, if the client hides its environment from servers."""
        return {}

    def version(self) -> ClientVersion | None:
        """Of the installed client, if it matters and can be found out."""
        return None

    def knows(self, version: ClientVersion | None, event: str) -> bool:
        return True

    def takes_arguments(self, version: ClientVersion | None) -> bool:
        """Whether an entry may have `args`, and is then run without a shell."""
        return False

    def hooks_disabled(self, project: str, read: ReadConfig) -> str:
        """What turns all its hooks off here, as "FILE sets NAME"; or nothing."""
        return ""

    def plugin_data(self, project: str, read: ReadConfig, running: Path | None) -> Path | None:
        """The data folder of our plugin, if it is enabled here. `running` is the one that this code is in."""
        return None

    @abstractmethod
    def grant_file(self, scope: InstallScope, project: str) -> Path:
        """Never a file that is shared through git, since a grant names a path of one machine."""

    def has_grant(self, value: Any, folder: str) -> bool:
        """Whether the value under `grant_keys` lets a sandboxed agent write in `folder`."""
        return folder in value

    def with_grant(self, value: Any, folder: str) -> Any:
        return [*value, folder]

    def without_grant(self, value: Any, folder: str) -> Any:
        return [each for each in value if each != folder]

    def grant_text(self, snippet: dict[str, Any]) -> str:
        return json.dumps(snippet, ensure_ascii=False)

    def takes_path(self, folder: str) -> bool:
        """Whether it reads this as one absolute path, and not as a pattern."""
        return os.path.isabs(folder) and not set("*?[]") & set(folder)

    def grant_objection(self, path: Path, read: ReadConfig, folder: str) -> str:
        """Why a person has to add the grant to this file, if there is a reason."""
        return ""

    def grant_warning(self, path: Path, read: ReadConfig) -> str:
        """Why a grant that was written may have no effect."""
        return ""


@cache
def setups() -> dict[str, ClientSetup]:
    """By client."""
    return {name: clients.part(name, "install").SETUP for name in clients.having("install")}
