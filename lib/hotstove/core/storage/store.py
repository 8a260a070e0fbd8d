"""Everything that is kept for a project: its files, its configuration and its history."""

from collections.abc import Callable
from functools import cached_property

from hotstove.base.budget import Budget
from hotstove.base.project import Project
from hotstove.core.config import Config, load
from hotstove.core.lesson import Lesson
from hotstove.core.storage.files import COMMAND_TIMEOUT, MACHINE, StoreFiles, machine_folder
from hotstove.core.storage.history import History

EntryParser = Callable[[str, str, str], tuple[Lesson, list[str]]]


class Store(StoreFiles):
    parse_entry: EntryParser | None = None  # In place of lesson_entry.parse, while an index is built.

    @classmethod
    def of(cls, files: StoreFiles) -> "Store":
        if isinstance(files, Store):
            return files
        return cls(files.project, files.folder, files.timeout, files.listed, files.budget)

    @cached_property
    def config(self) -> Config:
        return load(self.project.root)[0]

    @cached_property
    def history(self) -> History:
        return History(self)

    @cached_property
    def machine(self) -> "Store | None":
        """The machine's store, unless this is that one or a temporary one."""
        return machine_store(self.timeout, self.budget) if self.has_machine else None

    @property
    def profile(self) -> str:
        """The active profile's name, or nothing."""
        return self.history.get("profile", str) or ""

    def close(self) -> None:
        self.history.close()
        if self.machine:
            self.machine.close()


def machine_store(timeout: float = COMMAND_TIMEOUT, budget: Budget | None = None) -> Store:
    """It has the same files as a project's. Where both are locked, the project's lock is taken first."""
    folder = machine_folder()
    return Store(Project(folder.path, "this machine", MACHINE), folder, timeout, False, budget)
