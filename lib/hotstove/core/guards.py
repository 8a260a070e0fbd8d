"""The lessons that may deny a call.

A guard is a copy of its lesson's text and trigger, kept where a sandboxed agent cannot write. Nothing in the
state folder can therefore make a guard, widen one or reword its denial. The guard hook imports this module.
"""

import json

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove.base.folder import Folder, Lock
from hotstove.base.json_lines import JsonObject, dump_line
from hotstove.base.redact import scrub, scrub_all
from hotstove.core.storage.files import COMMAND_TIMEOUT, StoreFiles, trust_folder

Guard = JsonObject  # A compiled lesson, and `since`.

FILE = "guards.json"
MAX_GUARDS = 100
_REQUIRED = ("text", "match", "since")


def read(files: StoreFiles) -> dict[str, Guard]:
    """By lesson id."""
    return _read(files.trust)


def any_exist(project_key: str | None = None) -> bool:
    """In one project, or in any."""
    folders = [trust_folder(project_key)] if project_key else _folders()
    return any(folder.modified(FILE) is not None for folder in folders)


def put(files: StoreFiles, entry: JsonObject, now: float) -> None:
    """`entry` is from recall.guarding.guard_entry."""
    with _lock():
        guards, id = read(files), entry["id"]
        guards[id] = scrub_all(entry) | {"id": id, "since": guards.get(id, {}).get("since", now)}
        if len(guards) > MAX_GUARDS:
            raise HotstoveError(f"A project has at most {MAX_GUARDS} guards.", "Unguard one first.")
        _write(files.trust, guards)


def remove(files: StoreFiles, id: str) -> bool:
    """Whether there was such a guard."""
    if (guard := read(files).get(id)) is None:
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
    return Lock(Folder(paths.data_root()), "guards.lock", COMMAND_TIMEOUT)


def _read(folder: Folder) -> dict[str, Guard]:
    data = folder.read(FILE)
    try:
        listed = json.loads(data) if data is not None else []
        # An earlier version's gate found fewer secrets.
        return {
            each["id"]: each | {key: each[key] for key in _REQUIRED} | {"text": scrub(str(each["text"]))}
            for each in listed
        }
    except (ValueError, TypeError, KeyError) as error:
        remedy = "Run `hotstove doctor --repair`, then guard those lessons again."
        raise HotstoveError(f"{folder.file(FILE)} is damaged.", remedy) from error


def _write(folder: Folder, guards: dict[str, Guard]) -> None:
    if guards:
        folder.write(FILE, dump_line(list(guards.values())), durable=True)
    else:
        folder.remove(FILE)
