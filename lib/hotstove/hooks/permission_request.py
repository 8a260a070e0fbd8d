"""Telling the features that a permission prompt opened. The decision is left to the user."""

from hotstove.base.faults import Isolated
from hotstove.core import extensions
from hotstove.core.hook_event import PERMISSION, HookEvent
from hotstove.core.storage.files import StoreFiles
from hotstove.core.storage.store import Store


def handle(files: StoreFiles, event: HookEvent, now: float) -> None:
    store = Store.of(files)
    if event.name == PERMISSION and event.session and store.config.learn.enabled:
        owners = extensions.switched_on("on_permission", store)
        for owner, module in extensions.callbacks("on_permission", owners).items():
            with Isolated(owner):
                module.on_permission(store, event, now)
