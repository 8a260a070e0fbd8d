"""One project's records on the server."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from pgvector import SparseVector

from hotstove.base.project import Project, canonical_remote, key_of
from hotstove.common.remotes import main_remote, real_address
from hotstove.core.similarity import DIMENSIONS, sparse
from hotstove.features.memory import observations
from hotstove.features.sync.connection import Connection
from hotstove.features.sync.records import Kind, SyncRecord, received

BATCH = 1000
_PUBLIC_HOSTS = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
# The project's row stays locked until the batch commits, so batches appear in the order of their positions
# and a reader's cursor never passes one that is still to come. A sequence would not give that. The server
# ends the transaction of a client that stalls. Positions follow the clock, so that they also rise across a
# restore from backup.
_PUSH = """
WITH batch AS (
    UPDATE hotstove.projects
    SET position = greatest(position, (extract(epoch FROM clock_timestamp()) * 1e6)::bigint) + %(count)s
    WHERE project = %(project)s RETURNING position
), saved AS (
    INSERT INTO hotstove.records AS old (project, kind, key, machine, position, body, features)
    SELECT %(project)s, kind, key, %(machine)s, position - %(count)s + number, body::json, features
    FROM batch, unnest(%(kinds)b::text[], %(keys)b::text[], %(bodies)b::text[], %(features)b::text[])
        WITH ORDINALITY AS sent (kind, key, body, features, number)
    ON CONFLICT (project, kind, key, machine) DO UPDATE
    SET position = excluded.position, body = excluded.body, features = excluded.features
    WHERE old.body::text != excluded.body::text
)
INSERT INTO hotstove.machines SELECT %(project)s, %(machine)s, position FROM batch
ON CONFLICT (project, machine) DO UPDATE SET position = excluded.position RETURNING position
"""
_PULL = f"""
SELECT position, key, machine, CASE WHEN kind != 'observation' OR machine != %(machine)s THEN body::text END
FROM hotstove.records WHERE project = %(project)s AND kind = %(kind)s AND position > %(after)s
ORDER BY position LIMIT {BATCH}
"""
_STATE = """
SELECT epoch::text, coalesce(machines.position, 0) FROM hotstove.projects
LEFT JOIN hotstove.machines ON machines.project = projects.project AND machine = %(machine)s
WHERE projects.project = %(project)s
"""
_OBSERVATIONS = "FROM hotstove.records WHERE project = %(project)s AND kind = 'observation'"
_PRUNE = f"""
DELETE {_OBSERVATIONS}
AND position <= (SELECT position {_OBSERVATIONS} ORDER BY position DESC LIMIT 1 OFFSET %(kept)s)
"""
# Every version of a lesson that is near, since only the greatest counts.
_NEAREST = """
WITH near AS (
    SELECT kind, key, -(embedding <#> %(wanted)s::sparsevec) AS similarity FROM hotstove.records
    WHERE project = %(project)s AND embedding <#> %(wanted)s::sparsevec < 0
    ORDER BY similarity DESC LIMIT %(limit)s
)
SELECT DISTINCT kind, key, machine, body::text FROM near JOIN hotstove.records USING (kind, key)
WHERE project = %(project)s AND kind IN ('lesson', 'observation')
"""


class Page(NamedTuple):
    records: list[SyncRecord]
    refused: int
    position: int


class Server:
    def __init__(self, connection: Connection, project_key: str, machine: str = "") -> None:
        self._connection = connection
        self._names = {"project": sha256(project_key.encode()).hexdigest()[:32], "machine": machine}

    def join(self) -> None:
        if not self._ask(_STATE):
            self._ask("INSERT INTO hotstove.projects VALUES (%(project)s) ON CONFLICT DO NOTHING")

    def state(self) -> tuple[str, int]:
        """The project's epoch, and where this machine's last batch ended."""
        return next(iter(self._ask(_STATE)), ("", 0))

    def push(self, records: list[SyncRecord]) -> int:
        """All of them or none. Returns where the batch ended."""
        ended = self._ask(
            _PUSH,
            count=len(records),
            kinds=[record.kind for record in records],
            keys=[record.key for record in records],
            bodies=[msgspec.json.encode(record.body).decode() for record in records],
            features=[_features(record.text) for record in records],
        )
        return int(ended[0][0])

    def pull(self, kind: Kind, after: int, now: float) -> Iterator[Page]:
        """This machine's own observations are left out."""
        while rows := self._ask(_PULL, kind=kind, after=after):
            checked = [received(kind, key, machine, body, now) for _, key, machine, body in rows if body]
            fit, after = [record for record in checked if record], rows[-1][0]
            yield Page(fit, len(checked) - len(fit), after)

    def prune(self) -> None:
        self._ask(_PRUNE, kept=observations.KEPT)

    def nearest(self, query: str, limit: int, now: float) -> list[SyncRecord]:
        rows = self._ask(_NEAREST, wanted=_features(query), limit=limit)
        checked = (received(kind, key, machine, body, now) for kind, key, machine, body in rows)
        return [record for record in checked if record]

    def _ask(self, sql: str, **values: object) -> list[Any]:
        return self._connection.execute(sql, self._names | values)


def shared_key(project: Project) -> str:
    """The key that teammates have, whatever SSH alias or `insteadOf` name this checkout uses.

    Only for the public hosts: another's `HostName` may be an address that no teammate writes.
    """
    url = project.remotes.get(main_remote(project))
    if not url or canonical_remote(url).partition("/")[0] in _PUBLIC_HOSTS:
        return project.key
    address = real_address(url, project.root)
    return key_of(address) if address.partition("/")[0] in _PUBLIC_HOSTS else project.key


def _features(text: str) -> str | None:
    vector = {dimension: round(value, 4) for dimension, value in sparse(text).items()}
    return SparseVector(vector, DIMENSIONS).to_text() if vector else None
