"""Importing the committed lessons where the environment trusts them, so that this session gets them."""

import os

from hotstove.base.documents import read_document
from hotstove.core.hook_event import HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.team import environment, receipts

ORDER = 10


def on_open(store: Store, event: HookEvent, now: float) -> None:
    path = os.path.join(store.project.root, receipts.DEFAULT_FILE)
    if not (environment.is_set() and os.path.isfile(path)):
        return
    if environment.objection(store.project, event.client):
        return  # on_start tells the user.
    text = read_document(path, receipts.FILE_BYTES)
    if receipts.content_hash(text) != receipts.read(store).get(receipts.name_of(store, path)):
        from hotstove.features.team import importing  # Heavy, and seldom needed.

        importing.apply(store, path, text, importing.preview(store, path, text), now)
