"""Whether the program that a cure relies on is really there, in a place that may be put on PATH."""

import os
import shutil
import stat
import tempfile
from contextlib import closing
from pathlib import Path

from hotstove.base import paths
from hotstove.base.project import Project
from hotstove.core.storage.projects import known_stores
from hotstove.features.cure.allowed_changes import Cure

_TEMPORARY = ("/tmp", "/var/tmp", "/var/folders", "/dev/shm")


def expanded(folder: str) -> str:
    """As the agent's shell would spell it."""
    for home in ("~/", "$HOME/", "${HOME}/"):
        if folder.startswith(home):
            folder = f"{paths.portable(str(Path.home()))}/{folder.removeprefix(home)}"
    return folder.rstrip("/")


def objection(cure: Cure, project: Project) -> str:
    """Why it cannot be used on this machine, or nothing."""
    if not cure.fits_a_template:
        return "It is not a change that a cure may make."
    if cure.kind == "function" and not shutil.which(program := cure.value.split()[0]):
        return f"`{program}` is not on PATH."
    if cure.kind != "path":
        return ""
    folder = paths.native(cure.value)
    file = shutil.which(cure.name, path=folder)
    if not file:
        return f"{cure.value} holds no program `{cure.name}`."
    # Whoever can write there would decide what a command's name runs, in every project and outside a sandbox.
    roots = _roots(project)
    for place in map(Path, (os.path.abspath(folder), os.path.realpath(folder), os.path.realpath(file))):
        if any(place.is_relative_to(root) for root in roots):
            return f"{cure.value} is in, or leads into, a folder that a repository or a sandbox can write."
        if _is_shared(place):
            return f"{cure.value} is in, or leads into, a folder that is temporary or that anyone can write."
    return ""


def _roots(project: Project) -> list[Path]:
    """A session may begin in the home folder, which does not make a repository of all that is below it."""
    roots = [project.root, project.main_root, paths.state_root()]
    for store in known_stores():
        with closing(store):
            roots.append(store.project.root)
    real = [Path(root).resolve() for root in roots]
    return [root for root in real if not Path.home().resolve().is_relative_to(root)]


def _is_shared(place: Path) -> bool:
    """What lies above the home folder does not count, since in a container that may be temporary."""
    above_home = {Path.home(), *Path.home().parents, *Path.home().resolve().parents}
    is_at_home = place.is_relative_to(Path.home()) or place.is_relative_to(Path.home().resolve())
    temporary = {Path(each).resolve() for each in (*_TEMPORARY, tempfile.gettempdir())}
    return any(
        each.resolve() in temporary or (not paths.WINDOWS and bool(each.stat().st_mode & stat.S_IWOTH))
        for each in (place, *place.parents)
        if not (is_at_home and each in above_home)
    )
