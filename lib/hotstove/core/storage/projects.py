"""Opening the store of one project, or of all."""

import os

from hotstove.base import paths
from hotstove.base.folder import Folder, is_link
from hotstove.base.json_lines import load_lines
from hotstove.base.project import Project, find_project
from hotstove.core.storage.files import COMMAND_TIMEOUT, PROJECT_FILE, project_folder
from hotstove.core.storage.opening import open_files
from hotstove.core.storage.store import Store


def open_store(directory: str, timeout: float = COMMAND_TIMEOUT) -> Store:
    return Store.of(open_files(directory, timeout))


def known_stores() -> list[Store]:
    """Every project that has a store, whether or not its checkout still exists."""
    stores = []
    for key in Folder(paths.state_root(), "projects").names():
        folder = project_folder(key)
        is_folder = os.path.isdir(folder.path) and not is_link(folder.path)
        for description in load_lines(folder.read(PROJECT_FILE) if is_folder else None):
            project = find_project(os.path.expanduser(str(description.get("root"))))
            if project.key != key:
                project = Project(folder.path, str(description.get("label")), key)
            stores.append(Store(project, folder, listed=False))
    return stores
