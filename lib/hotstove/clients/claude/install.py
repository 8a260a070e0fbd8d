"""Where Claude Code keeps its settings, and which events each of its versions knows."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.project import find_project
from hotstove.clients.setup import ClientSetup, ClientVersion, InstallScope, Keys, ReadConfig

# Before 2.1.101, one unknown event makes the client ignore all the hooks of a file.
_FIRST_KNOWN_IN: dict[str, ClientVersion] = {
    "PreToolUse": (1, 0, 38),
    "PostToolUse": (1, 0, 38),
    "Stop": (1, 0, 38),
    "UserPromptSubmit": (1, 0, 54),
    "SessionStart": (1, 0, 62),
    "SessionEnd": (1, 0, 85),
    "SubagentStart": (2, 0, 43),
    "PermissionRequest": (2, 0, 45),
    "PostToolUseFailure": (2, 0, 56),
}
_FIRST_WITH_ARGUMENTS = (2, 1, 139)  # An older one drops them without a word.


class ClaudeSetup(ClientSetup):
    title = "Claude Code"
    scopes = ("user", "project", "local")
    home_variable = "CLAUDE_CONFIG_DIR"
    project_folder = ".claude"
    templates = ("claude-hooks.json", "claude-opt-in-hooks.json")
    takes_skills = True
    mcp_fields = (("type", "stdio"),)
    grant_keys = ("sandbox", "filesystem", "allowWrite")

    def user_folder(self) -> Path:
        return Path(paths.claude_config_dir()).expanduser().absolute()

    def hooks_file(self, folder: Path, scope: InstallScope) -> Path:
        return folder / ("settings.local.json" if scope == "local" else "settings.json")

    def mcp_place(self, folder: Path, scope: InstallScope) -> tuple[Path, Keys]:
        if scope == "project":
            return folder.with_name(".mcp.json"), ("mcpServers", "hotstove")
        home = self.user_folder() if os.environ.get(self.home_variable) else Path.home()
        project = Path(find_project(str(folder.parent)).main_root).as_posix()  # On Windows too.
        section = ("projects", project) if scope == "local" else ()
        return home / ".claude.json", (*section, "mcpServers", "hotstove")

    def version(self) -> ClientVersion | None:
        """None if `claude` is not on PATH or will not say, as where only an IDE or the desktop app has it."""
        try:
            said = subprocess.run(
                [paths.program("claude"), "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=10,
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        found = re.search(rb"(?m)^(\d+)\.(\d+)\.(\d+)", said.stdout)
        return tuple(map(int, found.groups())) if found else None

    def knows(self, version: ClientVersion | None, event: str) -> bool:
        return version is None or version >= _FIRST_KNOWN_IN.get(event, ())

    def takes_arguments(self, version: ClientVersion | None) -> bool:
        return version is None or version >= _FIRST_WITH_ARGUMENTS

    def hooks_disabled(self, project: str, read: ReadConfig) -> str:
        for file, settings in self._narrowest_first(project, read):
            if (disabled := settings.get("disableAllHooks")) is not None:
                return f"{file} sets disableAllHooks" if disabled is True else ""
        return ""

    def plugin_data(self, project: str, read: ReadConfig, running: Path | None) -> Path | None:
        root = Path(os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or self.user_folder() / "plugins")
        enabled: dict[str, object] = {}
        for _, settings in self._narrowest_first(project, read):
            listed = settings.get("enabledPlugins")
            for id, is_on in listed.items() if isinstance(listed, dict) else ():
                if id.startswith("hotstove@"):
                    enabled.setdefault(re.sub(r"[^\w-]", "-", id), is_on)
        # No file that is read here names a plugin from --plugin-dir or managed settings.
        if running and enabled.get(running.name, True):
            return running
        folders = (root / "data" / name for name, is_on in enabled.items() if is_on)
        return next(filter(Path.is_dir, folders), None)

    def _narrowest_first(self, project: str, read: ReadConfig) -> Iterator[tuple[Path, dict[str, Any]]]:
        """The narrowest scope that has a setting decides."""
        for scope in reversed(self.scopes):
            file = self._settings(scope, project)
            try:
                yield file, read(file)
            except HotstoveError:
                continue  # The client ignores such a file too.

    def grant_file(self, scope: InstallScope, project: str) -> Path:
        return self._settings("user" if scope == "user" else "local", project)

    def _settings(self, scope: InstallScope, project: str) -> Path:
        folder = self.user_folder() if scope == "user" else Path(project, self.project_folder)
        return self.hooks_file(folder, scope)


SETUP = ClaudeSetup()
