"""Copying a store's files."""

import os
import stat
from collections.abc import Container
from contextlib import closing

from hotstove.base.folder import Folder
from hotstove.core.storage.migrations import DATABASE
from hotstove.core.storage.store import Store


def copy_store(store: Store, target: Folder, leaving_out: tuple[str, ...]) -> None:
    """Into an empty folder. history.db is copied as of one moment, though hooks may be writing it."""
    transient = [name for name in store.folder.names() if DATABASE in name or name.endswith(("lock", ".tmp"))]
    copy_missing(store.folder, target, {*leaving_out, *transient})
    if store.history.exists():
        with closing(Store(store.project, target, listed=False)) as copy:
            copy.history.adopt(store.history)


def copy_missing(source: Folder, target: Folder, leaving_out: Container[str] = ()) -> None:
    """Links stay behind. A file keeps its time, by which an approval expires."""
    present = set(target.names())
    for name in [name for name in source.names() if name not in leaving_out]:
        found = os.lstat(source.file(name))
        if stat.S_ISDIR(found.st_mode):
            copy_missing(source / name, target / name)
        elif stat.S_ISREG(found.st_mode) and name not in present:
            target.write(name, source.read(name) or b"", durable=True, modified=found.st_mtime)
