"""What a new session would be told. The hook itself runs, on a throwaway copy of the store."""

import math
import tempfile
from contextlib import closing

from msgspec import Struct

from hotstove.base import paths
from hotstove.base.folder import Folder
from hotstove.core.config import Config
from hotstove.core.hook_event import SESSION_START, HookEvent
from hotstove.core.recall.index_file import INDEXES
from hotstove.core.storage.copying import copy_store
from hotstove.core.storage.session_log import SESSIONS
from hotstove.core.storage.store import Store
from hotstove.hooks import session_start

_BYTES_PER_TOKEN = 4


class Opening(Struct):
    text: str
    tokens: int  # Approximate.


def opening(store: Store, client: str, now: float, cwd: str) -> Opening:
    """For a session that is not in the holdout, and begins in `cwd`."""
    event = HookEvent(name=SESSION_START, client=client, session="new", source="startup", cwd=cwd)
    with (
        tempfile.TemporaryDirectory(prefix="hotstove-") as folder,
        closing(Store(store.project, Folder(folder), listed=False)) as copy,
    ):
        copy_store(store, copy.folder, leaving_out=(SESSIONS, INDEXES))
        copy.config, copy.machine = Config(store.config.values | {"learn.holdout": 0}), store.machine
        reply = None if paths.switched_off() else session_start.handle(copy, event, now)
    text = reply.context if reply else ""
    return Opening(text, math.ceil(len(text.encode()) / _BYTES_PER_TOKEN))
