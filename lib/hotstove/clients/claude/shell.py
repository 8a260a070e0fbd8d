"""The setting with which Claude Code starts each shell call in the folder where the session began."""

from pathlib import Path

from hotstove.clients.claude.install import SETUP

VARIABLES = ("env",)
RETURN_TO_ROOT = "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"
ON = "1"


def personal_settings(root: str) -> Path:
    """A project's settings that are not shared with its team."""
    return SETUP.hooks_file(Path(root, SETUP.project_folder), "local")
