"""Search candidates from the server, by pgvector."""

import time
from typing import Literal

from msgspec import Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.extras import require
from hotstove.base.redact import scrub
from hotstove.memory.embedding import cosine, sparse
from hotstove.memory.observations import Observation
from hotstove.store import Store, lessons
from hotstove.sync import address, replica
from hotstove.sync.records import Record, Stamp, Version, stamp

_CONNECT_SECONDS = 2
_QUERY_SECONDS = 3


class Hit(Struct):
    kind: Literal["lesson", "observation"]
    id: str
    text: str
    similarity: float


class Nearest(Struct):
    hits: list[Hit] = []  # Best first.
    notice: str = ""  # Why a server that is named was not used.


def nearest(store: Store, query: str, limit: int) -> Nearest:
    """No fault of the server's is an error. Only the query's embedding is sent."""
    if not (url := address(store)):
        return Nearest()
    try:
        records = _ask(store, url, scrub(query), limit)
    except HotstoveError as error:
        return Nearest(notice=f"{error} Only this machine was searched.")
    current = {(record.kind, record.key): record for record in sorted(records, key=_rank)}
    ids = {key: agreed.id for key, agreed in replica.agreements(store).items()}
    forgotten, wanted = lessons.forgotten(store), sparse(query)
    hits = []
    for record in current.values():
        body, id = record.body, ids.get(record.key, record.key)
        similarity = cosine(wanted, sparse(record.text))
        if isinstance(body, Observation) and similarity > 0:
            hits.append(Hit("observation", record.key, body.statement, similarity))
        elif isinstance(body, Version) and body.lesson and similarity > 0 and id not in forgotten:
            hits.append(Hit("lesson", id, body.lesson.lesson, similarity))
    return Nearest(sorted(hits, key=lambda hit: -hit.similarity))


def _ask(store: Store, url: str, query: str, limit: int) -> list[Record]:
    require("postgres", "psycopg", "pgvector")
    from hotstove.sync import connection
    from hotstove.sync.server import Server

    with connection.connect(url, _CONNECT_SECONDS, _QUERY_SECONDS) as database:
        if not (connection.is_set_up(database) and connection.has_vectors(database)):
            raise HotstoveError(
                "The sync database has no pgvector search.",
                "`hotstove sync` sets it up where pgvector 0.7 or later is installed.",
            )
        return Server(database, store.project.key).nearest(query, limit, time.time())


def _rank(record: Record) -> Stamp:
    return stamp(record.machine, record.body) if isinstance(record.body, Version) else Stamp()
