"""Taking lessons along when a checkout's remote is added or repointed.

They are copied, not moved: another clone may still use the old remote.
"""

import os
import stat

from hotstove.base.folder import Folder
from hotstove.base.project import Project
from hotstove.store import PLUGINS, Store, decisions, lessons, project_folder, registry
from hotstove.store.book import read_book, shelves, write_book
from hotstove.store.history import DATABASE


def follow(store: Store) -> None:
    key, mark = registry.last_known(store.project.main_root)
    if key and mark in ("", registry.birthmark(store.project)):
        old = Store(
            Project(store.project.root, store.project.label, key), project_folder(key), store.patience
        )
        # Registering comes last, so that a move which is cut short is taken up again.
        new = Store(store.project, store.folder, store.patience, listed=False)
        with new.lock():
            copy_lessons(old, new)
            _copy_missing(old.trust, new.trust)
            for name in (PLUGINS, "drafts"):
                _copy_missing(old.folder / name, new.folder / name)
        new.close()
        old.folder.remove(registry.NAMEPLATE)
        old.close()
    registry.register(store)


def copy_lessons(old: Store, new: Store) -> None:
    decisions.adopt(new, old)
    forgotten = lessons.forgotten(new)
    for plugin in shelves(old):
        theirs, ours = read_book(old, plugin), read_book(new, plugin)
        known = {entry.id for entry in ours.entries} | forgotten.keys()
        ours.entries += [entry for entry in theirs.entries if entry.id not in known]
        ours.version = ours.version or theirs.version
        write_book(new, ours)
    if old.folder.modified(DATABASE) is not None:
        new.history.adopt(old.history)
    new.mark_changed()


def _copy_missing(source: Folder, target: Folder) -> None:
    """Links stay behind. A file keeps its time, by which an approval expires."""
    present = set(target.names())
    for name in source.names():
        found = os.lstat(source.file(name))
        if stat.S_ISDIR(found.st_mode):
            _copy_missing(source / name, target / name)
        elif stat.S_ISREG(found.st_mode) and name not in present:
            target.write(name, source.read(name) or b"", durable=True, modified=found.st_mtime)
