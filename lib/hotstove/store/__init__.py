"""What is kept on disk for a project.

The tool hooks import this module, so whatever is heavy is imported when first used.
"""

from __future__ import annotations

import os

from hotstove.base import paths
from hotstove.base.errors import Unavailable
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder, Lock
from hotstove.base.project import Project, find_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotstove.model.config import Config
    from hotstove.store.history import History

LESSONS = "lessons.md"
DECISIONS = "decisions.jsonl"
PLUGINS = "plugins"
WATCH = "watch"
REVISION = "revision"
COMMAND_PATIENCE = 15.0  # Seconds to wait for a lock.
HOOK_PATIENCE = 0.25


class Store:
    """One project's folder. Opening it writes nothing. Use one Store per thread."""

    def __init__(
        self, project: Project, folder: Folder, patience: float = COMMAND_PATIENCE, listed: bool = True
    ) -> None:
        """A throwaway store, as for a replay or a dry run, is not `listed` among the user's projects."""
        self.project = project
        self.folder = folder
        self.patience = patience
        self._lock = Lock(folder, "lock", patience)
        self._config: Config | None = None
        self._history: History | None = None
        self._to_be_listed = listed

    @property
    def trust(self) -> Folder:
        """For guards, import hashes and approvals: out of a sandboxed agent's reach."""
        return trust_folder(self.project.key)

    @property
    def config(self) -> Config:
        if self._config is None:
            from hotstove.store import config

            self._config = config.load(self.project.root)[0]
        return self._config

    @config.setter
    def config(self, config: Config) -> None:
        self._config = config

    @property
    def history(self) -> History:
        if self._history is None:
            from hotstove.store.history import History

            self._history = History(self.folder, self.patience, self.prepare)
        return self._history

    @property
    def profile(self) -> str:
        """The active profile's name, or nothing."""
        return self.history.get("profile", str) or ""

    def lock(self) -> Lock:
        """Held while changing a file that people own. Take it before a history transaction, not in one."""
        self.prepare()
        return self._lock

    def prepare(self) -> None:
        """Before a first write: note whose folder this is."""
        if self._to_be_listed:
            from hotstove.store import registry

            registry.register(self)
            self._to_be_listed = False

    def mark_changed(self) -> None:
        """Tell the hooks that their trigger index is stale for a reason that its sources do not show."""
        self.folder.write(REVISION, os.urandom(8).hex().encode())

    def close(self) -> None:
        if self._history:
            self._history.close()


def open_store(directory: str, patience: float = COMMAND_PATIENCE) -> Store:
    project = find_project(directory)
    check_root(project)
    store = Store(project, project_folder(project.key), patience)
    last_key = (checkouts().read(fnv1a(project.main_root)) or b"").partition(b" ")[0]
    if last_key and last_key != project.key.encode():
        from hotstove.store import relocation

        relocation.follow(store)
    return store


def check_root(project: Project) -> None:
    root = paths.state_root()
    remedy = "Set XDG_STATE_HOME to an absolute path outside the project."
    if os.open not in os.supports_dir_fd:
        raise Unavailable("this system has no dir_fd or file locks.", "Use Linux, macOS or WSL.")
    if not os.path.isabs(root):
        raise Unavailable(f"{root} is a relative path.", remedy)
    if os.path.realpath(root).startswith(project.root.rstrip("/") + "/"):
        raise Unavailable(f"{root} lies inside the project, {project.root}.", remedy)


def project_folder(key: str) -> Folder:
    return Folder(paths.state_root(), "projects") / key


def trust_folder(key: str) -> Folder:
    return Folder(paths.data_root(), "projects") / key


def checkouts() -> Folder:
    """For each checkout, the key that it last had."""
    return Folder(paths.state_root(), "checkouts")
