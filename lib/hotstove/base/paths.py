"""Where things live. Read from the environment on every call."""

import os


def _xdg(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "hotstove")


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
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def bundled(*parts: str) -> str:
    """A file of hooks/ or settings-templates/: inside the wheel, or at the top of a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    in_wheel = os.path.join(package, "bundled")
    base = in_wheel if os.path.isdir(in_wheel) else os.path.dirname(os.path.dirname(package))
    return os.path.join(base, *parts)


def switched_off(variable: str = "HOTSTOVE") -> bool:
    return os.environ.get(variable, "").strip().lower() in ("off", "0", "false")


def portable(path: str) -> str:
    """One spelling for `D:\\x`, `D:/x` and Git Bash's `/d/x`."""
    return f"/{path[0].lower()}{path[2:]}".replace("\\", "/") if path[1:3] in (":\\", ":/") else path


def relative_to(path: str, root: str) -> str:
    """With forward slashes, and unchanged when outside `root`. Either may be a Windows path."""
    path, root = path.replace("\\", "/"), root.replace("\\", "/").rstrip("/")
    return path[len(root) + 1 :] if root and path.startswith(root + "/") else path
