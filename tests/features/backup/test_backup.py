import json
import os
import shutil
import sqlite3
import stat
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.core.storage.projects import open_store
from hotstove.features.harvest import approval
from hotstove_installers import launcher
from tests.features.capture import samples
from tests.features.knowledge.test_research import NOTE
from tests.support import Transcript, git, mistake
from tests.terminal import at_terminal

PUSH = {"tool_name": "Bash", "tool_input": {"command": "git push"}}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "saved.zip"


@pytest.fixture
def new_laptop(home):
    def wipe():
        for name in (".local", ".config", ".claude"):
            shutil.rmtree(home / name, ignore_errors=True)
        launcher.write()

    return wipe


@pytest.fixture
def used(cli, add, hook, enter):
    """Two projects, with something of every kind. It returns a function that reports all of that."""
    hook.stop(mistake(enter("blog")))
    git(project := enter("shop"), "remote", "add", "origin", "https://example.com/acme/shop")
    hook.stop(mistake(project))
    hook.stop(
        Transcript(project).bash("ls *.kt", "zsh: no matches found: *.kt", 1).bash("find . -name '*.kt'")
    )
    cli("guard", add("Pull first.", "post-tool", "--match-commands", "git push"))
    cli("forget", add("Gone."))
    add("Be brief.", "session-start", "--global")
    cli("remember", "CI uses Go.")
    cli("config", "set", "learn.maxInject", "5")
    samples.correction(project)
    cli("learn", "--yes")
    cli("review", "--dismiss", cli("review", "--json").json[0]["id"])
    cli("reflect", "--summary", "The importer needs a retry on timeouts.")
    cli("knowledge", "add", "--slug", "caching", input=NOTE)

    def report():
        listed = cli("list", "--all-projects", "--json").json
        return {
            "lessons": sorted(
                (each["project"], each["id"], each["lesson"], each["scope"]) for each in listed
            ),
            "forgotten": [each["id"] for each in cli("list", "--forgotten", "--json").json],
            "dismissed": [each["id"] for each in cli("review", "--dismissed", "--json").json],
            "found": [cli("search", word).stdout.count(word) for word in ("importer", "HMAC")],
            **{name: cli(name, "--json").json for name in ("guard", "memory")},
            "setting": cli("config", "get", "learn.maxInject").stdout,
        }

    return report


def rows(store):
    with closing(sqlite3.connect(store.folder.file("history.db"))) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone() for name in tables}


def test_everything_comes_back_and_the_guard_holds(
    cli, hook, project, used, file, new_laptop, enter, opening
):
    before = used()
    assert "2 projects" in cli("backup", file).stdout
    assert os.name == "nt" or stat.S_IMODE(file.stat().st_mode) == 0o600
    new_laptop()
    cli("install")
    settings = Path(paths.claude_config_dir(), "settings.json")
    assert "PreToolUse" not in json.loads(settings.read_text())["hooks"]
    cli("backup", "--load", file, "--yes")
    assert used() == before
    assert "PreToolUse" in json.loads(settings.read_text())["hooks"]
    assert "Pull first." in str(hook("PreToolUse", **PUSH).output)
    with closing(open_store(str(project))) as store:
        counts = rows(store)
        cli("backup", "--load", file, "--yes")
        assert (rows(store), used()) == (counts, before)
    enter("new")
    assert [word in " ".join(opening().lessons) for word in ("Be brief.", "zsh", "python3")] == [True] * 3


def test_it_merges_with_work_that_has_begun(cli, add, hook, project, used, file, new_laptop):
    before = used()
    cli("backup", file)
    new_laptop()
    hook.stop(
        Transcript(project)
        .bash("make tests", "make: *** No rule to make target 'tests'.", 2)
        .bash("make test")
    )
    cli(
        "edit", pull := add("Pull first.", "post-tool", "--match-commands", "git"), "--lesson", "Fetch first."
    )
    cli("forget", add("Be brief.", "session-start", "--global"))
    cli("config", "set", "learn.maxInject", "2")
    shown = cli("backup", "--load", file, "--yes").stdout
    assert f"{pull} has other words here" in shown and "learn.maxInject is different" in shown
    assert "hotstove install" in shown
    after = used()
    texts = " ".join(each[2] for each in after["lessons"])
    assert all(word in texts for word in ("Fetch first.", "make test", "CI uses Go.", "zsh"))
    assert "Pull first." not in texts and "Be brief." not in texts
    assert (len(after["memory"]), after["found"]) == (len(before["memory"]) + 1, before["found"])


def test_nothing_is_loaded_without_consent(cli, add, file, new_laptop):
    cli("guard", add("Pull first.", "post-tool", "--match-commands", "git push"))
    cli("backup", file)
    new_laptop()
    refused = cli("backup", "--load", file, code=1)
    assert "+ guard: Pull first." in refused.stdout and "--yes" in refused.stderr
    assert cli("backup", "--load", file, "--dry-run", "--json").json["loaded"] is False
    assert not os.path.exists(paths.state_root())
    assert "Loaded" in at_terminal("backup", "--load", file, typed=["y"])
    assert len(cli("guard", "--json").json) == 1


def test_a_feature_saves_and_loads_data_of_its_own(library, file):
    load = """def on_backup_load(saved, now, dry_run):
    return [f"{'Would wind' if dry_run else 'Wound'} {saved['clocks']} clocks."]
"""
    save = "def on_backup(now):\n    return {'clocks': 3}\n"
    library.add(
        {
            f"features/clock/{name}.py": text
            for name, text in (("__init__", ""), ("on_backup", save), ("on_backup_load", load))
        }
    )
    library.cli("backup", file)
    loaded = library.json("backup", "--load", file, "--yes")
    assert (loaded["features"], loaded["done"][0]) == (["Would wind 3 clocks."], "Wound 3 clocks.")


def test_a_project_with_no_remote_follows_the_home_folder(cli, add, home, tmp_path, file, monkeypatch):
    def log_in(folder):
        for name in [name for name, value in os.environ.items() if value.startswith(os.environ["HOME"])]:
            if name != "HOME":
                monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(folder))
        folder.mkdir(exist_ok=True)
        git(folder, "init", "-q", "notes")
        monkeypatch.chdir(folder / "notes")

    log_in(home)
    add("Be brief.")
    cli("backup", file)
    log_in(tmp_path / "other-name")
    cli("backup", "--load", file, "--yes")
    assert [each["lesson"] for each in cli("list", "--json").json] == ["Be brief."]


def test_a_password_is_left_out_and_an_approval_is_not_renewed(cli, add, store, file, new_laptop):
    add("One.")
    approval.remember(store, ["mark"], time.time() - approval.VALID_SECONDS - 60)
    cli("config", "set", "sync.url", "postgresql://me:hunter2hunter2@localhost/lessons")
    assert "sync.url holds a secret" in cli("backup", file).stderr
    assert b"hunter2" not in zipfile.ZipFile(file).read("manifest.json")
    new_laptop()
    cli("backup", "--load", file, "--yes")
    assert not approval.is_remembered(store, ["mark"], time.time())


def test_a_damaged_history_is_reported_and_the_rest_is_saved(cli, add, store, file, new_laptop):
    add("One.")
    store.folder.write("history.db", b"broken" * 100)
    assert "Part of shop may be missing" in cli("backup", file, code=1).stderr
    new_laptop()
    cli("backup", "--load", file, "--yes")
    assert len(cli("list", "--json").json) == 1


def test_only_a_backup_is_replaced(cli, file):
    cli("backup", file, "--dry-run")
    assert not file.exists()
    for _ in range(2):
        cli("backup", file)
    file.write_text("My notes.")
    assert "is not a backup" in cli("backup", file, code=1).stderr and file.read_text() == "My notes."


@pytest.mark.parametrize(
    ("manifest", "complaint"),
    [
        (None, "not a whole backup"),
        ({"name": "an extension"}, "not a whole backup"),
        ({"hotstove-backup": 2}, "Upgrade"),
        (
            {"hotstove-backup": 1, "created": 0, "stores": [{"key": "../up", "label": "a"}]},
            "not a whole backup",
        ),
        (
            {"hotstove-backup": 1, "created": 0, "stores": [{"key": "a", "label": "a", "guards": [{}]}]},
            "not a whole",
        ),
    ],
)
def test_another_file_is_refused(cli, file, manifest, complaint):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
    if manifest is None:
        file.write_bytes(file.read_bytes()[:40])
    assert complaint in cli("backup", "--load", file, "--yes", code=1).stderr
    assert not os.path.exists(paths.state_root())
