"""Which sessions are watched: one file for each, or one for the whole project."""

import os
import sys

from hotstove.base import paths
from hotstove.base.fnv import fnv1a
from hotstove.base.json_lines import JsonObject, dump_line, load_lines
from hotstove.base.limits import KB, WEEK
from hotstove.base.redact import scrub_all
from hotstove.core.storage.files import StoreFiles
from hotstove.features.watch.folders import MARKERS

EVERY_SESSION = ""
_LIFETIME = WEEK


def write(files: StoreFiles, session: str, pid: int, now: float) -> None:
    """`pid` is the client's, or 0 where that is not known."""
    files.prepare()
    marker = {"session": session, "config": paths.claude_config_dir(), "pid": pid, "since": now}
    _save(files, _name(session), marker)
    files.mark_changed()


def any_exist(files: StoreFiles) -> bool:
    return any(not name.startswith(".") for name in (files.folder / MARKERS).names())


def covers(files: StoreFiles, session: str) -> bool:
    names = (files.folder / MARKERS).names()
    return bool(session and names) and (_name(EVERY_SESSION) in names or _name(session) in names)


def listed(files: StoreFiles) -> list[JsonObject]:
    return [marker for marker in _read(files).values() if "ended" not in marker]


def remove(files: StoreFiles, session: str | None) -> int:
    """One session's marker or, given None, all of them. Returns how many there were."""
    folder = files.folder / MARKERS
    names = [name for name in _read(files) if session is None or name == _name(session)]
    for name in names:
        folder.remove(name)
    if names:
        files.mark_changed()
    return len(names)


def sweep(files: StoreFiles, session: str, now: float) -> None:
    """Note which sessions have ended. Only a hook may: a sandbox cannot see the client's process.

    Their markers stay until they expire, because a resumed session keeps its id.
    """
    for name, marker in _read(files).items():
        pid, since = marker.get("pid"), marker.get("since")
        if name == _name(EVERY_SESSION):
            continue
        if name == _name(session) and ("ended" in marker or client_pid() not in (0, pid)):
            write(files, session, client_pid(), now)
        elif not (isinstance(since, float) and now - since < _LIFETIME):
            (files.folder / MARKERS).remove(name)
            files.mark_changed()
        elif pid and "ended" not in marker and not _alive(pid):
            _save(files, name, marker | {"ended": now})


def client_pid() -> int:
    text = os.environ.get("CLAUDE_PID", "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _alive(pid: object) -> bool:
    if not isinstance(pid, int):
        return False
    if sys.platform == "win32":
        from hotstove.base import windows

        return windows.is_running(pid)
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except (ProcessLookupError, OverflowError):
        return False
    return True


def _read(files: StoreFiles) -> dict[str, JsonObject]:
    folder = files.folder / MARKERS
    names = [name for name in folder.names() if not name.startswith(".")]
    return {name: next(iter(load_lines(folder.read(name, 64 * KB))), {}) for name in names}


def _save(files: StoreFiles, name: str, marker: JsonObject) -> None:
    (files.folder / MARKERS).write(name, dump_line(scrub_all(marker)))


def _name(session: str) -> str:
    """Clients with different config folders may reuse an id, so both are in the name."""
    if session == EVERY_SESSION:
        return "project.json"
    return fnv1a(f"{session} {os.path.realpath(paths.claude_config_dir())}") + ".json"
