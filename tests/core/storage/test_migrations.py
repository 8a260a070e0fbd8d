"""Upgrading the store that format 1 wrote, with real kills and races."""

import os
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from hotstove.core.storage.migrations import FORMAT
from tests.fixtures.stores import STORES, restore
from tests.support import mistake

WRITTEN = "Lint one package at a time."
# Kills itself just before its nth write, or commit.
KILLED_AT = """
import itertools, os, signal, sqlite3, sys
from hotstove.base.folder import Folder
from hotstove.core.storage.projects import open_store

count, connect = itertools.count(1), sqlite3.connect

def step():
    if next(count) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda sql: sql.split()[:1] in (["COMMIT"], ["DROP"]) and step())
    return connection

def fatal(write):
    return lambda *arguments, **options: (step(), write(*arguments, **options))[1]

sqlite3.connect = traced
for name in ("write", "rename", "remove"):
    setattr(Folder, name, fatal(getattr(Folder, name)))
open_store(".").profile
"""
ENDLESS = """
CREATE TABLE slow AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n;
"""
BUSY_IN_A_HOOK = """
import sys

def migrate(connection, position):
    while sys.flags.no_site:
        pass
"""
IN_PARTS = """
import time

def migrate(connection, position):
    connection.execute("CREATE TABLE IF NOT EXISTS parts (part)")
    connection.execute("INSERT INTO parts VALUES (?)", (position,))
    time.sleep(0.25)
    return position + 1 if position < 11 else None
"""


@pytest.fixture
def database(project):
    restore(STORES[0], project)
    [path] = Path(paths.state_root()).glob("projects/*/history.db")
    query(path, "INSERT INTO standing VALUES ('run-make-schema-after-a-y837t449', 'proven')")
    return path


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def dump(path):
    """Its schema, and the rows of the tables that no hook adds to."""
    tables = [name for (name,) in query(path, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    kept = {"statuses", "standing", "migrations", "research", "profiles", "gaps"} & set(tables)
    schema = sorted(query(path, "SELECT name, sql FROM sqlite_master"))
    return schema, {table: query(path, f"SELECT * FROM {table}") for table in kept}


def backup(database):
    return database.with_name("history.db.format-1")


def with_step(library, name, text):
    library.add({"features/later/__init__.py": "", f"features/later/migrations/{name}": text})


def test_the_old_file_is_backed_up_and_its_rows_carry_over(cli, database):
    before = dump(database)
    assert cli("show", "run-make").json["confidence"] == "proven"
    assert query(database, "PRAGMA user_version") == [(FORMAT,)]
    assert dump(backup(database)) == before and query(backup(database), "PRAGMA user_version") == [(1,)]
    assert os.name == "nt" or backup(database).stat().st_mode & 0o777 == 0o600


def test_opening_a_current_store_writes_nothing(cli, database):
    cli("list")
    before = {path: path.stat().st_mtime_ns for path in database.parent.iterdir()}
    cli("list")
    assert {path: path.stat().st_mtime_ns for path in database.parent.iterdir()} == before


@pytest.mark.posix
def test_a_kill_at_any_point_loses_nothing(cli, database, library):
    original, before = database.read_bytes(), dump(database)
    cli("list")
    upgraded = dump(database)
    for point in range(1, 1000):
        database.write_bytes(original)
        backup(database).unlink()
        process = library.start("-c", KILLED_AT, point)
        errors = process.communicate()[1]
        cli("list")
        assert (dump(database), dump(backup(database))) == (upgraded, before), point
        if process.returncode != -signal.SIGKILL:
            break
    assert (process.returncode, errors) == (0, "") and point > 15


@pytest.mark.slow_under_wine
def test_sixteen_hooks_upgrade_it_once_and_each_shows_its_lesson(cli, database, hook, project, library):
    with_step(library, "001_once.sql", "CREATE TABLE once AS SELECT 1;")
    before = dump(database)
    events = ["UserPromptSubmit", "SessionStart", "UserPromptSubmit", "Stop"] * 4
    transcript = mistake(project, session="racing").path
    processes = [hook.start(event) for event in events]
    for number, (event, process) in enumerate(zip(events, processes, strict=True)):
        process.stdin.write(
            hook.payload(event, session_id=f"s{number}", prompt="部署", transcript_path=transcript)
        )
        process.stdin.flush()
    shown = [hook.finish(process).lessons for process in processes]
    # A busy machine may end a hook at its deadline, and nothing else may keep one silent.
    late = sum("out of time" in fault["cause"] and fault["where"] != "stop" for fault in faults.read())
    assert sum(not lessons for event, lessons in zip(events, shown, strict=True) if event != "Stop") <= late
    assert all("out of time" in each["cause"] or "unavailable" in each["cause"] for each in faults.read())
    library.cli("list")
    assert dump(backup(database)) == before and query(database, "SELECT * FROM once") == [(1,)]
    assert "python3" in hook("SessionStart", session_id="later").context


@pytest.mark.slow_under_wine
def test_a_step_too_long_for_a_hook_is_given_up_and_written_lessons_are_still_shown(database, hook, library):
    with_step(library, "001_slow.sql", ENDLESS)
    for session in range(5):
        opening = hook("SessionStart", session_id=str(session), faulty=True)
        assert WRITTEN in opening.lessons and "trunk" in opening.context
        assert "hotstove doctor" in opening.message
    assert hook("UserPromptSubmit", prompt="部署").lessons == ["先迁移数据库。"]
    assert database.with_name("migration-attempts").read_text().count("001_slow.sql") == 3

    with_step(library, "001_slow.sql", "CREATE TABLE slow (n);")
    library.cli("doctor", code=1)
    opening = hook("SessionStart", session_id="later")
    assert "python3" in opening.context and "doctor" not in opening.message


@pytest.mark.slow_under_wine
def test_a_step_that_gets_a_hook_killed_is_not_tried_for_ever(database, hook, project, library):
    with_step(library, "001_busy.py", BUSY_IN_A_HOOK)
    for _ in range(6):
        hook.stop(mistake(project), faulty=True, env={"HOTSTOVE_STOP_SECONDS": "3"})
    assert database.with_name("migration-attempts").read_text().count("001_busy.py") == 3
    library.cli("list")
    assert not database.with_name("migration-attempts").exists()


@pytest.mark.slow_under_wine
def test_a_step_in_parts_goes_on_from_hook_to_hook(database, hook, library):
    with_step(library, "001_parts.py", IN_PARTS)
    openings = [hook("SessionStart", session_id=str(session), faulty=True) for session in range(6)]
    assert all(WRITTEN in each.lessons for each in openings)
    assert "python3" not in openings[0].context and "python3" in openings[-1].context
    assert query(database, "SELECT part FROM parts") == [(part,) for part in range(12)]


def test_a_step_that_fails_is_undone_and_named(database, hook, library):
    with_step(library, "001_wrong.sql", "CREATE TABLE half (n);\nINSERT INTO absent VALUES (1);")
    assert WRITTEN in hook("SessionStart", faulty=True).lessons
    assert "no such table: absent" in library.cli("doctor", code=1)
    assert query(database, "SELECT 1 FROM sqlite_master WHERE name = 'half'") == []


@pytest.mark.parametrize(
    "newer",
    [f"PRAGMA user_version = {FORMAT + 1}", "INSERT INTO migrations VALUES ('core', '999_new.sql', NULL)"],
)
def test_a_newer_format_is_refused_unchanged(cli, database, newer):
    cli("list")
    query(database, newer)
    before = database.read_bytes()
    assert "Upgrade hotstove" in cli("list", code=1).stderr
    assert database.read_bytes() == before


def test_a_corrupt_store_of_format_1_is_salvaged_and_then_upgraded(cli, database):
    [(page,)] = query(database, "SELECT rootpage FROM sqlite_master WHERE name = 'friction_log'")
    with database.open("r+b") as file:
        file.seek((page - 1) * query(database, "PRAGMA page_size")[0][0])
        file.write(b"\xff" * 100)
    assert "Recovered 1 mined lesson" in cli("doctor", "--repair", code=None).stdout
    assert cli("show", "run-make").json["confidence"] == "proven"
