"""Where each event of a conversation happened."""

from collections.abc import Iterator
from typing import Protocol

from hotstove.base.fnv import fnv1a
from hotstove.base.paths import portable
from hotstove.core.events import AnyEvent

Root = tuple[int, str]  # The depth and digest of the project's root: a path would name the user's home.


class HasRoot(Protocol):
    root: Root


def with_folders(events: list[AnyEvent], memo: HasRoot) -> Iterator[tuple[AnyEvent, str, str]]:
    """Each with the latest working directory and its project's root, which `memo` follows."""
    cwd = root = ""
    for event in events:
        if event.cwd and event.cwd != cwd:
            cwd, root = event.cwd, _project_root(event.cwd, *memo.root)
            memo.root = (root.count("/") + 1, fnv1a(root))
        yield event, cwd, root


def _project_root(cwd: str, depth: int, digest: str) -> str:
    """The root known by this depth and digest if `cwd` is inside it, and else `cwd` itself."""
    parts = portable(cwd).split("/")
    if fnv1a("/".join(parts[:depth])) != digest:
        return "/".join(parts)
    if "worktrees" in parts[depth:-1]:  # A checkout of its own, kept inside the project.
        depth = parts.index("worktrees", depth) + 2
    return "/".join(parts[:depth])
