"""Where Codex keeps its configuration."""

import os
from pathlib import Path
from typing import Any

import tomlkit

from hotstove.clients.setup import ClientSetup, InstallScope, Keys, ReadConfig

_SERVER_VARIABLES = ("XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "HOTSTOVE")


class CodexSetup(ClientSetup):
    title = "Codex"
    scopes = ("user", "project")
    home_variable = "CODEX_HOME"
    project_folder = ".codex"
    templates = ("codex-hooks.json", "codex-opt-in-hooks.json")
    note_after_install = "Codex skips new hooks until you trust them: start `codex` once and accept them."
    grant_keys = ("sandbox_workspace_write", "writable_roots")

    def user_folder(self) -> Path:
        return Path(os.environ.get(self.home_variable) or "~/.codex").expanduser().absolute()

    def mcp_place(self, folder: Path, scope: InstallScope) -> tuple[Path, Keys]:
        return folder / "config.toml", ("mcp_servers", "hotstove")

    def mcp_environment(self, entry: dict[str, Any]) -> dict[str, Any]:
        """By name and not by value, so that the server always uses the same folders as the hooks."""
        listed = entry["env_vars"] if isinstance(entry.get("env_vars"), list) else []
        return {"env_vars": [*listed, *(name for name in _SERVER_VARIABLES if name not in listed)]}

    def grant_file(self, scope: InstallScope, project: str) -> Path:
        return self.user_folder() / "config.toml"

    def grant_text(self, snippet: dict[str, Any]) -> str:
        return tomlkit.dumps(snippet)

    def takes_path(self, folder: str) -> bool:
        return os.path.isabs(folder)

    def grant_objection(self, path: Path, read: ReadConfig, folder: str) -> str:
        if "default_permissions" in read(path):
            return (
                f"{path} uses permission profiles; allow the folder in the active one if this has no effect."
            )
        return ""


SETUP = CodexSetup()
