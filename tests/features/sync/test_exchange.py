"""Interruptions, races, and servers that change."""

import itertools
import os
import subprocess
import time
from pathlib import Path

import psycopg
import pytest

from hotstove.base import paths
from hotstove.base.folder import Folder
from hotstove.core.storage.history import History
from hotstove.features.sync.server import Server
from tests.features.sync.team import new_database, sql
from tests.support import HOTSTOVE


class Killed(BaseException):
    pass


def kill_after(monkeypatch, count):
    """End the sync just after its `count`th write, here or on the server."""
    calls = itertools.count(1)

    def fatal(write):
        def wrapped(*arguments, **options):
            result = write(*arguments, **options)
            if next(calls) == count:
                raise Killed
            return result

        return wrapped

    for owner, name in ((History, "write_many"), (Folder, "write"), (Folder, "append"), (Server, "push")):
        monkeypatch.setattr(owner, name, fatal(getattr(owner, name)))


def start(machine, *arguments):
    return subprocess.Popen([HOTSTOVE, "sync", *arguments], cwd=machine.project, env=os.environ | machine.env)


def test_a_sync_cut_short_at_any_write_loses_and_undoes_nothing(machine, monkeypatch):
    for count in itertools.count(1):
        one, two = (machine(f"{name}{count}", remote=f"https://example.com/{count}") for name in "ab")
        edited, dropped = one.add("To edit."), one.add("To drop.")
        one.sync()
        two.sync()
        one.run("edit", edited, "--lesson", "Second.")
        one.run("forget", dropped)
        one.sync()
        two.add("New.")
        with monkeypatch.context() as patch:
            kill_after(patch, count)
            try:
                two.sync()
                break
            except Killed:
                pass
        one.run("edit", edited, "--lesson", "Third.")
        for each in (one, two, one):
            each.sync()
        assert one.texts() == two.texts() == ["New.", "Third."], count
    assert count > 8


def test_machines_racing_on_an_empty_database_lose_nothing(machine):
    team = [machine(name) for name in "abcd"]
    for number, each in enumerate(team):
        each.add(f"From {number}.")
        each.add("From all.", evidence=f"pr:{number}")
    assert [process.wait() for process in [start(each) for each in [*team, team[0]]]] == [0] * 5
    for each in team * 2:
        each.sync()
    for each in team:
        assert sorted(len(lesson["evidence"]) for lesson in each.lessons().values()) == [1, 1, 1, 1, 4]


def test_a_slow_commit_is_not_passed_by(one, two, machine, database):
    """A batch that began first and commits last, which a cursor over a sequence would skip."""
    reader = machine("reader")
    reader.sync()
    one.add("Slow.")
    two.add("Quick.")
    sql(
        database,
        """CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
           AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';
           CREATE TRIGGER stall AFTER INSERT ON hotstove.records FOR EACH ROW
           WHEN (NEW.key LIKE 'slow-%') EXECUTE FUNCTION stall()""",
    )
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    with psycopg.connect(database) as gate:
        gate.execute("SELECT pg_advisory_xact_lock(7)")
        writers = []
        for each in (one, two):
            writers.append(start(each))
            while writers[-1].poll() is None and len(sql(database, waiting)) < len(writers):
                time.sleep(0.05)
        reader.sync()
    assert [writer.wait() for writer in writers] == [0, 0]
    reader.sync()
    assert reader.texts() == ["Quick.", "Slow."]


def test_a_new_database_is_filled_again_and_keeps_what_was_forgotten(one, two, machine):
    one.add("From one.")
    dropped = two.add("Dropped.")
    for each in (one, two, one):
        each.sync()
    two.run("forget", dropped)
    two.sync()
    with new_database() as address:
        newcomer = machine("newcomer")
        for each in (one, two, newcomer, one):
            each.env["HOTSTOVE_SYNC_URL"] = address
            each.sync()
        assert newcomer.texts() == one.texts() == ["From one."]


def test_what_a_restored_backup_lacks_is_sent_again(one, two, database):
    one.add("Before.")
    one.sync()
    [(backup,)] = sql(database, "SELECT position FROM hotstove.projects")
    one.add("After.")
    one.sync()
    sql(database, "DELETE FROM hotstove.records WHERE position > %s", backup)
    for table in ("projects", "machines"):
        sql(database, f"UPDATE hotstove.{table} SET position = %s", backup)
    two.add("Meanwhile.")
    for each in (two, one, two):
        each.sync()
    assert one.texts() == two.texts() == ["After.", "Before.", "Meanwhile."]


def test_a_dry_run_changes_nothing_here_or_there(one, two, database):
    one.add("Planned.")
    assert "Would send 1 lesson" in one.run("sync", "--dry-run", "--observations").stdout
    assert sql(database, "SELECT 1 FROM pg_namespace WHERE nspname = 'hotstove'") == []
    one.sync()
    planned = two.sync("--dry-run")
    with two.active():
        assert not Path(paths.state_root()).exists()
    assert planned == two.sync() and planned["added"]


def test_a_server_that_is_down_costs_nothing(one, two, database, down):
    one.add("Waiting.")
    one.env["HOTSTOVE_SYNC_URL"] = down
    error = one.run("sync", code=1).stderr
    assert "refused" in error and "sesame" not in error
    del one.env["HOTSTOVE_SYNC_URL"]
    one.run("config", "set", "sync.url", database)
    one.sync()
    two.sync()
    assert two.texts() == ["Waiting."]


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_a_newer_database_is_left_alone(options, one, database):
    one.sync()
    sql(database, "UPDATE hotstove.format SET number = 2")
    assert "Upgrade hotstove" in one.run("sync", *options, code=1).stderr


def test_an_ssh_alias_shares_with_the_team_and_a_private_host_keeps_its_name(machine, ssh):
    for host, aliases in (
        ("github.com", ["github.com-work", "work"]),
        ("git.example.com", ["git.example.com"]),
    ):
        author = machine(host, remote=f"https://{host}/acme/shop")
        author.add(f"One of {len(aliases)}.")
        author.sync()
        for alias in aliases:
            member = machine(f"at-{alias}", remote=f"git@{alias}:acme/shop.git")
            assert [hit["backend"] for hit in member.json("search", "one")] == ["pgvector"]
            member.sync()
            assert member.texts() == author.texts()
