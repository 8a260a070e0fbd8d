"""Once a day, drop what has expired."""

import os

from hotstove.base import paths
from hotstove.base.folder import Folder
from hotstove.base.limits import DAY, WEEK
from hotstove.mining import ledger
from hotstove.model.moment import Moment
from hotstove.pipeline import ingest
from hotstove.recall.index import INDEXES
from hotstove.store import Store, checkouts, findings
from hotstove.store.caps import is_due
from hotstove.store.journal import SESSIONS

_LAST_RUN = "housekept"
_FILES_PER_RUN = 2000
_CHECKOUTS = 5000


def closing(store: Store, moment: Moment, now: float) -> str:
    if not is_due(store, _LAST_RUN, now, DAY):
        return ""
    is_new = store.folder.modified(_LAST_RUN) is None
    store.folder.touch(_LAST_RUN, now)
    for folder in (store.folder / SESSIONS, store.folder / INDEXES):
        _expire(folder, folder.names(), now - WEEK)
    _expire(store.folder, [name for name in store.folder.names() if name.endswith(".tmp")], now - DAY)
    if not is_new:
        with store.history.transaction():
            ingest.prune(store, now)
            findings.prune(store)
            ledger.prune(store)
        _drop_markers()
    return ""


def _expire(folder: Folder, names: list[str], before: float) -> None:
    for name in [name for name in names if (folder.modified(name) or before) < before][:_FILES_PER_RUN]:
        folder.remove(name)


def _drop_markers() -> None:
    import shutil

    from hotstove.hooks.idle import IDLE

    shutil.rmtree(os.path.join(paths.state_root(), IDLE), ignore_errors=True)
    folder = checkouts()
    if len(names := folder.names()) > _CHECKOUTS:
        for name in sorted(names, key=lambda name: folder.modified(name) or 0)[:-_CHECKOUTS]:
            folder.remove(name)
