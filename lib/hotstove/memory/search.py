"""One ranking of lessons, observations and research notes.

BM25 scores from different indexes cannot be compared. So each index only names its candidates, and
they are scored together in a small index in memory. The embedding then re-ranks the best.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.errors import UsageError
from hotstove.base.text import fold, is_unspaced, words
from hotstove.memory import observations, research
from hotstove.memory.embedding import cosine, sparse
from hotstove.memory.gist import FUNCTION_WORDS
from hotstove.memory.observations import Observation, terms
from hotstove.outcomes.rates import boosts
from hotstove.store import Store, lessons

Kind = Literal["lesson", "observation", "research"]
KINDS: tuple[Kind, ...] = get_args(Kind)
QUERY_CHARS = 2000
MOST_HITS = 200
_PHRASES = 32
_CANDIDATES = 100
_BACKGROUND = 300  # Observations that only show how common a word is.
_SCORED_ROWS = 12_000  # Scoring is what costs, so very common words do not choose candidates alone.
_SHORTEST = 200
_EMBEDDED_CHARS = 2000
_TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"  # As in the schema.


class Hit(Struct, kw_only=True):
    kind: Kind
    id: str
    text: str
    score: float = 0.0
    time: float = 0.0
    profile: str = ""
    role: str = ""
    expired: bool = False
    backend: Literal["local", "pgvector"] = "local"  # Which index offered it.


_Candidate = tuple[Hit, str]  # With all the text that it can be found by.


def search(
    store: Store,
    query: str,
    now: float,
    limit: int = 10,
    kinds: Sequence[Kind] = KINDS,
    profile: str | None = None,
    remote: Sequence[Hit] = (),
) -> list[Hit]:
    """Best first. `remote` is a sync server's candidates, which are ranked with the local ones."""
    phrases = _phrases(query)
    if not phrases:
        return []
    limit = min(max(limit, 1), MOST_HITS)
    found = [each for each in _from_server(store, remote) if each[0].kind in kinds]
    if "lesson" in kinds:
        found += _lessons(store)
    if "observation" in kinds:
        found += map(_observed, _observations(store, phrases, profile, max(limit, _CANDIDATES)))
    if "research" in kinds:
        found += _notes(store, " OR ".join(phrases), profile, now, max(limit, 10))
    pool = {(hit.kind, hit.id): (hit, text) for hit, text in found if profile in (None, hit.profile)}
    best = _by_bm25(store, list(pool.values()), phrases, max(limit, _CANDIDATES))
    offered = {(hit.kind, hit.id): hit.backend for hit in remote}
    wanted, boost = sparse(query), boosts(store, now)
    hits = []
    for (hit, text), relevance in best:
        score = 0.7 * relevance + 0.3 * max(cosine(wanted, sparse(text[:_EMBEDDED_CHARS])), 0)
        score = (score + boost.get(hit.role.lower(), 0.0)) * (0.8 if hit.expired else 1)
        hits.append(
            replace(hit, score=round(max(score, 0), 4), backend=offered.get((hit.kind, hit.id), "local"))
        )
    return sorted(hits, key=lambda hit: (-hit.score, KINDS.index(hit.kind), -hit.time))[:limit]


def check_query(query: str) -> None:
    if not query.strip():
        raise UsageError("The query is empty.", "Give a word or two to look for.")
    if len(query) > QUERY_CHARS:
        raise UsageError(f"The query passes the limit of {QUERY_CHARS:,} characters.", "Shorten it.")


def _phrases(query: str) -> list[str]:
    """Each is quoted and holds only letters and digits, so nothing in a query is FTS5 syntax."""
    check_query(query)
    found: list[str] = []
    for chunk in fold(query).split():
        for unspaced, group in groupby(words(chunk), key=lambda word: is_unspaced(word[0])):
            run = list(group)
            found += [f"{a} {b}" for a, b in pairwise(run)] if unspaced and len(run) > 1 else run
    telling = [phrase for phrase in found if phrase not in FUNCTION_WORDS] or found
    return [f'"{phrase}"' for phrase in dict.fromkeys(telling)][:_PHRASES]


def _lessons(store: Store) -> Iterator[_Candidate]:
    for each in lessons.all_lessons(store):
        match = each.trigger.match
        hit = Hit(
            kind="lesson",
            id=each.id,
            text=each.lesson,
            time=each.last_seen,
            profile=each.profile,
            role=each.role,
        )
        yield (
            hit,
            " ".join([each.lesson, each.failure, *each.tags, *match.terms, *match.commands, *match.paths]),
        )


def _observations(store: Store, phrases: list[str], profile: str | None, limit: int) -> list[Observation]:
    """The best of those with every word, and of those with any of the rarer words."""
    count = "SELECT count(*) FROM observation_index(?)"
    counts = {phrase: store.history.value(count, phrase) for phrase in phrases}
    present = sorted(filter(counts.__getitem__, phrases), key=counts.__getitem__)
    if not present:
        return []
    rarer: list[str] = []
    rows = 0
    for phrase in present:
        rows += counts[phrase]
        if rows <= _SCORED_ROWS or not rarer:
            rarer.append(phrase)
    found = _best(store, " AND ".join(present), profile, limit, _SCORED_ROWS) if rarer != present else []
    if counts[rarer[0]] <= _SCORED_ROWS:
        return found + _best(store, " OR ".join(rarer), profile, limit, _SCORED_ROWS)
    # Even the rarest has too many matches to score. BM25 favours those that repeat it, and the shortest.
    for query in (rarer[0], f"{rarer[0]} + {rarer[0]}"):
        found += _best(store, query, profile, limit, _SCORED_ROWS // 3)
    shortest = "state = 'active' AND (?1 IS NULL OR profile = ?1) ORDER BY length(terms) LIMIT ?2"
    return found + observations.select(store, shortest, profile, _SHORTEST)


def _best(store: Store, query: str, profile: str | None, limit: int, latest: int) -> list[Observation]:
    """By BM25, among the latest matches."""
    within = "WHERE +found.rowid IN (SELECT number FROM observations WHERE profile = ?3)"
    scored = f"""SELECT found.rowid AS number, bm25(observation_index) AS score
        FROM observation_index(?1) found {"" if profile is None else within}
        ORDER BY found.rowid DESC LIMIT {latest}"""
    best = f"number IN (SELECT number FROM ({scored}) ORDER BY score, number DESC LIMIT ?2)"
    return observations.select(store, best, query, limit, *([] if profile is None else [profile]))


def _observed(seen: Observation) -> _Candidate:
    return Hit(
        kind="observation", id=seen.id, text=seen.statement, time=seen.time, profile=seen.profile
    ), seen.text


def _notes(store: Store, query: str, profile: str | None, now: float, limit: int) -> Iterator[_Candidate]:
    for note in research.matching(store, query, profile, now, limit):
        yield (
            Hit(kind="research", id=note.slug, text=note.brief, profile=note.profile, expired=note.expired),
            note.text,
        )


def _from_server(store: Store, remote: Sequence[Hit]) -> Iterator[_Candidate]:
    """What this machine has archived stays out."""
    for hit in remote:
        known = observations.get(store, hit.id) if hit.kind == "observation" else None
        if known is None:
            yield hit, hit.text
        elif known.state == "active":
            yield _observed(known)


def _by_bm25(
    store: Store, pool: list[_Candidate], phrases: list[str], limit: int
) -> list[tuple[_Candidate, float]]:
    """Those that match, each with its share of the best score."""
    latest = "SELECT terms FROM observations WHERE state = 'active' ORDER BY time DESC LIMIT ?"
    documents = [(terms(text),) for _, text in pool] + store.history.rows(latest, _BACKGROUND)
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f'CREATE VIRTUAL TABLE pool USING fts5(terms, content = "", tokenize = "{_TOKENIZER}")')
        numbered = [(number, text) for number, (text,) in enumerate(documents)]
        index.executemany("INSERT INTO pool (rowid, terms) VALUES (?, ?)", numbered)
        sql = "SELECT rowid, rank FROM pool(?) WHERE rowid < ? ORDER BY rank LIMIT ?"
        ranked = index.execute(sql, (" OR ".join(phrases), len(pool), limit)).fetchall()
    return [(pool[number], rank / ranked[0][1]) for number, rank in ranked]
