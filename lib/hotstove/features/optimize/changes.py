"""Applying a patch and undoing it.

Backups and history are in the trust folder: a sandboxed agent that could write them could have any text
restored into the project.
"""

import os
from typing import Literal

import msgspec
from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder, Lock
from hotstove.base.limits import DAY, WEEK
from hotstove.base.redact import scrub_all
from hotstove.base.text import counted, fold
from hotstove.core.storage.store import Store
from hotstove.features.optimize import agent_file
from hotstove.features.optimize.agent_file import AgentFile
from hotstove.features.optimize.proposal import Proposal

BACKUPS = 5
_HISTORY = "history.json"
_HISTORY_ROWS = 200


class PatchRecord(Struct):
    action: Literal["apply", "rollback"]
    time: float
    agent: str
    file: str
    backup: str  # The file as it was before the apply that this is, or undoes.
    result: str  # A digest of the file afterwards.


def history(store: Store, agent: str) -> list[PatchRecord]:
    """Oldest first."""
    folder = _folder(store, agent)
    try:
        return msgspec.json.decode(folder.read(_HISTORY) or b"[]", type=list[PatchRecord])
    except msgspec.DecodeError as error:
        raise HotstoveError(f"{folder.file(_HISTORY)} is damaged ({error}).", "Move it away.") from error


def wait(store: Store, agent: str, now: float) -> float:
    """Seconds until the agent may be patched again. A rollback does not shorten it."""
    applied = [change.time for change in history(store, agent) if change.action == "apply"]
    return max(applied[-1] + WEEK - now, 0.0) if applied else 0.0


def apply(store: Store, proposal: Proposal, now: float, dry_run: bool = False) -> None:
    file = proposal.file
    agent_file.check(file, proposal.patched)
    check_wait(store, file, now)
    if dry_run:
        return
    folder = _folder(store, file.name)
    with Lock(folder, "lock", store.timeout):
        check_wait(store, file, now)
        backup = f"{int(now)}-{os.urandom(3).hex()}.md"
        folder.write(backup, file.text.encode(), durable=True)
        _write(store, file, proposal.patched, "apply", backup, now)
        kept = [change.backup for change in _in_force(store, file.name)][-BACKUPS:]
        for name in folder.names():
            if name.endswith(".md") and name not in kept:
                folder.remove(name)


def rollback(store: Store, file: AgentFile, now: float, dry_run: bool = False) -> str:
    """The file's text without the last apply. Edits made since, outside hotstove's section, are kept."""
    folder = _folder(store, file.name)
    applied = _in_force(store, file.name)
    backup = folder.read(applied[-1].backup) if applied else None
    if backup is None:
        cause = f"There is no patch to {file.name} to roll back."
        raise HotstoveError(cause, f"Only the last {BACKUPS} that --apply made can be.")
    restored = backup.decode()
    if fnv1a(file.text) != applied[-1].result:
        if not agent_file.section(file.text):
            cause = f"{file.path} no longer holds the patch."
            raise HotstoveError(cause, f"Its backup is {folder.file(applied[-1].backup)}.")
        restored = agent_file.with_section(file, agent_file.section(restored))
    if not dry_run:
        with Lock(folder, "lock", store.timeout):
            _write(store, file, restored, "rollback", applied[-1].backup, now)
    return restored


def check_wait(store: Store, file: AgentFile, now: float) -> None:
    if left := wait(store, file.name, now):
        raise HotstoveError(
            f"{file.name} was patched less than 7 days ago.",
            f"Try again in {counted(int(-(-left // DAY)), 'day')}, once its runs show the effect.",
        )


def _in_force(store: Store, agent: str) -> list[PatchRecord]:
    changes = history(store, agent)
    undone = {change.backup for change in changes if change.action == "rollback"}
    return [change for change in changes if change.backup not in undone]


def _write(
    store: Store, file: AgentFile, text: str, action: Literal["apply", "rollback"], backup: str, now: float
) -> None:
    changes = [
        *history(store, file.name),
        PatchRecord(action, now, file.name, file.path, backup, fnv1a(text)),
    ]
    agent_file.write(store.project.root, file, text)
    data = msgspec.json.encode(scrub_all(msgspec.to_builtins(changes[-_HISTORY_ROWS:])))
    _folder(store, file.name).write(_HISTORY, data, durable=True)


def _folder(store: Store, agent: str) -> Folder:
    return store.trust / "optimize" / fnv1a(fold(agent))
