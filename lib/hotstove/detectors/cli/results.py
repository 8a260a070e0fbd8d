"""What became of a call, and where it ran."""

from functools import lru_cache

from hotstove.base.fnv import fnv1a
from hotstove.base.paths import portable
from hotstove.model.events import Call
from hotstove.shell.failure import Failure, assess

# Mining asks about each call again, straight after the detector.
_assess = lru_cache(maxsize=2048)(assess)


def ran(call: Call) -> bool:
    """A call that was rejected, denied or interrupted says nothing about its command."""
    return call.status in ("ok", "failed", "timeout", "background")


def failure_of(call: Call) -> Failure | None:
    return _assess(
        call.command, call.output, call.status == "failed", call.exit_code, call.status == "timeout"
    )


def project_root(cwd: str, depth: int, digest: str) -> str:
    """The root known by this depth and digest if `cwd` is inside it, and else `cwd` itself."""
    parts = portable(cwd).split("/")
    if fnv1a("/".join(parts[:depth])) != digest:
        return "/".join(parts)
    if "worktrees" in parts[depth:-1]:  # A checkout of its own, kept inside the project.
        depth = parts.index("worktrees", depth) + 2
    return "/".join(parts[:depth])
