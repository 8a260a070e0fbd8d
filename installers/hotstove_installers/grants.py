"""Letting a sandboxed agent write the store: that one folder, with no other policy touched."""

import json
import os
from pathlib import Path

import tomlkit

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove_installers import document, record, targets
from hotstove_installers.document import Unfamiliar
from hotstove_installers.plan import Plan
from hotstove_installers.targets import Scope

KEYS = {
    "claude": ("sandbox", "filesystem", "allowWrite"),
    "codex": ("sandbox_workspace_write", "writable_roots"),
    "opencode": ("permission", "external_directory"),
}
NO_PROOF = (
    "A written config is no proof of a working write: have the agent run `hotstove doctor`, which tries one."
)


def config_file(client: str, scope: Scope, project: str) -> Path:
    """Never a file that is shared through git, since a grant names a path of one machine."""
    if client == "claude":
        return targets.target("claude", "user" if scope == "user" else "local", project).hooks_file
    if client == "codex":
        return targets.user_folder("codex") / "config.toml"
    folder = Path(paths.user_config()).parent.with_name("opencode")
    with_comments = folder / "opencode.jsonc"
    return Path(
        os.environ.get("OPENCODE_CONFIG")
        or (with_comments if with_comments.exists() else folder / "opencode.json")
    )


def steps(client: str, scope: Scope, project: str) -> str:
    """The grant, as a person would add it."""
    folder = paths.state_root()
    if client not in KEYS:
        return f"In the sandbox settings of {client}, allow writing under {folder}, and nothing else."
    *parents, last = KEYS[client]
    snippet: dict[str, object] = {last: {_pattern(folder): "allow"} if client == "opencode" else [folder]}
    for key in reversed(parents):
        snippet = {key: snippet}
    text = tomlkit.dumps(snippet) if client == "codex" else json.dumps(snippet, ensure_ascii=False)
    where = ", as the last rule of its kind" if client == "opencode" else ""
    indented = "".join(f"\n    {line}" for line in text.splitlines())
    return f"Merge this into {config_file(client, scope, project)}{where}:{indented}"


def is_granted(plan: Plan, client: str, path: Path) -> bool:
    folder = paths.state_root()
    try:
        if client == "opencode":
            rules = document.get(plan, path, KEYS[client], dict)
            return list(rules.items())[-1:] == [(_pattern(folder), "allow")]
        return folder in document.get(plan, path, KEYS[client], list)
    except HotstoveError:
        return False


def in_force(project: str) -> list[dict[str, str]]:
    """For each client, whether a config file that applies to this project holds the grant."""
    files = {config_file(client, scope, project): client for client in KEYS for scope in targets.SCOPES}
    return [
        {"client": client, "file": str(path), "folder": paths.state_root()}
        for path, client in files.items()
        if is_granted(Plan(), client, path)
    ]


def install(plan: Plan, client: str, scope: Scope, project: str) -> None:
    """What cannot be done safely becomes a manual step of the plan."""
    try:
        if client not in KEYS:
            raise Unfamiliar(f"hotstove cannot edit the configuration of {client}.", "")
        _grant(plan, client, config_file(client, scope, project), paths.state_root())
    except HotstoveError as error:
        plan.manual.append(f"The grant was not applied. {error.cause}\n{steps(client, scope, project)}")


def _grant(plan: Plan, client: str, path: Path, folder: str) -> None:
    if is_granted(plan, client, path):
        return
    if objection := _objection(plan, client, path, folder):
        raise Unfamiliar(objection, "")
    keys, reason = KEYS[client], "add the sandbox grant"
    if client == "opencode":
        rules = document.get(plan, path, keys, dict)
        was_there = rules.pop(_pattern(folder), None) is not None
        document.put(plan, path, keys, rules | {_pattern(folder): "allow"}, reason)
        names = list(document.get(plan, path, keys[:1], dict))
        if "*" in names[names.index(keys[1]) :]:
            plan.notes.append(
                f'In {path}, "*" comes after {keys[1]}, and a later rule may override the grant.'
            )
    else:
        was_there = False
        document.put(plan, path, keys, [*document.get(plan, path, keys, list), folder], reason)
    if not was_there:
        with record.updating(plan) as memory:
            memory.grants[str(path)] = (client, folder)


def _objection(plan: Plan, client: str, path: Path, folder: str) -> str:
    if not os.path.isabs(folder) or (client != "codex" and set("*?[]") & set(folder)):
        return f"The client would not read {folder} as one absolute path."
    if path.is_symlink():
        return f"{path} is a symbolic link, so it may be shared with other machines."
    if path.suffix == ".jsonc":
        return f"{path} is JSON with comments."
    if client == "codex" and "default_permissions" in document.get(plan, path, (), dict):
        return f"{path} uses permission profiles; allow the folder in the active one if this has no effect."
    if client == "opencode" and "permissions" in document.get(plan, path, (), dict):
        return f"{path} has OpenCode 2's list of `permissions`; allow the folder in its last rule instead."
    if (
        client == "opencode"
        and document.get(plan, path, KEYS[client], dict).get(_pattern(folder), "allow") != "allow"
    ):
        return f"{path} already has another rule for that folder."
    return ""


def remove(plan: Plan, path: Path) -> None:
    """Only a grant that we wrote."""
    with record.updating(plan) as memory:
        client, folder = memory.grants.pop(str(path), ("", ""))
    reason = "remove the sandbox grant"
    if client == "opencode":
        rules = document.get(plan, path, KEYS[client], dict)
        rules.pop(_pattern(folder), None)
        document.put(plan, path, KEYS[client], rules, reason)
    elif client:
        folders = [each for each in document.get(plan, path, KEYS[client], list) if each != folder]
        document.put(plan, path, KEYS[client], folders, reason)


def _pattern(folder: str) -> str:
    return f"{folder}/**"
