"""Which project a directory belongs to. Read from git's files: running git would cost a process."""

import os
import sys

from hotstove.base import local_repositories
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import MB
from hotstove.base.text import words

_HEAD_OF_REFTABLE = "ref: refs/heads/.invalid"  # Such a repository keeps its real HEAD in its tables.


class Project:
    def __init__(self, root: str, label: str, key: str, git_dir: str = "", common_dir: str = "") -> None:
        self.root = root  # The top of this worktree.
        self.label = label  # The repository's name: fit to show, and not unique.
        self.key = key  # Names the project's folder in the store.
        self.git_dir = git_dir  # Both are empty without git.
        self.common_dir = common_dir

    @property
    def branch(self) -> str:
        head = _read(os.path.join(self.git_dir, "HEAD")) if self.git_dir else ""
        if head == _HEAD_OF_REFTABLE:
            from hotstove.base.reftable import head_target  # Most hooks never ask for the branch.

            head = f"ref: {head_target(os.path.join(self.git_dir, 'reftable'))}"
        return head.partition("ref: refs/heads/")[2]

    @property
    def default_branch(self) -> str:
        """As the clone knows it, or nothing."""
        head = _read(os.path.join(self.common_dir, "refs/remotes/origin/HEAD")) if self.common_dir else ""
        return head.partition("ref: refs/remotes/origin/")[2]

    @property
    def main_root(self) -> str:
        """The checkout that all worktrees belong to."""
        return self.common_dir.removesuffix(f"{os.sep}.git") or self.root

    @property
    def worktrees(self) -> list[str]:
        """The top of each linked one. Git remembers a deleted worktree until it is pruned."""
        listing = os.path.join(self.common_dir, "worktrees")
        names = os.listdir(listing) if self.common_dir and os.path.isdir(listing) else ()
        pointers = [(name, _read(os.path.join(listing, name, "gitdir"))) for name in names]
        dot_gits = [os.path.join(listing, name, pointer) for name, pointer in pointers if pointer]
        return [os.path.dirname(os.path.normpath(dot_git)) for dot_git in dot_gits]

    @property
    def remotes(self) -> dict[str, str]:
        return _remotes(self.common_dir) if self.common_dir else {}


def find_project(directory: str) -> Project:
    start = os.path.realpath(directory)
    root = start
    while not (git_dir := _git_dir(root)):
        root, below = os.path.dirname(root), root
        if root == below:
            return Project(start, *_names(start))
    common_dir = os.path.realpath(os.path.join(git_dir, _read(os.path.join(git_dir, "commondir"))))
    remotes = _remotes(common_dir)
    url = remotes.get("origin") or (remotes[min(remotes)] if remotes else "")
    if url:
        return Project(root, *_names(canonical_remote(url, os.path.dirname(common_dir))), git_dir, common_dir)
    return Project(root, *_names(common_dir, local_repositories.suffix_of(common_dir)), git_dir, common_dir)


def canonical_remote(url: str, checkout: str = "/") -> str:
    """Without scheme, credentials, port or `.git`, so that SSH and HTTPS clones agree."""
    scheme, has_scheme, rest = url.partition("://")
    if has_scheme and scheme != "file":
        host, _, path = rest.partition("?")[0].partition("/")
        host = host.rpartition("@")[2]
        host = host.rpartition(":")[0] if ":" in host and not host.endswith("]") else host
    elif not has_scheme and ":" in url.partition("/")[0]:
        host, _, path = url.partition(":")
        host = host.rpartition("@")[2]
    else:
        host, path = "", os.path.normpath(os.path.join(checkout, rest or url))
    return f"{host.lower()}/{path.strip('/').removesuffix('.git').rstrip('/')}"


def key_of(identity: str) -> str:
    """The key of a project whose canonical remote this is."""
    return _names(identity)[1]


def _names(identity: str, suffix: str = "") -> tuple[str, str]:
    label = os.path.basename(identity.removesuffix(f"{os.sep}.git")).removesuffix(".git") or "root"
    readable = "-".join(words(label.encode("ascii", "ignore").decode().lower()))[:40] or "project"
    return label, f"{readable}-{fnv1a(identity + suffix)}"


def _git_dir(root: str) -> str:
    dot_git = os.path.join(root, ".git")
    if os.path.isdir(dot_git):
        return dot_git
    pointer = _read(dot_git).partition("gitdir:")[2].strip()
    return os.path.join(root, pointer) if pointer else ""


def _remotes(common_dir: str) -> dict[str, str]:
    remotes: dict[str, str] = {}
    remote = ""
    for line in _read(os.path.join(common_dir, "config")).splitlines():
        name, _, value = line.strip().partition("=")
        if name.startswith("["):
            remote = name.partition('"')[2].rpartition('"')[0] if name[1:8].lower() == "remote " else ""
        elif remote and name.strip().lower() == "url":
            remotes.setdefault(remote, value.partition(" #")[0].partition(" ;")[0].strip().strip('"'))
    return remotes


def _read(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read(MB).decode(sys.getfilesystemencoding(), "surrogateescape").strip()
