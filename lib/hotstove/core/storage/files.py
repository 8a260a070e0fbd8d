"""The folder that holds a project's store. The prompt and tool hooks need nothing more than this."""

import os

from hotstove.base import local_repositories, paths
from hotstove.base.budget import Budget
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder, Lock
from hotstove.base.json_lines import dump_line
from hotstove.base.local_repositories import checkouts, creation_stamp
from hotstove.base.project import Project

LESSONS = "lessons.md"
DECISIONS = "decisions.jsonl"
PLUGINS = "plugins"
REVISION = "revision"
PROJECT_FILE = "project.json"
MACHINE = "machine"  # The folder and the key of the store whose lessons hold in every project.

COMMAND_TIMEOUT = 15.0  # Seconds to wait for a lock.
HOOK_TIMEOUT = 0.25


class StoreFiles:
    """Making one writes nothing. Use one for each thread."""

    def __init__(
        self,
        project: Project,
        folder: Folder,
        timeout: float = COMMAND_TIMEOUT,
        listed: bool = True,
        budget: Budget | None = None,
    ) -> None:
        """A temporary store, as for a replay or a dry run, is not `listed` among the user's projects.

        A hook has a `budget`: waiting for history.db, a migration and building the index end with it.
        """
        self.project = project
        self.folder = folder
        self.timeout = timeout
        self.listed = listed
        self.budget = budget
        self._lock = Lock(folder, "lock", timeout)
        self._is_registered = False

    @property
    def trust(self) -> Folder:
        """For guards, import hashes and approvals, which a sandboxed agent must not be able to write."""
        return trust_folder(self.project.key)

    @property
    def has_machine(self) -> bool:
        """Whether the machine's lessons hold here too. A temporary store never sees them."""
        return self.folder.base == paths.state_root() and self.project.key != MACHINE

    def lock(self) -> Lock:
        """Held while changing a file that people own. Take it before a history transaction, not in one."""
        self.prepare()
        return self._lock

    def prepare(self) -> None:
        """Call it before a first write."""
        if self.listed and not self._is_registered:
            self.register()

    def register(self) -> None:
        """Note whose folder this is, and that the checkout belongs to it."""
        from hotstove.base.redact import scrub_all  # Slow, and most hooks only read.

        project = self.project
        description = scrub_all({"label": project.label, "root": project.main_root})
        if project.common_dir and not project.remotes:
            local_repositories.note(project.common_dir)
        _update(self.folder, PROJECT_FILE, dump_line(description))
        for root in {project.root, project.main_root}:
            _update(checkouts(), fnv1a(root), f"{project.key} {creation_stamp(project.common_dir)}".encode())
        self._is_registered = True

    def mark_changed(self) -> None:
        """Tell the hooks that their trigger index is stale for a reason that no file shows."""
        self.folder.write(REVISION, os.urandom(8).hex().encode())

    def is_due(self, task: str, now: float, every: float) -> bool:
        """A task is a file that is touched when it is done. A clock that was set back makes it due too."""
        return abs(now - (self.folder.modified(task) or 0.0)) >= every


def project_folder(key: str) -> Folder:
    return Folder(paths.state_root(), "projects") / key


def machine_folder() -> Folder:
    return Folder(paths.state_root(), MACHINE)


def trust_folder(key: str) -> Folder:
    return Folder(paths.data_root(), "projects") / key


def last_known(root: str) -> tuple[str, str]:
    """The key and creation stamp that a checkout had, even if it has since been deleted."""
    key, _, mark = (checkouts().read(fnv1a(root)) or b"").decode("ascii", "replace").partition(" ")
    return (key, mark) if key.replace("-", "").isalnum() else ("", "")


def _update(folder: Folder, name: str, data: bytes) -> None:
    if folder.read(name) != data:
        folder.write(name, data)
