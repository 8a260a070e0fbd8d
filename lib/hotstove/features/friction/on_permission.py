"""Noting that a permission prompt opened."""

from hotstove.core.hook_event import HookEvent
from hotstove.core.storage.store import Store
from hotstove.features.friction import permissions


def on_permission(store: Store, event: HookEvent, now: float) -> None:
    permissions.requested(store, event, now)
