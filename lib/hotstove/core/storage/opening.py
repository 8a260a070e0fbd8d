"""Finding the store of the project that a directory belongs to."""

import os

from hotstove.base import paths
from hotstove.base.budget import Budget
from hotstove.base.errors import Unavailable
from hotstove.base.project import Project, find_project
from hotstove.core.storage.files import COMMAND_TIMEOUT, StoreFiles, last_known, project_folder


def open_files(directory: str, timeout: float = COMMAND_TIMEOUT, budget: Budget | None = None) -> StoreFiles:
    project = find_project(directory)
    check_root(project)
    files = StoreFiles(project, project_folder(project.key), timeout, budget=budget)
    if last_known(project.main_root)[0] not in ("", project.key):
        from hotstove.base import faults
        from hotstove.core.storage import relocation  # Heavy, and seldom needed.

        try:
            relocation.follow(files)
        except Unavailable as error:
            if not budget:
                raise
            # A hook goes on with what was copied. Listing the store now would end the move unfinished.
            files.listed = False
            faults.log("relocation", error)
    return files


def check_root(project: Project) -> None:
    root = paths.state_root()
    remedy = "Set XDG_STATE_HOME to an absolute path outside the project."
    if not os.path.isabs(root):
        raise Unavailable(f"{root} is a relative path.", remedy)
    # The home folder holds the store by default, and is no repository that someone else could have written.
    holds_home = paths.is_inside(os.path.join(os.path.realpath(os.path.expanduser("~")), "."), project.root)
    if paths.is_inside(os.path.realpath(root), project.root) and not holds_home:
        raise Unavailable(f"{root} lies inside the project, {project.root}.", remedy)
