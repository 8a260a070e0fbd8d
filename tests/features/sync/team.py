"""Machines that share a project, and a new database on the server that HOTSTOVE_TEST_POSTGRES names."""

import json
import os
import uuid
from contextlib import closing, contextmanager
from unittest import mock

import psycopg
from click.testing import CliRunner
from psycopg.conninfo import make_conninfo

from hotstove.cli.main import hotstove
from hotstove.core.storage.projects import open_store
from tests.support import git

SERVER = os.environ.get("HOTSTOVE_TEST_POSTGRES", "")  # Read now: each test's environment is cleared.
NO_SERVER = "HOTSTOVE_TEST_POSTGRES does not name a PostgreSQL server to test with."
REMOTE = "https://git.example.com/acme/shop.git"


def sql(address, statement, *values):
    with psycopg.connect(address, autocommit=True) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def new_database():
    name = f"hotstove_{uuid.uuid4().hex}"
    sql(SERVER, f"CREATE DATABASE {name}")
    try:
        yield make_conninfo(SERVER, dbname=name)
    finally:
        sql(SERVER, f"DROP DATABASE {name} WITH (FORCE)")


class Machine:
    def __init__(self, home, address, remote=REMOTE):
        self.project = home / "shop"
        self.project.mkdir(parents=True)
        git(self.project, "init", "-q")
        git(self.project, "remote", "add", "origin", remote)
        self.env = {f"XDG_{name}_HOME": str(home / name.lower()) for name in ("CONFIG", "DATA", "STATE")}
        self.env |= {"HOME": str(home), "HOTSTOVE_SYNC_URL": address}

    @contextmanager
    def active(self):
        before = os.getcwd()
        os.chdir(self.project)
        try:
            with mock.patch.dict(os.environ, self.env):
                yield
        finally:
            os.chdir(before)

    @contextmanager
    def store(self):
        with self.active(), closing(open_store(str(self.project))) as store:
            yield store

    def run(self, *arguments, code=0):
        with self.active():
            result = CliRunner().invoke(hotstove, arguments, catch_exceptions=False, prog_name="hotstove")
        assert result.exit_code == code, result.output
        return result

    def json(self, *arguments, code=0):
        return json.loads(self.run(*arguments, "--json", code=code).stdout)

    def sync(self, *options):
        return self.json("sync", *options)

    def add(self, text, *options, evidence="text:seen"):
        return self.json("add", "--lesson", text, "--on", "post-tool", "--evidence", evidence, *options)["id"]

    def lessons(self):
        return {lesson["id"]: lesson for lesson in self.json("list")}

    def texts(self):
        return sorted(lesson["lesson"] for lesson in self.json("list"))
