"""OpenCode's rules for folders outside the project. The last rule that fits decides."""

import os
from pathlib import Path
from typing import Any

from hotstove.base import paths
from hotstove.clients.setup import ClientSetup, InstallScope, ReadConfig


class OpenCodeSetup(ClientSetup):
    title = "OpenCode"
    grant_keys = ("permission", "external_directory")
    grant_kind = dict
    grant_position = ", as the last rule of its kind"

    def user_folder(self) -> Path:
        return Path(paths.user_config()).parent.with_name("opencode")

    def grant_file(self, scope: InstallScope, project: str) -> Path:
        with_comments = self.user_folder() / "opencode.jsonc"
        usual = with_comments if with_comments.exists() else with_comments.with_suffix(".json")
        return Path(os.environ.get("OPENCODE_CONFIG") or usual)

    def has_grant(self, value: Any, folder: str) -> bool:
        return list(value.items())[-1:] == [(f"{folder}/**", "allow")]

    def with_grant(self, value: Any, folder: str) -> Any:
        return self.without_grant(value, folder) | {f"{folder}/**": "allow"}

    def without_grant(self, value: Any, folder: str) -> Any:
        return {pattern: rule for pattern, rule in value.items() if pattern != f"{folder}/**"}

    def grant_objection(self, path: Path, read: ReadConfig, folder: str) -> str:
        if path.suffix == ".jsonc":
            return f"{path} is JSON with comments."
        if "permissions" in (rules := read(path)):
            return (
                f"{path} has OpenCode 2's list of `permissions`; allow the folder in its last rule instead."
            )
        for key in (*self.grant_keys, f"{folder}/**"):
            if not isinstance(rules, dict) or key not in rules:
                return ""
            rules = rules[key]
        return "" if str(rules) == "allow" else f"{path} already has another rule for that folder."

    def grant_warning(self, path: Path, read: ReadConfig) -> str:
        section, key = self.grant_keys
        names = list(read(path)[section])
        is_overridden = "*" in names[names.index(key) :]
        return (
            f'In {path}, "*" comes after {key}, and a later rule may override the grant.'
            if is_overridden
            else ""
        )


SETUP = OpenCodeSetup()
