"""Codex's tools, as both its hook payloads and its rollouts describe them."""

import os
from collections.abc import Iterator

from hotstove.base.json_lines import JsonObject
from hotstove.shell.commands import invocations

Change = tuple[str, str | None, str, str | None, bool]

PATCH = "apply_patch"
SHELL = "Bash"  # As hooks name it. In a rollout it has had several names.
# Each value is an events.CallKind.
KINDS: JsonObject = {SHELL: "shell", PATCH: "edit", "view_image": "read", "spawn_agent": "agent"}
_ANSWER_NO_WITH_1 = ("grep", "egrep", "fgrep", "rg", "diff", "cmp", "test", "[")


def has_failed(command: str, exit_code: int) -> bool:
    """Codex calls a search that finds nothing a failure. Lessons must mean the same under any client."""
    if exit_code != 1:
        return exit_code != 0
    last = invocations(command)[-1:]
    return not last or last[0][0] not in _ANSWER_NO_WITH_1


def resolve(cwd: str, path: str) -> str:
    """Either may be a Windows path, whatever system this is."""
    if path[1:2] == ":" or path.startswith("\\\\"):
        return path
    return os.path.normpath(os.path.join(cwd, path)) if path else cwd


def patch_changes(patch: str, cwd: str) -> list[Change]:
    """A deleted file is one that was written empty."""
    changes: list[Change] = []
    for section in ("\n" + patch.replace("\r\n", "\n")).split("\n*** "):
        heading, *lines = section.split("\n")
        action, _, name = heading.partition(": ")
        path = resolve(cwd, name.strip())
        if action in ("Add File", "Delete File"):
            changes.append((path, None, "".join([line[1:] + "\n" for line in lines if line]), None, False))
        elif action in ("Update File", "Move to"):
            changes += diff_changes(path, lines)
    return changes


def diff_changes(path: str, lines: list[str]) -> list[Change]:
    return [(path, old, new, None, False) for old, new in _replacements(lines)]


def _replacements(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each run of changed lines without its context, so that an edit and its undoing mirror each other.

    A run that only adds or only removes takes a neighbouring line, which says where it is.
    """
    old: list[str] = []
    new: list[str] = []
    above: list[str] = []
    for line in [*lines, "@@"]:
        if line.startswith(("-", "+")):
            (old if line[0] == "-" else new).append(line[1:])
        elif not line.startswith("\\"):  # A remark on a missing final newline.
            context = [] if line.startswith("@@") else [line[1:]]
            if old and new:
                yield "\n".join(old), "\n".join(new)
            elif old or new:
                below = [] if above else context
                yield "\n".join(above + old + below), "\n".join(above + new + below)
            old, new, above = [], [], context
