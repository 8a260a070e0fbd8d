"""hook.sh, which every stored command sources: the one file that knows where hotstove is installed."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import msgspec

import hotstove
from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove_installers import plan

_NEEDS = "# Needs "
# Where `uvx`, `uv run --with` and `pipx run` build environments that they later delete.
_THROWAWAY = re.compile(r"/(archive|builds|environments)-v\d+/|/pipx/\.cache/|/(\.cache|Caches)/pipx/")


def path() -> Path:
    return Path(paths.data_root(), "hook.sh")


def command_path() -> Path:
    """Where install.sh puts the `hotstove` command."""
    return Path.home() / ".local/bin/hotstove"


def render() -> str:
    hooks = paths.bundled("hooks")
    packages = [Path(module.__path__[0]).absolute() for module in (hotstove, msgspec)]
    values = {
        "PYTHON": [sys.executable],
        "HOOKS": [hooks],
        "IMPORT_PATH": list(dict.fromkeys(str(package.parent) for package in packages)),
    }
    template = Path(paths.bundled("settings-templates", "hook.sh")).read_text("utf-8")
    script = re.sub(f"@({'|'.join(values)})@", lambda token: shlex.join(values[token[1]]), template)
    needs = [sys.executable, *sorted(Path(hooks).glob("*.py")), *packages]
    return f"{script}{_NEEDS}{json.dumps([str(need) for need in needs])}\n"


def write() -> Path:
    plan.replace(path(), render())
    return path()


def needs() -> list[str]:
    """The interpreter and files that the installed launcher runs, perhaps from another environment."""
    _, _, listed = (plan.read(path()) or "").rpartition(f"\n{_NEEDS}")
    return msgspec.json.decode(listed, type=list[str])


def problem() -> str:
    """Why the installed launcher cannot work; empty if nothing is missing."""
    try:
        missing = [need for need in needs() if not os.path.exists(need)]
    except (msgspec.DecodeError, HotstoveError):
        return f"{path()} is {'damaged' if path().exists() else 'missing'}."
    return f"{missing[0]} is missing." if missing else ""


def require_stable_environment() -> None:
    prefix = os.path.realpath(sys.prefix)
    if _THROWAWAY.search(f"{prefix}/"):
        raise HotstoveError(
            f"This hotstove runs from a throwaway environment ({prefix}), and the hooks would go with it.",
            "Install it for good first: ./installers/install.sh, `uv tool install` or `pipx install`.",
        )
