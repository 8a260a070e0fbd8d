"""Research notes as candidates of a search."""

from hotstove.core.search import Candidates, Query, SearchHit, phrases_of
from hotstove.core.storage.store import Store
from hotstove.features.knowledge import research

KIND = "research"


def on_search(store: Store, query: Query) -> Candidates:
    if not query.wants(KIND):
        return Candidates()
    any_word = " OR ".join(phrases_of(query.text))
    notes = research.matching(store, any_word, query.profile, query.now, max(query.limit, 10))
    return Candidates([(_hit(note), note.text) for note in notes])


def _hit(note: research.Note) -> SearchHit:
    return SearchHit(kind=KIND, id=note.slug, text=note.brief, profile=note.profile, expired=note.expired)
