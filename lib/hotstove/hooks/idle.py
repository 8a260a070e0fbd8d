"""Telling hook.sh when the tool hook has nothing to do in a folder, so that it starts no Python.

The marker lists the files on which that verdict rests, each as `+path` if it existed and `-path` if
not. The shell believes the marker only while each is as listed and older than the marker. Its own
path mirrors the folder's, because a shell cannot compute a digest without starting a process.

With lessons for tool calls, the marker also has `=version root`, and the verdict depends on the call. Beside
it are then the rules (see tool_filter.py), and for each conversation the rules that it has used up.
"""

import os

from hotstove.base import paths
from hotstove.base.errors import Unavailable
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder
from hotstove.base.local_repositories import checkouts
from hotstove.base.project import find_project
from hotstove.clients import project_directory
from hotstove.core.hook_event import POST_TOOL, HookEvent
from hotstove.core.recall.delivery import used_up
from hotstove.core.recall.index import sources
from hotstove.core.recall.index_file import Index
from hotstove.core.storage.files import StoreFiles, machine_folder
from hotstove.miner.recall import RULES

IDLE = "idle"
_MARKER, _RULES = ".marker", ".rules"
_CLOCK_SLACK = 0.02  # File times come from a clock that lags by a tick or two.


def update(files: StoreFiles, index: Index, event: HookEvent, began: float) -> None:
    """After a tool call. `began` is a time from before the index was checked."""
    if not (folder := _folder(event.client)):
        return
    entries, version = index.entries(POST_TOOL), fnv1a(index.stamp)
    if "HOTSTOVE_INPUT" not in os.environ:  # Otherwise the shell has just found the marker good.
        if find_project(_directory(event.client)).root != files.project.root:
            return
        if entries and not (folder.read(_RULES) or b"").startswith(f"{version}\n".encode()):
            from hotstove.hooks.tool_filter import rules  # Heavy, and needed only for a new index.

            folder.write(_RULES, rules(entries, version))
        _mark(files, folder, [f"={version} {files.project.root}"] if entries else [], began)
    if entries and (name := _spent_file(event)):
        spent = [f"{id}/{why}" for id, why in used_up(files, index, entries, event, RULES, began)]
        if spent and (data := "\n".join([version, *spent, ""]).encode()) != folder.read(name):
            folder.write(name, data)


def reset(event: HookEvent) -> None:
    """As a conversation starts or is compacted, its lessons can be shown again."""
    try:
        if (folder := _folder(event.client)) and (name := _spent_file(event)):
            folder.remove(name)
    except Unavailable:  # Then no hook can write there, and the opening must not be lost for it.
        return


def _directory(client: str) -> str:
    return project_directory(client) or os.environ.get("PWD", "")


def _folder(client: str) -> Folder | None:
    directory = _directory(client)
    parts = [part for part in directory.split("/") if part]
    # On Windows, Python is started directly.
    is_plain = not paths.WINDOWS and directory.startswith("/") and not {".", ".."} & set(parts)
    return Folder(paths.state_root(), IDLE, *parts) if is_plain else None


def _spent_file(event: HookEvent) -> str:
    ids = (event.session + event.agent).replace("-", "a").replace("_", "a")
    is_plain = ids.isascii() and ids.isalnum() and len(ids) < 200
    return f".spent.{event.session}.{event.agent}" if is_plain else ""


def _mark(files: StoreFiles, folder: Folder, more: list[str], began: float) -> None:
    project = files.project
    identity = os.path.join(project.common_dir, "config") if project.common_dir else f"{project.root}/.git"
    # The folders show a file that was replaced by an older one.
    folders = [files.folder.path, machine_folder().path, os.path.dirname(paths.user_config())]
    watched = [*sources(files), *folders, identity, os.path.join(paths.data_root(), "hook.sh")]
    # It changes when another repository takes the path.
    watched.append(checkouts().file(fnv1a(project.root)))
    if any("\n" in path for path in watched):
        return
    home = os.environ.get("HOME", "").rstrip("/")
    lines = [
        ("+" if os.path.exists(path) else "-")
        + ("~" + path[len(home) :] if path.startswith(home + "/") else path)
        for path in watched
    ]
    folder.write(_MARKER, os.fsencode("\n".join([*lines, *more, ""])), modified=began - _CLOCK_SLACK)
