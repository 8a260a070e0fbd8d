"""Where things live. Read from the environment on every call."""

import os
import sys

WINDOWS = sys.platform == "win32"


def _in_home(path: str) -> str:
    """Windows gets the same folders as other systems. The Store's Python would redirect AppData."""
    return os.path.expanduser(path.replace("/", os.sep))


def _xdg(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or _in_home(default), "hotstove")


def state_root() -> str:
    """Lessons and history. A sandboxed agent may be allowed to write here."""
    return _xdg("XDG_STATE_HOME", "~/.local/state")


def data_root() -> str:
    """Code, and whatever records a person's trust. Never granted to a sandbox."""
    return _xdg("XDG_DATA_HOME", "~/.local/share")


def user_config() -> str:
    return os.path.join(_xdg("XDG_CONFIG_HOME", "~/.config"), "config.json")


def project_config(root: str) -> str:
    return os.path.join(root, ".hotstove.json")


def claude_config_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or _in_home("~/.claude")


def bundled(*parts: str) -> str:
    """A file of hooks/ or settings-templates/: inside the wheel, or at the top of a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    in_wheel = os.path.join(package, "bundled")
    base = in_wheel if os.path.isdir(in_wheel) else os.path.dirname(os.path.dirname(package))
    return os.path.join(base, *parts)


def program(name: str) -> str:
    """What to start for a command. Windows would not find npm's `NAME.cmd` by itself."""
    folders = filter(os.path.isabs, os.get_exec_path() if WINDOWS else ())
    files = (os.path.join(folder, name + ending) for folder in folders for ending in (".exe", ".cmd"))
    return next(filter(os.path.isfile, files), name)


def switched_off(variable: str = "HOTSTOVE") -> bool:
    return os.environ.get(variable, "").strip().lower() in ("off", "0", "false")


def portable(path: str) -> str:
    """One spelling for `D:\\x`, `D:/x` and Git Bash's `/d/x`."""
    return f"/{path[0].lower()}{path[2:]}".replace("\\", "/") if path[1:3] in (":\\", ":/") else path


def native(path: str) -> str:
    """On Windows, Git Bash's `/d/x` as `d:/x`."""
    is_drive = WINDOWS and path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/")
    return f"{path[1]}:/{path[3:]}" if is_drive else path


def comparable(path: str) -> str:
    """A path or a glob as this system compares them: Windows ignores letter case."""
    return path.lower() if WINDOWS else path


def is_inside(path: str, folder: str) -> bool:
    """Below it, by their spelling alone. Both are paths of this system."""
    return os.path.normcase(path).startswith(os.path.normcase(folder).rstrip(os.sep) + os.sep)


def relative_to(path: str, root: str) -> str:
    """With forward slashes, and unchanged when outside `root`. Either may be a Windows path."""
    path, root = path.replace("\\", "/"), root.replace("\\", "/").rstrip("/")
    start = path[: len(root) + 1]
    is_below = root and comparable(portable(start)) == comparable(portable(root + "/"))
    return path[len(start) :] if is_below else path
