"""The cures that a person has applied. The file is where a sandboxed agent cannot write."""

import os

import msgspec
from msgspec import Struct

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder
from hotstove.base.local_repositories import creation_stamp
from hotstove.base.project import Project
from hotstove.features.cure import FILE
from hotstove.features.cure.allowed_changes import Cure


class AppliedCure(Struct, kw_only=True):
    cure: Cure
    causes: list[str]  # Of the failures that it removes.
    since: float
    until: float | None = None  # When it was undone. Sessions that began before then still have it.
    # The rest is empty for a cure of the whole machine.
    project: str = ""
    root: str = ""
    stamp: str = ""

    def holds_in(self, project: Project) -> bool:
        """A project's key changes with its remote, so the checkout counts too."""
        if self.project in ("", project.key):
            return True
        return self.root == project.main_root and self.stamp in ("", creation_stamp(project.common_dir))


def path() -> str:
    return os.path.join(paths.data_root(), FILE)


def read() -> list[AppliedCure]:
    """Of every project, and also those that were undone."""
    try:
        return msgspec.json.decode(Folder(paths.data_root()).read(FILE) or b"[]", type=list[AppliedCure])
    except msgspec.DecodeError as error:
        remedy = "Write [] into it, then apply the cures again."
        raise HotstoveError(f"{path()} is damaged ({error}).", remedy) from error


def in_force(project: Project) -> dict[str, AppliedCure]:
    """By id."""
    return {each.cure.id: each for each in read() if each.until is None and each.holds_in(project)}
