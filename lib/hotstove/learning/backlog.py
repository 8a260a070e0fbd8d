"""The transcripts that a Stop set out to read, until a hook of any session has read them to the end.

Stop adds its note before it imports or opens anything slow. Each note is a file with a name of its own, so
removing one never loses a later Stop's, and no lock is needed.
"""

import os
import time

from hotstove import clients
from hotstove.base import paths
from hotstove.base.errors import Unavailable
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder
from hotstove.base.json_lines import dump_line, load_lines
from hotstove.base.limits import KB
from hotstove.base.project import Project, find_project
from hotstove.core.hook_event import SESSION_END, HookEvent
from hotstove.core.storage.files import StoreFiles

_FIELDS = {"client": str, "session": str, "address": str, "root": str, "ended": bool}
_FIELDS |= {"since": float, "tries": int, "until": float}
_PATHS = ("address", "root")
_MOST_LOOKED_AT = 100
_LONGEST_CLAIM = 700.0  # One that ends later was made before the clock was set back.


class BacklogNote:
    """A plain class, because msgspec is among the slow imports."""

    client: str
    session: str
    address: str
    root: str  # Of its project.
    ended: bool  # The session is over.
    since: float
    tries: int = 0  # How many hooks in a row had their time for it, and were cut short.
    until: float = 0.0  # A hook is at it until then, and has counted its try.

    def __init__(self, name: str, **fields: object) -> None:
        self.name = name
        self.__dict__.update(fields)

    @property
    def is_claimed(self) -> bool:
        return 0 < self.until - time.time() < _LONGEST_CLAIM

    def save(self, tries: int, until: float = 0.0) -> None:
        self.tries, self.until = tries, until
        values = {field: getattr(self, field) for field in _FIELDS}
        # The secret gate could change a path, so this holds nothing but paths, and no home folder.
        home = os.path.expanduser("~").rstrip(os.sep)
        for field in _PATHS:
            if paths.is_inside(os.path.join(values[field], "."), home):
                values[field] = "~" + values[field][len(home) :]
        folder().write(self.name, dump_line(values))

    def remove(self) -> None:
        folder().remove(self.name)


def folder() -> Folder:
    return Folder(paths.state_root(), "backlog")


def notes(files: StoreFiles) -> list[BacklogNote]:
    """Those that have been tried least come first, and then the oldest."""
    names = [name for name in folder().names() if name.startswith(f"{files.project.key}.")]
    return sorted(filter(None, map(_read, names)), key=lambda note: (note.tries, note.since))


def of_another_project(files: StoreFiles, most_tries: int) -> tuple[Project, BacklogNote] | None:
    """The oldest such note that no hook is at, if its project is still where it was."""
    names = [name for name in folder().names() if not name.startswith(f"{files.project.key}.")]
    for note in sorted(filter(None, map(_read, names[:_MOST_LOOKED_AT])), key=lambda note: note.since):
        if note.tries < most_tries and not note.is_claimed and os.path.isdir(note.root):
            project = find_project(note.root)
            if note.name.startswith(f"{project.key}."):
                return project, note
    return None


def latest(note: BacklogNote) -> BacklogNote | None:
    """As it is now, unless another hook has finished it or is at it."""
    found = _read(note.name)
    return found if found and not found.is_claimed else None


def add(files: StoreFiles, event: HookEvent, now: float) -> tuple[BacklogNote, list[BacklogNote]]:
    """This Stop's note, which takes the place of its session's earlier ones, and the notes of others."""
    waiting = notes(files)
    earlier = [note for note in waiting if note.address == event.transcript]
    name = f"{files.project.key}.{fnv1a(event.transcript)}.{os.urandom(4).hex()}"
    since = min([now, *[note.since for note in earlier]])
    own = BacklogNote(name, client=event.client, session=event.session, address=event.transcript, since=since)
    own.root, own.ended = files.project.root, event.name == SESSION_END
    if earlier:  # Otherwise claiming it, which comes next, writes it.
        own.save(max(0, *[note.tries - note.is_claimed for note in earlier]))
    for note in earlier:
        note.remove()
    return own, [note for note in waiting if note not in earlier and not note.is_claimed]


def _read(name: str) -> BacklogNote | None:
    """None for one that is damaged. It expires like any other."""
    try:
        row = next(iter(load_lines(folder().read(name, 16 * KB))), {})
    except Unavailable:
        return None
    is_whole = all(type(row.get(field)) is kind for field, kind in _FIELDS.items())
    if not is_whole or row["tries"] < 0 or row["client"] not in clients.having("transcript"):
        return None
    row |= {field: os.path.expanduser(row[field]) for field in _PATHS}
    return BacklogNote(name, **{field: row[field] for field in _FIELDS})
