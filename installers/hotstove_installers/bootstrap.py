"""The script that a project commits, so that CI and cloud sessions install hotstove by themselves.

It ends with `python -m hotstove_installers.bootstrap`. Scripts that are committed already rely on that.
"""

import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hotstove.base import paths
from hotstove.base.errors import HotstoveError, UsageError
from hotstove_installers import document, forms, launcher
from hotstove_installers.plan import Plan, read, replace
from hotstove_installers.targets import Target

SCRIPT = "hotstove-bootstrap.sh"
_KEYS = ("hooks", "SessionStart")
_ENTRY = {
    "type": "command",
    "command": forms.for_both_shells(f'sh "$CLAUDE_PROJECT_DIR/.claude/{SCRIPT}" --hook 2>/dev/null'),
    "timeout": 300,
}
_MARK = "# Written by `hotstove install --scope project --bootstrap`."
_PACKAGES = (".whl", ".tar.gz", ".zip")
_SOURCES = "Give git+URL@VERSION, where VERSION is a tag or a commit, or the URL or path of a wheel."


def install(plan: Plan, target: Target, source: str) -> None:
    path = target.folder / SCRIPT
    if _MARK not in (plan.read(path) or _MARK):
        raise HotstoveError(f"{path} is not hotstove's.", "Move it away first.")
    source = _url(source.strip()) if "://" in source else _path(plan, source, Path(target.root))
    template = Path(paths.bundled("settings-templates", "bootstrap.sh")).read_text("utf-8")
    plan.write(path, launcher.fill(template, {"SOURCE": shlex.quote(source)}), "write the bootstrap")
    groups = document.get(plan, target.hooks_file, _KEYS, list)
    if (ours := {"matcher": "startup|resume", "hooks": [_ENTRY]}) not in groups:
        document.put(plan, target.hooks_file, _KEYS, [*_without_ours(groups), ours], "add the bootstrap")
    plan.notes.append(
        f"Commit {target.folder}, and the lessons that `hotstove export` writes. A job or cloud session that "
        "sets HOTSTOVE_TRUST_PROJECT=1 then installs hotstove and gets those lessons."
    )


def suggest(plan: Plan, target: Target) -> None:
    if not is_registered(plan, target):
        plan.notes.append(
            "These entries do nothing where hotstove is not installed, as in CI or a cloud session. "
            "To install it there, add --bootstrap SOURCE."
        )


def remove(plan: Plan, target: Target) -> None:
    if is_registered(plan, target):
        groups = _without_ours(document.get(plan, target.hooks_file, _KEYS, list))
        document.put(plan, target.hooks_file, _KEYS, groups, "remove the bootstrap")
    if _MARK in (plan.read(target.folder / SCRIPT) or ""):
        plan.write(target.folder / SCRIPT, None, "remove the bootstrap")


def is_registered(plan: Plan, target: Target) -> bool:
    return SCRIPT in (plan.read(target.hooks_file) or "")


def _without_ours(groups: list[Any]) -> list[Any]:
    result = []
    for group in groups:
        entries = group.get("hooks") if isinstance(group, dict) else None
        if not isinstance(entries, list) or SCRIPT not in str(entries):
            result.append(group)
        elif kept := [entry for entry in entries if SCRIPT not in str(entry)]:
            result.append(group | {"hooks": kept})
    return result


def _url(source: str) -> str:
    try:
        url = urlsplit(source)
    except ValueError as error:
        raise UsageError(f"The source is not a URL: {error}.", _SOURCES) from error
    if url.password or url.query or (url.username and not url.scheme.endswith("ssh")):
        raise UsageError(
            "The URL has a user name, a password or a query, which would be committed.",
            "Leave it out, and give the job its credentials through git's or pip's own settings.",
        )
    has_version = re.search("@.", url.path) if url.scheme.startswith("git+") else url.path.endswith(_PACKAGES)
    if not has_version or re.search(r"\s", source):
        raise UsageError(f"{source!r} does not name one version of hotstove.", _SOURCES)
    return source


def _path(plan: Plan, source: str, root: Path) -> str:
    """Never a bare name, which pip would look up in an index where it is not ours."""
    path = Path(source).expanduser().resolve()
    is_package = path.is_file() and path.name.startswith("hotstove") and path.name.endswith(_PACKAGES)
    if not (is_package or (path / "lib/hotstove").is_dir()):
        raise UsageError(f"{source!r} is not a wheel or a checkout of hotstove.", _SOURCES)
    if path.is_relative_to(root):
        return f"./{path.relative_to(root).as_posix()}"
    plan.notes.append(f"{path} is outside the project, so each job needs it at that same path.")
    return path.as_posix()


def activate() -> None:
    """Make the committed hooks and the `hotstove` command run this environment, which has just been built."""
    before, env = read(launcher.path()) or "", Path(sys.prefix)
    command = launcher.command_path()
    if not command.exists() or launcher.COMMAND_MARK in command.read_bytes():
        start = f'exec {shlex.quote(sys.executable)} -I -m hotstove "$@"'
        replace(command, f"#!/bin/sh\n{launcher.COMMAND_MARK.decode()}\n{start}\n", 0o755)
    launcher.write()
    for finished in env.parent.glob("bootstrap-*/finished"):
        if finished.parent.name not in before:  # A hook may still be running in that one.
            shutil.rmtree(finished.parent, ignore_errors=True)
    (env / "finished").touch()


if __name__ == "__main__":
    activate()
