"""Observations as candidates of a search."""

from hotstove.core.search import CANDIDATES, Candidates, Query, SearchHit, phrases_of
from hotstove.core.storage.store import Store
from hotstove.features.memory import observations
from hotstove.features.memory.observation import Observation

KIND = "observation"
_BACKGROUND = 300


def on_search(store: Store, query: Query) -> Candidates:
    limit = max(query.limit, CANDIDATES)
    found = (
        observations.matching(store, phrases_of(query.text), query.profile, limit)
        if query.wants(KIND)
        else []
    )
    return Candidates([candidate(each) for each in found], observations.latest_texts(store, _BACKGROUND))


def candidate(seen: Observation) -> tuple[SearchHit, str]:
    return SearchHit(
        kind=KIND, id=seen.id, text=seen.statement, time=seen.time, profile=seen.profile
    ), seen.text
