"""Once a day, drop what has expired."""

import os

from hotstove.base import paths
from hotstove.base.folder import Folder
from hotstove.base.limits import DAY, WEEK
from hotstove.base.local_repositories import checkouts
from hotstove.core import extensions
from hotstove.core.recall.index_file import ENTRY_CACHE, INDEXES, index_name
from hotstove.core.storage.migrations import BACKUP, BACKUP_SECONDS
from hotstove.core.storage.session_log import SESSIONS
from hotstove.core.storage.store import Store
from hotstove.hooks.idle import IDLE
from hotstove.learning import backlog

_FILES_PER_RUN = 2000
_CHECKOUTS = 5000
_BACKLOG_SECONDS = 30 * DAY  # By then the client has deleted the transcript.


def run(store: Store, now: float, is_new: bool) -> None:
    """A new store has no old rows yet."""
    in_use = (index_name(store), ENTRY_CACHE)  # However long ago the lessons last changed.
    for folder in (store.folder / SESSIONS, store.folder / INDEXES):
        _expire(folder, [name for name in folder.names() if name not in in_use], now - WEEK)
    _expire(backlog.folder(), backlog.folder().names(), now - _BACKLOG_SECONDS)
    _expire(store.folder, [name for name in store.folder.names() if name.endswith(".tmp")], now - DAY)
    _expire(
        store.folder, [name for name in store.folder.names() if name.startswith(BACKUP)], now - BACKUP_SECONDS
    )
    if not is_new:
        with store.history.transaction():
            for tables in extensions.modules("tables"):
                if hasattr(tables, "prune"):
                    tables.prune(store, now)
        _drop_markers()


def _expire(folder: Folder, names: list[str], before: float) -> None:
    for name in [name for name in names if (folder.modified(name) or before) < before][:_FILES_PER_RUN]:
        folder.remove(name)


def _drop_markers() -> None:
    import shutil  # Slow, and needed only once a day.

    shutil.rmtree(os.path.join(paths.state_root(), IDLE), ignore_errors=True)
    folder = checkouts()
    # The others tell which repository a path held, and losing one would join two projects.
    if len(names := [name for name in folder.names() if "." not in name]) > _CHECKOUTS:
        for name in sorted(names, key=lambda name: folder.modified(name) or 0)[:-_CHECKOUTS]:
            folder.remove(name)
