"""Reaching the database, and setting it up."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from hotstove.base.errors import HotstoveError
from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line
from hotstove.core.similarity import DIMENSIONS

FORMAT = 1
_FORM = "Give it as postgresql://USER@HOST/DATABASE, and percent-encode any @, / or % in a password."
_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(hashtext('hotstove set-up'))"
# Not to_regclass, whose cache can miss what was made while the lock was awaited.
_HAS_COLUMN = """SELECT 1 FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE nspname = 'hotstove' AND relname = %s AND attname = %s"""
# pgvector lies in whichever schema its installer had first, which need not be on this role's path.
_FIND_PGVECTOR = """SELECT set_config('search_path', extnamespace::regnamespace::text, true)
    FROM pg_extension WHERE extname = 'vector'"""


class Connection:
    """Nothing is set for longer than a transaction.

    Behind a pooler such as PgBouncer, the server's session serves another application after each one.
    """

    def __init__(self, link: psycopg.Connection[Any], query_seconds: int) -> None:
        self._link = link
        self._link.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        self._settings = (
            f"SET LOCAL statement_timeout = '{query_seconds}s';"
            f" SET LOCAL idle_in_transaction_session_timeout = '30s'; {_FIND_PGVECTOR}"
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Inside another, it is only a part of that one."""
        if self._link.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
            yield
            return
        with self._link.transaction():
            self._link.execute(self._settings)
            yield

    def execute(self, sql: str | bytes, values: Sequence[Any] | Mapping[str, Any] | None = None) -> list[Any]:
        with self.transaction():
            cursor = self._link.execute(sql, values)
            return cursor.fetchall() if cursor.description else []


@contextmanager
def connect(address: str, connect_seconds: int, query_seconds: int) -> Iterator[Connection]:
    """Any fault of the server's becomes a HotstoveError."""
    limits = {"connect_timeout": connect_seconds, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
    options: dict[str, Any] = limits | _parsed(address) | {"client_encoding": "utf8"}
    try:
        with psycopg.connect(autocommit=True, prepare_threshold=None, **options) as link:
            yield Connection(link, query_seconds)
    except psycopg.Error as error:
        reason = clip(one_line(scrub(str(error).partition("\n")[0])), 300).rstrip(".")
        remedy = (
            "Ask its owner for the grants in docs/sharing.md."
            if isinstance(error, psycopg.errors.InsufficientPrivilege)
            else "Check the address and the server, and try again: nothing is lost."
        )
        raise HotstoveError(f"The sync database failed: {reason}.", remedy) from error


def _parsed(address: str) -> dict[str, Any]:
    """No message quotes the address, since it may hold a password."""
    try:
        options = conninfo_to_dict(address)
    except (psycopg.Error, UnicodeError):
        raise HotstoveError("The sync address cannot be read.", _FORM) from None
    if any("@" in str(options.get(part, "")) for part in ("host", "port", "dbname")):
        raise HotstoveError("The sync address has a stray @.", _FORM)
    if not any(map(options.get, ("host", "hostaddr", "service"))):  # libpq would choose a server.
        raise HotstoveError("The sync address names no host.", _FORM)
    return options


def is_set_up(connection: Connection) -> bool:
    if not connection.execute(_HAS_COLUMN, ("format", "number")):
        return False
    [(found,)] = connection.execute("SELECT coalesce(max(number), 0) FROM hotstove.format")
    if found > FORMAT:
        cause = f"The sync database has format {found}, newer than this hotstove reads ({FORMAT})."
        raise HotstoveError(cause, "Upgrade hotstove. Nothing was changed.")
    return True


def has_vectors(connection: Connection) -> bool:
    return bool(connection.execute(_HAS_COLUMN, ("records", "embedding")))


def set_up(connection: Connection) -> None:
    if not is_set_up(connection):
        with connection.transaction():
            connection.execute(_ONE_AT_A_TIME)
            if not is_set_up(connection):
                connection.execute(files(__package__).joinpath("server.sql").read_bytes())
    available = "SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"
    if not has_vectors(connection) and connection.execute(available):
        # This role may not be allowed to, or pgvector may be older than its sparse vectors.
        refusals = (psycopg.errors.InsufficientPrivilege, psycopg.errors.UndefinedObject)
        with suppress(*refusals), connection.transaction():
            connection.execute(_ONE_AT_A_TIME)
            if not has_vectors(connection):
                connection.execute(f"CREATE EXTENSION IF NOT EXISTS vector; {_FIND_PGVECTOR}")
                connection.execute(
                    f"ALTER TABLE hotstove.records ADD embedding sparsevec({DIMENSIONS})"
                    " GENERATED ALWAYS AS (features::sparsevec) STORED"
                )
