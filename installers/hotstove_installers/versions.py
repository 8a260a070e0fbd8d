"""Which events the installed Claude Code knows. Before 2.1.101, an unknown one voids a file's hooks."""

import re
import subprocess

Version = tuple[int, ...]

_FIRST_KNOWN_IN: dict[str, Version] = {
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


def claude_version() -> Version | None:
    """None if `claude` is not on PATH or will not say, as where only an IDE or the desktop app has it."""
    try:
        said = subprocess.run(
            ["claude", "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=10
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb"(?m)^(\d+)\.(\d+)\.(\d+)", said.stdout)
    return tuple(map(int, found.groups())) if found else None


def knows(version: Version | None, event: str) -> bool:
    return version is None or version >= _FIRST_KNOWN_IN.get(event, ())


def dotted(version: Version) -> str:
    return ".".join(map(str, version))
