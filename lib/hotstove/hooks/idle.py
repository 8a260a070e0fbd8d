"""Telling hook.sh that the tool hook has nothing to do in a folder, so that it starts no Python.

The marker lists the files on which that verdict rests, each as `+path` if it existed and `-path` if
not. The shell believes the marker only while each is as listed and older than the marker. Its own
path mirrors the folder's, because a shell cannot compute a digest without starting a process.
"""

import os

from hotstove.base import paths
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder
from hotstove.base.local_repositories import checkouts
from hotstove.base.project import find_project
from hotstove.clients import project_directory
from hotstove.core.recall.index import sources
from hotstove.core.storage.files import StoreFiles, machine_folder

IDLE = "idle"
_MARKER = ".marker"
_CLOCK_SLACK = 0.02  # File times come from a clock that lags by a tick or two.


def mark(files: StoreFiles, client: str, began: float) -> None:
    """`began` is a time from before the index was checked."""
    directory = project_directory(client) or os.environ.get("PWD", "")
    parts = [part for part in directory.split("/") if part]
    project = files.project
    if (
        paths.WINDOWS  # Python is started directly there.
        or not directory.startswith("/")
        or {".", ".."} & set(parts)
        or find_project(directory).root != project.root
    ):
        return
    identity = os.path.join(project.common_dir, "config") if project.common_dir else f"{project.root}/.git"
    # The folders show a file that was replaced by an older one.
    folders = [files.folder.path, machine_folder().path, os.path.dirname(paths.user_config())]
    watched = [*sources(files), *folders, identity, os.path.join(paths.data_root(), "hook.sh")]
    watched.append(
        checkouts().file(fnv1a(project.root))
    )  # It changes when another repository takes the path.
    if any("\n" in path for path in watched):
        return
    home = os.environ.get("HOME", "").rstrip("/")
    lines = [
        ("+" if os.path.exists(path) else "-")
        + ("~" + path[len(home) :] if path.startswith(home + "/") else path)
        for path in watched
    ]
    Folder(paths.state_root(), IDLE, *parts).write(
        _MARKER, os.fsencode("\n".join(lines) + "\n"), modified=began - _CLOCK_SLACK
    )
