"""Checking the name that --profile gives."""

from hotstove.core.storage.store import Store
from hotstove.features.profiles import profiles


def on_profile(store: Store, name: str) -> str:
    return profiles.find(store, name).name
