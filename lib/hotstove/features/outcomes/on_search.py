"""A role that tends to succeed lifts its lessons a little in a search."""

from hotstove.core.search import Candidates, Query
from hotstove.core.storage.store import Store
from hotstove.features.outcomes import rates


def on_search(store: Store, query: Query) -> Candidates:
    return Candidates(boosts=rates.boosts(store, query.now))
