"""Our entry among a client's MCP servers."""

import os
import sys
from pathlib import Path
from typing import Any

from hotstove.base import extras, paths
from hotstove.base.errors import HotstoveError
from hotstove.clients.setup import Keys
from hotstove_installers import document, launcher, plugin
from hotstove_installers.plan import Plan
from hotstove_installers.targets import Target


def install(plan: Plan, target: Target) -> None:
    extras.require("mcp", "mcp")
    path, keys = _place(target)
    entry = document.get(plan, path, keys, dict)
    if entry and not _is_ours(entry):
        raise HotstoveError(f"{path} has another MCP server named hotstove.", "Rename or remove it first.")
    wanted = entry | _entry(target) | target.setup.mcp_environment(entry)
    document.put(plan, path, keys, wanted, "add the MCP server")


def update(plan: Plan, target: Target) -> None:
    """Give the environment to a server that an earlier version registered without it."""
    if entry := installed(plan, target):
        wanted = entry | target.setup.mcp_environment(entry)
        document.put(plan, *_place(target), wanted, "pass hotstove's variables to the MCP server")


def remove(plan: Plan, target: Target) -> None:
    if installed(plan, target):
        document.put(plan, *_place(target), {}, "remove the MCP server")


def installed(plan: Plan, target: Target) -> dict[str, Any]:
    path, keys = _place(target)
    entry = document.get(plan, path, keys, dict) if "hotstove" in (plan.read(path) or "") else {}
    return entry if _is_ours(entry) else {}


def _is_ours(entry: dict[str, Any]) -> bool:
    arguments = entry["args"] if isinstance(entry.get("args"), list) else []
    last_words = [entry.get("command"), *arguments][-2:]
    return [os.path.basename(str(word)).removesuffix(".exe") for word in last_words] == ["hotstove", "mcp"]


def _entry(target: Target) -> dict[str, Any]:
    if target.scope == "project":
        words = ["hotstove"]  # The file is shared, so it holds no path of one machine.
    elif folder := plugin.own_folder():
        words = [str(folder / "bin/hotstove")]  # It outlives an update of the plugin.
    elif Path(sys.prefix).resolve().is_relative_to(Path(paths.data_root()).resolve()):
        words = [str(launcher.command_path())]  # It outlives this environment.
    else:
        words = [sys.executable, "-P", "-m", "hotstove"]
    return {**dict(target.setup.mcp_fields), "command": words[0], "args": [*words[1:], "mcp"]}


def _place(target: Target) -> tuple[Path, Keys]:
    return target.setup.mcp_place(target.folder, target.scope)
