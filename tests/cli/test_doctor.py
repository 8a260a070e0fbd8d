import errno
import json
import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.reports import health_store
from hotstove.reports.health import health
from hotstove_installers import launcher, record, trial
from tests.support import Transcript

LESSON = "Use pnpm, not npm."


@pytest.fixture(autouse=True)
def installed(cli, monkeypatch, request):
    monkeypatch.setattr(health_store, "_TIMEOUT", 0.05)
    if "really_runs" not in request.node.name:
        monkeypatch.setattr(trial, "prove", lambda entries: {})
    cli("install")


@pytest.fixture
def folder(cli, add, store, project):
    """A project's store with a written lesson, a mined one and a forgotten one."""
    add(LESSON)
    cli("forget", add("Forgotten."))
    Transcript(project).bash("gh pr diff 7 --stat", "unknown flag: --stat", 1).bash(
        "gh pr diff 7 --name-only"
    )
    cli("learn", "--yes")
    cli("doctor", "--repair")
    return Path(store.folder.path)


@pytest.fixture
def findings(cli):
    """What doctor finds wrong, as text."""

    def run(*options, code=1):
        checks = cli("doctor", "--json", *options, code=code).json["checks"]
        return "\n".join(f"{each['detail']} {each['remedy']}" for each in checks if each["state"] != "ok")

    return run


def texts(cli):
    return [lesson["lesson"] for lesson in cli("list", "--json").json]


def test_doctor_really_runs_the_commands_and_leaves_no_trace(cli, project, monkeypatch, findings):
    assert "All is well." in cli("doctor").stdout
    assert os.listdir(paths.state_root()) == []
    launcher.path().write_text("exit 0\n" + launcher.path().read_text())
    assert "hook does not work" in findings()


def test_it_shows_each_hooks_last_run_and_last_fault(cli, hook, project):
    hook("SessionStart")
    hook("UserPromptSubmit", raw=b"not json", faulty=True)
    hooks = {each["hook"]: each for each in cli("doctor", "--json").json["hooks"]}
    assert hooks["session_start"]["last_run"] and not hooks["session_start"]["last_fault"]
    assert hooks["stop"]["last_run"] is None and hooks["user_prompt_submit"]["failing"]
    said = cli("doctor").stdout
    assert "not a JSON object" in said and hooks["user_prompt_submit"]["last_fault"]["remedy"] in said
    assert "not a JSON object" in health(str(project)).problem
    hook("UserPromptSubmit", prompt="Hello.")
    assert "All is well." in cli("doctor").stdout and health(str(project)).problem == ""


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda settings: settings.clear(), "Run `hotstove install`"),
        (lambda settings: settings["hooks"].pop("Stop"), "lacks Stop"),
        (lambda settings: settings.update(disableAllHooks=True), "disableAllHooks"),
    ],
)
def test_it_checks_the_registration(home, findings, change, expected):
    file = home / ".claude/settings.json"
    settings = json.loads(file.read_text())
    change(settings)
    file.write_text(json.dumps(settings))
    assert expected in findings()


def test_it_finds_settings_that_the_client_would_ignore(home, findings):
    file = home / ".claude/settings.json"
    valid = file.read_text()
    file.write_text("// mine\n" + valid)
    assert "line 1, column 1" in findings()
    file.write_text(valid)
    Path(shutil.which("claude")).write_text("#!/bin/sh\necho '2.0.22 (Claude Code)'\n")
    assert "2.0.22 does not know" in findings()


def test_it_checks_the_config(project, findings):
    (project / ".hotstove.json").write_text('{"learn": {"maxInjects": 1, "enabled": false}}')
    warnings = findings(code=0)
    assert "Did you mean learn.maxInject" in warnings and "learn.enabled is off" in warnings
    (project / ".hotstove.json").write_text("{,}")
    assert ".hotstove.json is not valid" in findings()


def test_from_the_home_folder_all_is_well(home, findings, monkeypatch):
    monkeypatch.chdir(home)
    assert findings(code=0) == ""


@pytest.mark.parametrize(
    ("code", "remedy"), [(errno.EROFS, "--grant-learnings"), (errno.ENOSPC, "Free some")]
)
def test_it_tries_a_write(folder, findings, monkeypatch, code, remedy):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", refuse)
    assert remedy in findings()


def test_a_store_that_is_locked_is_reported_and_not_set_aside(folder, store, findings):
    with store.lock():
        assert "another process holds" in findings()
    with closing(sqlite3.connect(folder / "history.db", isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert "is locked" in findings("--repair")
    assert not list(folder.glob("*broken*"))


def test_a_newer_format_is_refused_and_never_rewritten(folder, findings):
    with closing(sqlite3.connect(folder / "history.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (folder / "history.db").read_bytes()
    assert "Upgrade hotstove" in findings("--repair")
    assert (folder / "history.db").read_bytes() == before


def test_a_typo_is_reported_and_left_for_its_writer(folder, findings):
    mistyped = (folder / "lessons.md").read_text().replace("- on:", "- onn:")
    (folder / "lessons.md").write_text(mistyped)
    assert "'onn' is no field" in findings("--repair")
    assert (folder / "lessons.md").read_text() == mistyped


def test_repair_mends_each_file_in_turn_and_loses_no_written_lesson(cli, folder, hook, add):
    cli("guard", add("Guarded.", "post-tool", "--match-commands", "npm"))
    hook("SessionStart")
    hook("Stop", raw=b"", faulty=True)
    files = [
        path
        for root in (paths.state_root(), paths.data_root())
        for path in Path(root).rglob("*")
        if path.is_file()
    ]
    assert {"history.db", "guards.json", "hook.sh", record.path().name} <= {path.name for path in files}
    for number, path in enumerate(files):
        junk = b"\xff" + random.Random(number).randbytes(3000)
        path.write_bytes(path.read_bytes() + b"\n## " + junk if path.name == "lessons.md" else junk)
        cli("doctor", "--repair")
        assert LESSON in hook("SessionStart", session_id=f"after-{number}").lessons, path
    assert {path.name.partition(".broken")[0] for path in folder.glob("*broken*")} == {
        "history.db",
        "lessons.md",
    }


def test_repair_saves_the_mined_lessons_of_a_history_that_was_cut_short(cli, folder, findings):
    before, database = texts(cli), folder / "history.db"
    os.truncate(database, database.stat().st_size - 4096)
    damaged = database.read_bytes()
    assert "doctor --repair" in findings()
    assert "would be set aside" in cli("doctor", "--repair", "--dry-run", code=1).stdout
    assert database.read_bytes() == damaged
    assert "Recovered 1 mined lesson" in cli("doctor", "--repair").stdout
    assert [path.read_bytes() for path in folder.glob("history.db.broken*")] == [damaged]
    cli("learn", "--yes")
    assert texts(cli) == before


def test_repair_keeps_every_table_that_the_damage_missed(cli, folder):
    def contents():
        with closing(sqlite3.connect(folder / "history.db")) as connection:
            tables = ("mined", "failures", "passes", "cursors", "observations", "observation_index")
            return {table: connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables}

    before = contents()
    assert all(before.values())
    with closing(sqlite3.connect(folder / "history.db")) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'statuses'").fetchone()
    with (folder / "history.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert "set aside" in cli("doctor", "--repair").stdout
    assert contents() == before


def test_it_shows_tool_misses(cli, project, findings):
    transcript = Transcript(project)
    for _ in range(6):
        transcript.use("Grepp").result(
            "<tool_use_error>Error: No such tool available: Grepp</tool_use_error>", True
        )
    for _ in range(10):
        transcript.bash("true")
    cli("learn", "--yes")
    assert "Grepp (6)" in findings(code=0)


@pytest.mark.parametrize("name", ["history.db", "decisions.jsonl", "index", "sessions", "lock", "../../runs"])
@pytest.mark.parametrize("plant", ["link", "fifo", "other kind"])
def test_repair_sets_aside_links_and_files_of_the_wrong_kind(cli, folder, findings, tmp_path, name, plant):
    path, outside = Path(os.path.normpath(folder / name)), tmp_path / "outside"
    outside.write_text("Not ours.")
    should_be_folder = "." not in path.name and name != "lock"
    shutil.rmtree(path, ignore_errors=True) if should_be_folder else path.unlink()
    if plant == "other kind":
        path.touch() if should_be_folder else path.mkdir()
    else:
        path.symlink_to(outside) if plant == "link" else os.mkfifo(path)
    assert str(path) in findings()
    assert "set aside" in cli("doctor", "--repair").stdout
    assert LESSON in texts(cli) and outside.read_text() == "Not ours."


def test_repair_sets_aside_a_file_where_the_whole_store_should_be(cli, add, findings):
    Path(paths.state_root()).parent.mkdir(exist_ok=True)
    Path(paths.state_root()).touch()
    assert "is not a folder" in findings()
    cli("doctor", "--repair")
    add(LESSON)


def test_repair_points_the_launcher_at_this_environment(cli, findings, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.executable", "/gone/python")
        launcher.write()
    assert "/gone/python is missing" in findings()
    assert "Rewrote" in cli("doctor", "--repair").stdout


def test_it_says_when_learn_sources_lets_no_lesson_through(cli, add, findings):
    add(LESSON)
    cli("config", "set", "learn.sources", "manuel")
    assert "come from manual" in findings(code=0)
    cli("config", "set", "learn.sources", "")
    assert findings(code=0) == ""
