"""The files that Codex gives its agent when a session starts."""

import os

from hotstove.base.limits import KB
from hotstove.base.project import Project
from hotstove.clients.instruction_files import folders_above, text_of
from hotstove.core.hook_event import HookEvent

_NAMES = ("AGENTS.override.md", "AGENTS.md")  # Of each folder, it reads the first that has text.
_PROJECT_BYTES = 32 * KB


def documents(project: Project, event: HookEvent) -> list[str]:
    home = os.path.expanduser(os.environ.get("CODEX_HOME") or "~/.codex")
    above = folders_above(os.path.realpath(event.cwd or project.root))
    inside = above[above.index(project.root) :] if project.root in above else []
    joined = "\n\n".join(filter(None, map(_of_folder, inside)))
    return [_of_folder(home), joined.encode()[:_PROJECT_BYTES].decode(errors="ignore")]


def _of_folder(folder: str) -> str:
    return next(filter(str.strip, (text_of(os.path.join(folder, name)) for name in _NAMES)), "")
