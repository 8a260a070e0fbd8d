"""Everything that is kept for a project: its files, its configuration and its history."""

from functools import cached_property

from hotstove.base.project import Project
from hotstove.core.config import Config, load
from hotstove.core.storage.files import COMMAND_TIMEOUT, MACHINE, StoreFiles, machine_folder
from hotstove.core.storage.history import History


class Store(StoreFiles):
    @classmethod
    def of(cls, files: StoreFiles) -> "Store":
        if isinstance(files, Store):
            return files
        return cls(files.project, files.folder, files.timeout, files.listed, files.cpu_limit)

    @cached_property
    def config(self) -> Config:
        return load(self.project.root)[0]

    @cached_property
    def history(self) -> History:
        return History(self)

    @cached_property
    def machine(self) -> "Store | None":
        """The machine's store, unless this is that one or a temporary one."""
        return machine_store(self.timeout, self.cpu_limit) if self.has_machine else None

    @property
    def profile(self) -> str:
        """The active profile's name, or nothing."""
        return self.history.get("profile", str) or ""

    def close(self) -> None:
        self.history.close()
        if self.machine:
            self.machine.close()


def machine_store(timeout: float = COMMAND_TIMEOUT, cpu_limit: float | None = None) -> Store:
    """It has the same files as a project's. Where both are locked, the project's lock is taken first."""
    folder = machine_folder()
    return Store(Project(folder.path, "this machine", MACHINE), folder, timeout, False, cpu_limit)
