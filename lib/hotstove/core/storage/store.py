"""Everything that is kept for a project: its files, its configuration and its history."""

from functools import cached_property

from hotstove.core.config import Config, load
from hotstove.core.storage.files import StoreFiles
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

    @property
    def profile(self) -> str:
        """The active profile's name, or nothing."""
        return self.history.get("profile", str) or ""

    def close(self) -> None:
        self.history.close()
