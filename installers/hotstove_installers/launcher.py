"""hook.sh, which every stored command sources: the one file that knows where hotstove is installed.

Windows also gets hook.py, for the entries that run without sh.
"""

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

INSTALLER = r".\installers\install.ps1" if paths.WINDOWS else "./installers/install.sh"
# On Windows the command is pip's own program, which holds the path of its environment.
COMMAND_MARK = b"\\hotstove\\envs\\" if paths.WINDOWS else b"# Written by hotstove's install.sh."
_NEEDS = "# Needs "
# Where `uvx`, `uv run --with` and `pipx run` build environments that they later delete.
_THROWAWAY = re.compile(
    r"/(archive|builds|environments)-v\d+/|/pipx/(\.cache|Cache)/|/(\.cache|Caches)/pipx/"
)


def path() -> Path:
    return Path(paths.data_root(), "hook.sh")


def windows_path() -> Path:
    return path().with_suffix(".py")


def command_path() -> Path:
    """Where install.sh and install.ps1 put the `hotstove` command."""
    return Path.home() / ".local/bin" / ("hotstove.exe" if paths.WINDOWS else "hotstove")


def python() -> str:
    """On Windows an environment's python.exe only starts the real one, which also outlasts an upgrade."""
    return getattr(sys, "_base_executable", sys.executable) if paths.WINDOWS else sys.executable


def files() -> dict[Path, str]:
    """The launchers that this system needs, with their text."""
    return {path(): render()} | ({windows_path(): render_for_windows()} if paths.WINDOWS else {})


def render() -> str:
    hooks = paths.bundled("hooks")
    values = {"PYTHON": [python()], "HOOKS": [hooks], "IMPORT_PATH": _import_path()}
    quoted = {name: shlex.join(Path(each).as_posix() for each in value) for name, value in values.items()}
    # On Windows, only an entry that is not the direct one comes through here.
    script = "export HOTSTOVE_SHARED=1\n" * paths.WINDOWS + fill(_template("hook.sh"), quoted)
    needs = [python(), *sorted(Path(hooks).glob("*.py")), *_packages(), *[windows_path()] * paths.WINDOWS]
    return f"{script}{_NEEDS}{json.dumps([str(need) for need in needs])}\n"


def render_for_windows() -> str:
    return fill(_template("hook.py.in"), {"PYTHON": python(), "IMPORT_PATH": ascii(_import_path())})


def fill(template: str, values: dict[str, str]) -> str:
    return re.sub(f"@({'|'.join(values)})@", lambda token: values[token[1]], template)


def _template(name: str) -> str:
    return Path(paths.bundled("settings-templates", name)).read_text("utf-8")


def _packages() -> list[Path]:
    return [Path(module.__path__[0]).absolute() for module in (hotstove, msgspec)]


def _import_path() -> list[str]:
    return list(dict.fromkeys(str(package.parent) for package in _packages()))


def write() -> Path:
    for file, text in files().items():
        plan.replace(file, text)
    return path()


def needs(file: Path | None = None) -> list[str]:
    """The interpreter and files that the installed launcher runs, perhaps from another environment."""
    _, _, listed = (plan.read(file or path()) or "").rpartition(f"\n{_NEEDS}")
    return msgspec.json.decode(listed, type=list[str])


def runs_from(folder: Path) -> bool:
    """Whether the installed launcher uses an environment in this folder."""
    try:
        return Path(needs()[0]).is_relative_to(folder)
    except (msgspec.DecodeError, HotstoveError):
        return False


def problem(file: Path | None = None) -> str:
    """Why the installed launcher, or another, cannot work; empty if nothing is missing."""
    file = file or path()
    try:
        missing = [need for need in needs(file) if not os.path.exists(need)]
    except (msgspec.DecodeError, HotstoveError):
        return f"{file} is {'damaged' if file.exists() else 'missing'}."
    return f"{missing[0]} is missing." if missing else ""


def require_stable_environment() -> None:
    prefix = os.path.realpath(sys.prefix)
    if _THROWAWAY.search(f"{prefix}/".replace(os.sep, "/")):
        raise HotstoveError(
            f"This hotstove runs from a throwaway environment ({prefix}), and the hooks would go with it.",
            f"Install it for good first: {INSTALLER}, `uv tool install` or `pipx install`.",
        )
