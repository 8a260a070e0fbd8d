"""Claude Code."""

import os

from hotstove.base import paths

SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"
PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR"
PROJECT_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")

# Cursor and Copilot CLI also run the hooks in Claude Code's settings.
_CURSOR_FIELDS = ("cursor_version", "workspace_roots")
_COPILOT_FIELDS = ("tool_result", "sessionId")


def is_foreign(payload: dict[str, object]) -> bool:
    """Variables alone prove nothing: one client may be started from another's terminal, and inherit them."""
    session = os.environ.get(SESSION_VARIABLE)
    if session and session == payload.get("session_id"):
        return False
    return bool(os.environ.get("COPILOT_CLI")) or any(
        name in payload for name in _CURSOR_FIELDS + _COPILOT_FIELDS
    )


def personal_settings(project: str) -> list[str]:
    return [
        os.path.join(paths.claude_config_dir(), "settings.json"),
        os.path.join(project, ".claude", "settings.local.json"),
    ]
