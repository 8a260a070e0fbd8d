"""A project's checkouts."""

import os
import subprocess

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.project import Project


class Worktree(Struct):
    path: str
    branch: str  # Empty when detached.
    current: bool
    exists: bool  # Git remembers a deleted one until it is pruned.


def worktrees(project: Project) -> list[Worktree]:
    """The main one first. None without git."""
    if not project.git_dir:
        return []
    command = ["git", "-C", project.root, "worktree", "list", "--porcelain"]
    try:
        # Standard input belongs to the protocol.
        listing = subprocess.check_output(command, stdin=subprocess.DEVNULL, timeout=10)
    except (OSError, subprocess.SubprocessError) as error:
        raise HotstoveError("git could not list the worktrees.", "Try `git worktree list`.") from error
    found = []
    for record in os.fsdecode(listing).strip("\n").split("\n\n"):
        fields = {name: value for name, _, value in (line.partition(" ") for line in record.split("\n"))}
        path, branch = fields["worktree"], fields.get("branch", "").removeprefix("refs/heads/")
        found.append(Worktree(path, branch, os.path.realpath(path) == project.root, os.path.isdir(path)))
    return found
