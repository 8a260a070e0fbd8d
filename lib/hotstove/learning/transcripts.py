"""Finding the transcripts of a project."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import KB
from hotstove.base.project import Project, find_project
from hotstove.clients.history import BATCH_BYTES, ClientHistory, histories, history_of
from hotstove.core.events import AnyEvent
from hotstove.core.storage import path_owners
from hotstove.core.storage.files import last_known, project_folder
from hotstove.core.storage.opening import open_files
from hotstove.core.storage.store import Store
from hotstove.learning import backlog, ingest


class Transcript(Struct):
    client: str
    address: str
    session: str
    cwd: str
    size: int
    ended: float
    modified: float = 0.0

    def events(self, size: int = BATCH_BYTES) -> Iterator[AnyEvent]:
        return history_of(self.client).events(self.address, size)


def in_folder(folder: str) -> list[Transcript]:
    if not os.path.isdir(folder):
        raise HotstoveError(f"{folder} is not a folder.", "Name a folder that holds .jsonl transcripts.")
    found: dict[str, str] = {}
    for client, history in histories().items():
        found = dict.fromkeys(history.in_folder(folder), client) | found
    return _described(found, 0.0)


def on_this_machine(since: float = 0.0) -> list[Transcript]:
    found = {address: client for client, history in histories().items() for address in history.addresses()}
    return _described(found, since)


def of_project(project: Project, since: float = 0.0) -> list[Transcript]:
    found = on_this_machine(since)
    owners = _owners(found, _worktrees(project))
    return [each for each in found if owners[each.address] == project.key]


def project_directories(since: float = 0.0) -> dict[str, list[Transcript]]:
    """For each project that still has a checkout: one of those, and all its transcripts."""
    found = on_this_machine(since)
    cwds = sorted({each.cwd for each in found}, key=len, reverse=True)
    projects = {project.key: project for project in (find_project(cwd) for cwd in cwds if os.path.isdir(cwd))}
    worktrees = {path: key for project in projects.values() for path, key in _worktrees(project).items()}
    for project in projects.values():
        with suppress(HotstoveError):  # The caller reports it, when it opens that store.
            open_files(project.root)  # Notes a project that has just taken its path from another.
    owners = _owners(found, worktrees)
    return {
        project.root: [each for each in found if owners[each.address] == key]
        for key, project in projects.items()
    }


def in_backlog(store: Store) -> int:
    """How many of the backlog's sessions still have something unread: `learn` may have caught up."""

    def has_unread(note: backlog.BacklogNote) -> bool:
        history = history_of(note.client)
        addresses = (note.address, *history.subagents(note.address)) if history.stat(note.address) else ()
        return any(next(ingest.unread(store, each, history, 1), None) for each in addresses)

    return len({note.address for note in backlog.notes(store) if has_unread(note)})


def _owners(found: list[Transcript], worktrees: dict[str, str]) -> dict[str, str]:
    """The key of each one's project, by its address."""
    by_folder: dict[str, list[Transcript]] = {}
    for each in found:
        by_folder.setdefault(each.cwd, []).append(each)
    owners: dict[str, str] = {}
    for cwd, group in by_folder.items():
        key, root = _place(cwd, worktrees)
        held = path_owners.at(root) if root else []
        owners |= _by_owner(group, root, held) if held else {each.address: key for each in group}
    return owners


def _by_owner(group: list[Transcript], root: str, held: list[path_owners.PathOwner]) -> dict[str, str]:
    """A session is of the project that has read it; or else, of the one that held the path when it ended."""
    readers: dict[str, set[str]] = {}
    for key in {turn.key for turn in held}:
        store = Store(Project(root, "", key), project_folder(key), listed=False)
        with closing(store), suppress(HotstoveError):
            for each in group:
                readers.setdefault(each.session, set()).update(
                    [key] * bool(ingest.cursor(store, each.address))
                )
    owners = {}
    for each in sorted(group, key=lambda each: each.modified):  # So a session's last file decides.
        holder = [held[0], *(turn for turn in held if turn.since < each.modified)][-1]
        known = readers.get(each.session, set())
        owners[each.session] = min(known) if len(known) == 1 else holder.key
    return {each.address: owners[each.session] for each in group}


def _place(cwd: str, worktrees: dict[str, str]) -> tuple[str, str]:
    """The key and root of the project that is there. Empty if the folder is gone and nothing tells whose."""
    if not os.path.isabs(cwd):
        return "", ""
    folder = os.path.realpath(cwd)
    while not os.path.isdir(folder):
        if key := worktrees.get(folder) or last_known(folder)[0]:
            return key, folder
        folder, below = os.path.dirname(folder), folder
        if folder == below:  # A drive that is gone.
            return "", ""
    project = find_project(folder)
    return (project.key, project.root) if project.git_dir or os.path.isdir(cwd) else ("", "")


def _worktrees(project: Project) -> dict[str, str]:
    return {os.path.realpath(root): project.key for root in project.worktrees}


def _ended(address: str, history: ClientHistory, size: int) -> float:
    """By its records, since copying a folder resets file times."""
    for tail in (8 * KB, 256 * KB, 16 * KB * KB):
        if events := history.last_events(address, tail):
            return max(event.time for event in events)
        if tail >= size:
            break
    return 0.0


def _described(clients: dict[str, str], since: float) -> list[Transcript]:
    """From each address's client. In the order that they ended, so an original comes before its copies."""
    found, starts = [], {}
    for address, client in clients.items():
        history = history_of(client)
        if not (file := history.stat(address)) or file.modified < since:
            continue
        events = history.events(address, 1)
        if first := next(events, None):
            first = first if first.cwd else next((event for event in events if event.cwd), first)
            ended = _ended(address, history, file.size) or first.time
            found.append(
                Transcript(client, address, first.session, first.cwd, file.size, ended, file.modified)
            )
            if not first.agent:
                starts[first.session] = first.cwd
    # A subagent begins wherever its parent's shell had got to, and still belongs to the parent's project.
    for each in found:
        each.cwd = starts.get(each.session, each.cwd)
    return sorted(found, key=lambda each: (each.ended, each.size, each.address))
