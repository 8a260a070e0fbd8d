"""Which project held a path when, for the paths that several have held. A transcript names only the path."""

from msgspec import DecodeError, Struct, json

from hotstove.base.fnv import fnv1a
from hotstove.base.local_repositories import checkouts, creation_stamp
from hotstove.base.project import Project
from hotstove.core.storage.files import DECISIONS, LESSONS, project_folder
from hotstove.core.storage.migrations import DATABASE

_MOST_OWNERS = 1000


class PathOwner(Struct):
    key: str
    since: float


def at(root: str) -> list[PathOwner]:
    """Oldest first. Empty for a path that only one project has held."""
    try:
        return json.decode(checkouts().read(_name(root)) or b"[]", type=list[PathOwner])
    except DecodeError:
        return []


def note_arrival(project: Project, former: str, now: float) -> None:
    """It came after the former project was last used, and after it was itself created."""
    root, folder = project.main_root, project_folder(former)
    used = [checkouts().modified(fnv1a(root)), *map(folder.modified, (DATABASE, LESSONS, DECISIONS))]
    created = int(creation_stamp(project.common_dir) or 0) / 1e9
    since = min(max(created, *[time or 0.0 for time in used]), now)
    _write(root, [*(at(root) or [PathOwner(former, 0.0)]), PathOwner(project.key, since)])


def note_new_key(project: Project, former: str) -> None:
    """The same repository, with another remote."""
    if owners := at(project.main_root):
        renamed = [PathOwner(project.key, each.since) if each.key == former else each for each in owners]
        _write(project.main_root, renamed)


def _write(root: str, owners: list[PathOwner]) -> None:
    checkouts().write(_name(root), json.encode(owners[-_MOST_OWNERS:]))


def _name(root: str) -> str:
    return f"{fnv1a(root)}.turns"
