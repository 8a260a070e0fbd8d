"""The files that Claude Code gives its agent when a conversation starts."""

import json
import os
import re

from hotstove.base import paths
from hotstove.base.project import Project
from hotstove.clients.instruction_files import folders_above, text_of
from hotstove.core.hook_event import HookEvent

_NAMES = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"), "CLAUDE.local.md")
_AGENTS_WITHOUT_THEM = ("Explore", "Plan")
_IMPORT_DEPTH = 4
_MOST_FILES = 50
_MEMORY_LINES = 200
_MEMORY_CHARS = 25_000


def documents(project: Project, event: HookEvent) -> list[str]:
    if event.agent_type in _AGENTS_WITHOUT_THEM or os.environ.get("CLAUDE_CODE_DISABLE_CLAUDE_MDS"):
        return []
    config, cwd = paths.claude_config_dir(), os.path.realpath(event.cwd or project.root)
    folders, own = folders_above(cwd), os.path.join(config, "CLAUDE.md")
    named = [os.path.join(folder, name) for folder in folders for name in _NAMES]
    found = [path for path in named if path != own and os.path.isfile(path)]
    found = found or [os.path.join(folder, "AGENTS.md") for folder in folders]
    texts: dict[str, str] = {}
    for path in (own, *_rules(config)):
        _read_with_imports(path, "", texts, _IMPORT_DEPTH)
    for path in (*found, *(each for folder in folders for each in _rules(os.path.join(folder, ".claude")))):
        _read_with_imports(path, cwd, texts, _IMPORT_DEPTH)
    return [*texts.values(), "" if event.agent else _memory(project, config)]


def _rules(folder: str) -> list[str]:
    walked = os.walk(os.path.join(folder, "rules"))
    return [os.path.join(each, name) for each, _, names in walked for name in names if name.endswith(".md")]


def _read_with_imports(path: str, within: str, texts: dict[str, str], depth: int) -> None:
    """An import from outside `within` is loaded only if the user has approved it, so it is not counted."""
    if path in texts or len(texts) >= _MOST_FILES or not (text := text_of(path)):
        return
    if text.startswith("---") and "\npaths:" in text.partition("\n---")[0]:
        return  # It is loaded only with a file that it names.
    texts[path] = text
    prose = " ".join(" ".join(text.split("```")[::2]).split("`")[::2]) if depth and "@" in text else ""
    for name in [word[1:] for word in prose.split() if word.startswith("@")][:_MOST_FILES]:
        imported = os.path.normpath(os.path.join(os.path.dirname(path), os.path.expanduser(name)))
        if not within or paths.is_inside(imported, within):
            _read_with_imports(imported, within, texts, depth - 1)


def _memory(project: Project, config: str) -> str:
    """The start of its own notes, which all worktrees share."""
    folder = os.path.join(config, "projects", re.sub("[^A-Za-z0-9]", "-", project.main_root), "memory")
    user, shared, local = (
        _settings(os.path.join(*parts))
        for parts in (
            (config, "settings.json"),
            *((project.root, ".claude", name) for name in ("settings.json", "settings.local.json")),
        )
    )
    is_off = (user | shared | local).get("autoMemoryEnabled") is False
    if is_off or os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower() in ("1", "true"):
        return ""
    folder = os.path.expanduser(str((user | local).get("autoMemoryDirectory") or folder))
    return "\n".join(text_of(os.path.join(folder, "MEMORY.md")).split("\n")[:_MEMORY_LINES])[:_MEMORY_CHARS]


def _settings(path: str) -> dict[str, object]:
    try:
        return dict(json.loads(text)) if "autoMemory" in (text := text_of(path)) else {}
    except (ValueError, TypeError):
        return {}
