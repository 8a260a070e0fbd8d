"""Search candidates from the server, by pgvector."""

import time

from msgspec.structs import replace

from hotstove.base.errors import HotstoveError
from hotstove.base.extras import require
from hotstove.base.redact import scrub
from hotstove.core import repository
from hotstove.core.search import Candidates, Query, SearchHit
from hotstove.core.similarity import cosine, sparse
from hotstove.core.storage.store import Store
from hotstove.features.memory import observations
from hotstove.features.memory.observation import Observation
from hotstove.features.memory.on_search import candidate
from hotstove.features.sync import replica
from hotstove.features.sync.records import Stamp, SyncRecord, Version, stamp
from hotstove.features.sync.settings import address

_CONNECT_SECONDS = 2
_QUERY_SECONDS = 3
_LEAST_ASKED = 50


def on_search(store: Store, query: Query) -> Candidates:
    """No fault of the server's is an error. Only the query's embedding is sent."""
    if not (query.may_connect and (url := address(store))):
        return Candidates()
    try:
        records = _ask(store, url, scrub(query.text), max(query.limit, _LEAST_ASKED))
    except HotstoveError as error:
        return Candidates(warning=f"{error} Only this machine was searched.")
    current = {(record.kind, record.key): record for record in sorted(records, key=_rank)}
    ids = {key: agreed.id for key, agreed in replica.agreements(store).items()}
    forgotten, wanted = repository.forgotten(store), sparse(query.text)
    found = []
    for record in (each for each in current.values() if cosine(wanted, sparse(each.text)) > 0):
        body, id = record.body, ids.get(record.key, record.key)
        if isinstance(body, Observation):
            known = observations.get(store, record.key)
            if known is None or known.state == "active":  # What this machine has archived stays out.
                found.append(candidate(known or body))
        elif isinstance(body, Version) and body.lesson and id not in forgotten:
            found.append((SearchHit(kind="lesson", id=id, text=body.lesson.text), body.lesson.text))
    return Candidates([(replace(hit, backend="pgvector"), text) for hit, text in found])


def _ask(store: Store, url: str, query: str, limit: int) -> list[SyncRecord]:
    require("postgres", "psycopg", "pgvector")
    from hotstove.features.sync import connection
    from hotstove.features.sync.server import Server, shared_key

    key = shared_key(store.project)
    with connection.connect(url, _CONNECT_SECONDS, _QUERY_SECONDS) as database, database.transaction():
        if not (connection.is_set_up(database) and connection.has_vectors(database)):
            raise HotstoveError(
                "The sync database has no pgvector search.",
                "`hotstove sync` sets it up where pgvector 0.7 or later is installed.",
            )
        return Server(database, key).nearest(query, limit, time.time())


def _rank(record: SyncRecord) -> Stamp:
    return stamp(record.machine, record.body) if isinstance(record.body, Version) else Stamp()
