"""Which sessions are watched: one file for each, or one for the whole project."""

from __future__ import annotations

import os

from hotstove.base import paths, quickjson
from hotstove.base.fnv import fnv1a
from hotstove.base.limits import KB, WEEK
from hotstove.base.redact import scrub_all
from hotstove.store import WATCH, Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EVERY_SESSION = ""
_LIFETIME = WEEK


def write(store: Store, session: str, pid: int, now: float) -> None:
    """`pid` is the client's, or 0 where that is not known."""
    store.prepare()
    marker = {"session": session, "config": paths.claude_config_dir(), "pid": pid, "since": now}
    _save(store, _name(session), marker)


def covers(store: Store, session: str) -> bool:
    names = (store.folder / WATCH).names()
    return bool(session and names) and (_name(EVERY_SESSION) in names or _name(session) in names)


def listed(store: Store) -> list[dict[str, Any]]:
    return [marker for marker in _read(store).values() if "ended" not in marker]


def remove(store: Store, session: str | None) -> int:
    """One session's marker or, given None, all of them. Returns how many there were."""
    folder = store.folder / WATCH
    names = [name for name in _read(store) if session is None or name == _name(session)]
    for name in names:
        folder.remove(name)
    return len(names)


def sweep(store: Store, session: str, now: float) -> None:
    """Note which sessions have ended. Only a hook may: a sandbox cannot see the client's process.

    Their markers stay until they expire, because a resumed session keeps its id.
    """
    for name, marker in _read(store).items():
        pid, since = marker.get("pid"), marker.get("since")
        if name == _name(EVERY_SESSION):
            continue
        if name == _name(session) and ("ended" in marker or client_pid() not in (0, pid)):
            write(store, session, client_pid(), now)
        elif not (isinstance(since, float) and now - since < _LIFETIME):
            (store.folder / WATCH).remove(name)
        elif pid and "ended" not in marker and not _alive(pid):
            _save(store, name, marker | {"ended": now})


def client_pid() -> int:
    text = os.environ.get("CLAUDE_PID", "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _alive(pid: Any) -> bool:
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except (ProcessLookupError, TypeError, OverflowError):
        return False
    return True


def _read(store: Store) -> dict[str, dict[str, Any]]:
    folder = store.folder / WATCH
    names = [name for name in folder.names() if not name.startswith(".")]
    return {name: next(iter(quickjson.load_lines(folder.read(name, 64 * KB))), {}) for name in names}


def _save(store: Store, name: str, marker: dict[str, Any]) -> None:
    (store.folder / WATCH).write(name, quickjson.dumps(scrub_all(marker)).encode())


def _name(session: str) -> str:
    """Clients with different config folders may reuse an id, so both are in the name."""
    if session == EVERY_SESSION:
        return "project.json"
    return fnv1a(f"{session} {os.path.realpath(paths.claude_config_dir())}") + ".json"
