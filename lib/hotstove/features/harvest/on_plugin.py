"""Noting where the issues of a plugin go."""

from hotstove.core.plugins import Plugin
from hotstove.core.storage.store import Store
from hotstove.features.harvest import repositories


def on_plugin(store: Store, plugin: Plugin) -> None:
    repositories.remember(store, plugin)
