"""Which projects have a store, and which checkouts belong to them."""

import os

from hotstove.base import paths, quickjson
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder
from hotstove.base.project import Project, find_project
from hotstove.base.redact import scrub_all
from hotstove.store import Store, checkouts, project_folder

NAMEPLATE = "project.json"


def register(store: Store) -> None:
    project = store.project
    nameplate = quickjson.dumps(scrub_all({"label": project.label, "root": project.main_root}))
    _update(store.folder, NAMEPLATE, nameplate)
    for root in {project.root, project.main_root}:
        _update(checkouts(), fnv1a(root), f"{project.key} {birthmark(project)}")


def last_known(root: str) -> tuple[str, str]:
    """The key and birthmark that a checkout had, even if it has since been deleted."""
    key, _, mark = (checkouts().read(fnv1a(root)) or b"").decode("ascii", "replace").partition(" ")
    return (key, mark) if key.replace("-", "").isalnum() else ("", "")


def birthmark(project: Project) -> str:
    """Tells a repository from a later one at the same path: git writes this file once, at the start."""
    description = os.path.join(project.common_dir, "description")
    return str(os.stat(description).st_mtime_ns) if project.common_dir and os.path.exists(description) else ""


def known_stores() -> list[Store]:
    """Every project that has a store, whether or not its checkout still exists."""
    stores = []
    for key in Folder(paths.state_root(), "projects").names():
        folder = project_folder(key)
        is_folder = os.path.isdir(folder.path) and not os.path.islink(folder.path)
        for nameplate in quickjson.load_lines(folder.read(NAMEPLATE) if is_folder else None):
            project = find_project(os.path.expanduser(str(nameplate.get("root"))))
            if project.key != key:
                project = Project(folder.path, str(nameplate.get("label")), key)
            stores.append(Store(project, folder, listed=False))
    return stores


def _update(folder: Folder, name: str, text: str) -> None:
    if folder.read(name) != text.encode():
        folder.write(name, text.encode())
