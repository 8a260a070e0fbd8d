"""The lessons that may deny a call.

A guard is a copy of its lesson's text and trigger, kept out of a sandboxed agent's reach. Nothing in the
state folder can therefore make a guard, widen one or reword its denial. The guard hook imports this module.
"""

from __future__ import annotations

from hotstove.base import paths, quickjson
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder, Lock
from hotstove.store import COMMAND_PATIENCE, trust_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.store import Store

    Guard = dict[str, Any]  # A compiled lesson, and `since`.

FILE = "guards.json"
MAX_GUARDS = 100
_REQUIRED = ("text", "match", "since")


def read(store: Store) -> dict[str, Guard]:
    """By lesson id."""
    return _read(store.trust)


def any_exist(project_key: str | None = None) -> bool:
    """In one project, or in any."""
    folders = [trust_folder(project_key)] if project_key else _folders()
    return any(folder.modified(FILE) is not None for folder in folders)


def put(store: Store, entry: dict[str, Any], now: float) -> None:
    """`entry` is from recall.guarding.guard_entry."""
    from hotstove.base.redact import scrub_all

    with _lock():
        guards, id = read(store), entry["id"]
        guards[id] = scrub_all(entry) | {"id": id, "since": guards.get(id, {}).get("since", now)}
        if len(guards) > MAX_GUARDS:
            raise HotstoveError(f"A project has at most {MAX_GUARDS} guards.", "Unguard one first.")
        _write(store.trust, guards)


def remove(store: Store, id: str) -> bool:
    """Whether there was such a guard."""
    if (guard := read(store).get(id)) is None:
        return False
    with _lock():
        # A change of remote copies guards to the new key, and the old copy would keep the hook registered.
        for folder in _folders():
            try:
                guards = _read(folder)
            except HotstoveError:
                continue  # Another project's, for its own `doctor` to report.
            if guards.get(id, {}).get("since") == guard["since"]:
                del guards[id]
                _write(folder, guards)
    return True


def _folders() -> list[Folder]:
    return [trust_folder(key) for key in Folder(paths.data_root(), "projects").names() if key[0] != "."]


def _lock() -> Lock:
    return Lock(Folder(paths.data_root()), "guards.lock", COMMAND_PATIENCE)


def _read(folder: Folder) -> dict[str, Guard]:
    data = folder.read(FILE)
    try:
        listed = quickjson.loads(data) if data is not None else []
        return {each["id"]: each | {key: each[key] for key in _REQUIRED} for each in listed}
    except (ValueError, TypeError, KeyError) as error:
        remedy = "Run `hotstove doctor --repair`, then guard those lessons again."
        raise HotstoveError(f"{folder.file(FILE)} is damaged.", remedy) from error


def _write(folder: Folder, guards: dict[str, Guard]) -> None:
    if guards:
        folder.write(FILE, quickjson.dumps(list(guards.values())).encode(), durable=True)
    else:
        folder.remove(FILE)
