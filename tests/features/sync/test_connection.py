import json
import uuid

import pytest
from psycopg.conninfo import make_conninfo

from hotstove.base import extras
from hotstove.core import extensions
from tests.features.sync.team import sql


def test_there_is_no_default_address_and_a_project_cannot_give_one(cli, project, down):
    (project / ".hotstove.json").write_text(json.dumps({"sync": {"url": down}}))
    assert "No sync database is named" in cli("sync", code=1).stderr


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("sesame", "cannot be read"),
        ("mysql://dev:sesame@127.0.0.1/lessons", "cannot be read"),
        ("postgresql://dev:%sesame@127.0.0.1/lessons", "cannot be read"),
        ("postgresql://dev:open@sesame@127.0.0.1/lessons", "stray @"),
        ("postgresql://dev:sesame/open@127.0.0.1/lessons", "stray @"),
        ("postgresql:///lessons?password=sesame", "names no host"),
    ],
)
def test_a_bad_address_is_explained_and_not_quoted(address, cause, cli, monkeypatch):
    monkeypatch.setattr("psycopg.connect", lambda **_: pytest.fail("It must not be tried."))
    error = cli("sync", code=1, env={"HOTSTOVE_SYNC_URL": address}).stderr
    assert cause in error and "sesame" not in error


def test_a_missing_extra_names_the_command_and_spares_search(cli, add, monkeypatch, down):
    add("Rebase first.")
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    assert "pip install" in cli("sync", code=1).stderr
    found = cli("search", "rebase", env={"HOTSTOVE_SYNC_URL": down})
    assert "Rebase first." in found.stdout and "pip install" in found.stderr


@pytest.fixture
def role(database):
    name = f"member_{uuid.uuid4().hex}"
    sql(database, f"CREATE ROLE {name} LOGIN PASSWORD 'sesame'")
    yield name
    sql(database, f"DROP OWNED BY {name} CASCADE; DROP ROLE {name}")


def test_a_member_needs_only_the_documented_grants(one, two, database, role):
    two.env["HOTSTOVE_SYNC_URL"] = make_conninfo(database, user=role, password="sesame")
    two.add("From a member.")
    assert "grants" in two.run("sync", code=1).stderr
    one.sync()
    sql(database, f"GRANT USAGE ON SCHEMA hotstove TO {role}")
    sql(database, f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA hotstove TO {role}")
    two.sync()
    one.sync()
    assert one.texts() == ["From a member."]
    assert [hit["backend"] for hit in two.json("search", "member")] == ["pgvector"]


def test_it_works_without_pgvector_and_takes_it_up_later(one, two, database, role):
    [(name,)] = sql(database, "SELECT current_database()")
    sql(database, f"GRANT CREATE ON DATABASE {name} TO {role}")
    one.env["HOTSTOVE_SYNC_URL"] = make_conninfo(database, user=role, password="sesame")
    one.add("Rebase first.")
    assert one.sync()["pgvector"] is False
    found = one.run("search", "rebase")
    assert "Rebase first." in found.stdout and "no pgvector" in found.stderr
    sql(database, "CREATE EXTENSION vector")
    assert one.sync()["pgvector"] is True
    assert [hit["backend"] for hit in two.json("search", "rebase")] == ["pgvector"]


def test_sync_takes_no_part_in_a_hook():
    callbacks = {"on_start", "on_prompt", "on_tool", "on_permission", "on_events", "on_stop", "on_index"}
    assert "on_search" in extensions.files_of("sync") and callbacks.isdisjoint(extensions.files_of("sync"))
