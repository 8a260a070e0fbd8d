"""Through a real PgBouncer in transaction mode, whose one server session all clients share."""

import os
import socket
import subprocess
import time

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from hotstove.base.errors import HotstoveError
from hotstove.features.sync import connection
from tests.features.sync.team import sql

PGBOUNCER = os.environ.get("HOTSTOVE_TEST_PGBOUNCER", "")
pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="HOTSTOVE_TEST_PGBOUNCER does not name a pgbouncer.")
# Those with a dot appear when pgvector is loaded.
SESSION = "SELECT pg_backend_pid(), name, setting FROM pg_settings WHERE strpos(name, '.') = 0"


@pytest.fixture
def pooled(database, tmp_path):
    server = conninfo_to_dict(database)
    port = socket.create_server(("127.0.0.1", 0)).getsockname()[1]
    (tmp_path / "users").write_text(f'"{server["user"]}" "{server.get("password", "")}"\n')
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={server['host']} port={server.get('port', 5432)}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = scram-sha-256\nauth_file = {tmp_path / 'users'}\n"
        "pool_mode = transaction\ndefault_pool_size = 1\n"
    )
    not_as_root = ["--user", "nobody"] * (os.geteuid() == 0)
    with subprocess.Popen([PGBOUNCER, *not_as_root, tmp_path / "pgbouncer.ini"]) as process:
        try:
            while not _listens(port):
                assert process.poll() is None
                time.sleep(0.05)
            yield make_conninfo(database, host="127.0.0.1", port=port)
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_sync_and_search_leave_the_session_as_they_found_it(one, two, database, pooled):
    sql(database, "CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions")
    before = sql(pooled, SESSION)
    one.env["HOTSTOVE_SYNC_URL"] = two.env["HOTSTOVE_SYNC_URL"] = pooled
    one.add("Rebase first.")
    assert one.sync("--observations")["pgvector"]
    assert [hit["backend"] for hit in two.json("search", "rebase")] == ["pgvector"]
    two.sync()
    assert two.texts() == ["Rebase first."]
    assert sql(pooled, SESSION) == before
    left = "SELECT 1 FROM pg_prepared_statements UNION SELECT 1 FROM pg_locks WHERE pid = pg_backend_pid()"
    assert sql(pooled, f"{left} AND locktype = 'advisory'") == []


def test_our_limits_hold_whatever_another_application_sets_meanwhile(pooled):
    with (
        pytest.raises(HotstoveError, match="statement timeout"),
        connection.connect(pooled, 10, 1) as ours,
        psycopg.connect(pooled, autocommit=True) as theirs,
    ):
        ours.execute("SELECT 1")
        theirs.execute("RESET ALL; SET default_transaction_isolation = serializable")
        assert ours.execute("SHOW transaction_isolation") == [("read committed",)]
        assert ours.execute("SHOW idle_in_transaction_session_timeout") == [("30s",)]
        ours.execute("SELECT pg_sleep(20)")
