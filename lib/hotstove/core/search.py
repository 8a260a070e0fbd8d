"""The one search: SQLite's FTS5 over lessons, and over whatever features offer in `on_search`.

BM25 scores from different indexes cannot be compared. So a feature's own index only names candidates, and
all are scored together in a small index in memory. Their likeness to the query then re-ranks the best.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import groupby, pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.text import fold, is_unspaced, words
from hotstove.core import extensions, repository
from hotstove.core.lesson import Lesson
from hotstove.core.similarity import FUNCTION_WORDS, cosine, indexed_text, sparse
from hotstove.core.storage.store import Store

QUERY_CHARS = 2000
MOST_HITS = 200
CANDIDATES = 100
_PHRASES = 32
_COMPARED_CHARS = 2000
_TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"  # Features' indexes use it too.


class SearchHit(Struct, kw_only=True):
    kind: str
    id: str
    text: str
    score: float = 0.0
    time: float = 0.0
    profile: str = ""
    role: str = ""
    expired: bool = False
    backend: Literal["local", "pgvector"] = "local"  # Which index offered it.


class Query(Struct, kw_only=True):
    text: str
    now: float
    limit: int = 10
    kinds: tuple[str, ...] = ()  # Empty for all.
    profile: str | None = None
    may_connect: bool = False  # A server may be asked.

    def wants(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


class Candidates(Struct):
    """What an `on_search` returns. Its module may also name a new KIND of hit."""

    found: list[tuple[SearchHit, str]] = []  # Each with all the text that it can be found by.
    background: list[str] = []  # Texts that only show how common a word is.
    boosts: dict[str, float] = {}  # Added to the score, by role in lower case.
    warning: str = ""


class TextIndex:
    """Texts in memory, known by their positions. Close it after use."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._database = sqlite3.connect(":memory:")
        self._database.execute(
            f'CREATE VIRTUAL TABLE texts USING fts5(terms, content = "", tokenize = "{_TOKENIZER}")'
        )
        rows = enumerate(map(indexed_text, texts))
        self._database.executemany("INSERT INTO texts (rowid, terms) VALUES (?, ?)", rows)

    def matching(self, phrases: list[str]) -> list[tuple[int, float]]:
        """The texts with any of these phrases, best first, each with its BM25 score."""
        sql = "SELECT rowid, rank FROM texts(?) ORDER BY rank"
        return [(number, -rank) for number, rank in self._database.execute(sql, (" OR ".join(phrases),))]

    def close(self) -> None:
        self._database.close()


def kinds() -> list[str]:
    return ["lesson", *sorted(each.KIND for each in extensions.modules("on_search") if hasattr(each, "KIND"))]


def search(store: Store, query: Query) -> tuple[list[SearchHit], list[str]]:
    """The hits, best first, and any warnings."""
    if not (phrases := phrases_of(query.text)):
        return [], []
    query = replace(query, limit=min(max(query.limit, 1), MOST_HITS))
    lessons = repository.all_lessons(store) if query.wants("lesson") else []
    offers = [Candidates(list(map(_candidate, lessons)))]
    offers += [each.on_search(store, query) for each in extensions.modules("on_search")]
    pool = _pool(offers, query)
    with closing(
        TextIndex([*(text for _, text in pool), *(t for o in offers for t in o.background)])
    ) as index:
        best = [each for each in index.matching(phrases) if each[0] < len(pool)][
            : max(query.limit, CANDIDATES)
        ]
    boosts = {role: boost for offer in offers for role, boost in offer.boosts.items()}
    hits, wanted, order = [], sparse(query.text), kinds()
    for number, relevance in best:
        hit, text = pool[number]
        score = 0.7 * relevance / best[0][1] + 0.3 * max(cosine(wanted, sparse(text[:_COMPARED_CHARS])), 0)
        score = (score + boosts.get(hit.role.lower(), 0.0)) * (0.8 if hit.expired else 1)
        hits.append(replace(hit, score=round(max(score, 0), 4)))
    hits.sort(key=lambda hit: (-hit.score, order.index(hit.kind), -hit.time))
    return hits[: query.limit], [offer.warning for offer in offers if offer.warning]


def phrases_of(query: str) -> list[str]:
    """Each is quoted and holds only letters and digits, so nothing in a query is FTS5 syntax."""
    if not query.strip():
        raise UsageError("The query is empty.", "Give a word or two to look for.")
    if len(query) > QUERY_CHARS:
        raise UsageError(f"The query passes the limit of {QUERY_CHARS:,} characters.", "Shorten it.")
    found: list[str] = []
    for chunk in fold(query).split():
        for unspaced, group in groupby(words(chunk), key=lambda word: is_unspaced(word[0])):
            run = list(group)
            found += [f"{a} {b}" for a, b in pairwise(run)] if unspaced and len(run) > 1 else run
    useful = [phrase for phrase in found if phrase not in FUNCTION_WORDS] or found
    return [f'"{phrase}"' for phrase in dict.fromkeys(useful)][:_PHRASES]


def _candidate(lesson: Lesson) -> tuple[SearchHit, str]:
    match = lesson.trigger.match
    hit = SearchHit(
        kind="lesson",
        id=lesson.id,
        text=lesson.text,
        time=lesson.last_seen,
        profile=lesson.profile,
        role=lesson.role,
    )
    return hit, " ".join(
        [lesson.text, lesson.failure, *lesson.tags, *match.terms, *match.commands, *match.paths]
    )


def _pool(offers: list[Candidates], query: Query) -> list[tuple[SearchHit, str]]:
    """Of a hit that a server offers too, this machine's version counts."""
    found = [(hit, text) for offer in offers for hit, text in offer.found if query.wants(hit.kind)]
    remote = {(hit.kind, hit.id): hit.backend for hit, _ in found if hit.backend != "local"}
    return list(
        {
            (hit.kind, hit.id): (replace(hit, backend=remote.get((hit.kind, hit.id), "local")), text)
            for hit, text in sorted(found, key=lambda each: each[0].backend == "local")
            if query.profile in (None, hit.profile)
        }.values()
    )
