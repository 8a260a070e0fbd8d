"""Putting additions to AGENTS.md on a branch of the remote, from a worktree of their own."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.base.paths import WINDOWS
from hotstove.base.project import Project
from hotstove.common.agents_md import AGENTS_MD, with_additions
from hotstove.common.remotes import main_remote
from hotstove.features.harvest import programs
from hotstove.features.harvest.programs import git

TITLE = f"docs: add lessons to {AGENTS_MD}"  # Passes Conventional Commits, where a hook asks for that.
CHECK_SECONDS = 1800


class Branch(Struct):
    name: str
    where: list[str]  # As options of `gh pr create`.


def require_remote(project: Project) -> None:
    if not main_remote(project):
        raise HotstoveError(
            "The project has no git remote to open a pull request on.",
            "Add one, or use `hotstove export --format agents-md`; --no-project harvests the plugins alone.",
        )


def push(project: Project, additions: list[str], checks: list[str]) -> Branch:
    """It starts from the remote's default branch, so no local commit travels with it."""
    remote, root = main_remote(project), project.root
    name = f"hotstove/lessons-{fnv1a(' '.join(additions))[:8]}"
    base, heads = _heads(project, remote, name)
    wanted = [f"refs/heads/{each}" for each in (base, name) if each in heads]
    git(root, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--refmap=", "--", remote, *wanted)
    # Hooks such as husky's are in the checkout but not in git, so a new worktree would lack them.
    hooks = "core.hooksPath=" + os.path.join(root, git(root, "rev-parse", "--git-path", "hooks"))
    # An earlier run may have pushed the branch, and then failed to open the pull request.
    start = git(root, "merge-base", heads[base], heads[name]) if name in heads else heads[base]
    with _worktree(root, start) as tree:
        file, text = _add(tree, additions)
        if name not in heads:
            git(tree, "add", "--", file)
            git(tree, "-c", hooks, "commit", "--quiet", "-m", TITLE, seconds=CHECK_SECONDS)
            _run_checks(tree, checks)
        commit = heads.get(name) or git(tree, "rev-parse", "HEAD")
        _verify(tree, start, commit, file, text)
        if name not in heads:
            target = f"{commit}:refs/heads/{name}"
            git(tree, "-c", hooks, "push", "--no-follow-tags", "--", remote, target, seconds=CHECK_SECONDS)
    return Branch(name, ["--base", base, "--head", name])


def _heads(project: Project, remote: str, branch: str) -> tuple[str, dict[str, str]]:
    """The remote's default branch, and the commit of each of its branches."""
    listing = git(project.root, "ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*")
    heads = {name: commit for commit, name in re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)}
    for base in [*re.findall(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listing), "main", "master"]:
        if base in heads:
            return base, heads
    raise HotstoveError(f"The remote {remote} has no default branch for {branch}.", "Push one first.")


@contextmanager
def _worktree(root: str, commit: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="hotstove-", ignore_cleanup_errors=True) as scratch:
        tree = os.path.join(os.path.realpath(scratch), "tree")
        try:
            git(root, "worktree", "add", "--quiet", "--detach", tree, commit)
            yield tree
        finally:
            programs.run(["git", "worktree", "remove", "--force", tree], root, CHECK_SECONDS)


def _add(tree: str, additions: list[str]) -> tuple[str, str]:
    """The file that changed, since AGENTS.md is often a link to CLAUDE.md; and its new text."""
    path = Path(os.path.realpath(os.path.join(tree, AGENTS_MD)))
    if not path.is_relative_to(tree):
        raise HotstoveError(f"{AGENTS_MD} is a link that leaves the repository.", "Make it a file.")
    before = path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else ""
    lines = {line.strip() for line in before.splitlines()}
    new = [text for text in additions if not lines.issuperset(map(str.strip, text.splitlines()))]
    if not new:
        raise HotstoveError(
            f"{AGENTS_MD} says all of this already.", "`hotstove forget` drops those lessons."
        )
    after = with_additions(before, new).encode("utf-8", "surrogateescape")
    path.write_bytes(after)
    return path.relative_to(tree).as_posix(), after.decode("utf-8", "replace")


def _run_checks(tree: str, checks: list[str]) -> None:
    for check in checks:
        result = programs.run(["sh" if WINDOWS else "/bin/sh", "-c", check], tree, CHECK_SECONDS)
        if result.returncode:
            cause = f"The check `{check}` failed, so nothing was pushed:\n{programs.complaint(result)}\n"
            raise HotstoveError(cause, "Reword the drafts, or fix the check.")


def _verify(tree: str, start: str, commit: str, file: str, text: str) -> None:
    """A hook may reflow what was approved, but not add to it."""
    changed = git(tree, "diff", "--name-only", "-z", start, commit).strip("\0")
    alone = git(tree, "rev-list", "--count", f"{start}..{commit}") == "1" and changed == file
    if not alone or git(tree, "cat-file", "blob", f"{commit}:{file}").split() != text.split():
        raise HotstoveError(
            "The branch holds more than the approved additions, so no pull request was opened.",
            "If a git hook rewrote them, word the drafts as it wants them.",
        )
