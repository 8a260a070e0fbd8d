import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove_installers import forms, launcher, plan, registration, trial
from tests.client.driver import CHECKOUT
from tests.support import EVENTS, fake_claude


@pytest.fixture
def settings(profile):
    (profile / ".claude").mkdir()
    return profile / ".claude/settings.json"


@pytest.fixture
def unproved(monkeypatch):
    monkeypatch.setattr(trial, "prove", lambda entries: {})


def entries(path):
    events = json.loads(path.read_bytes())["hooks"]
    return {event: entry for event, (group,) in events.items() for entry in group["hooks"]}


def forms_in(path):
    return {forms.form_of(entry) for entry in entries(path).values()}


def test_install_doctor_and_uninstall(cli, settings):
    original = '\ufeff{\r\n  "language": "日本語"\r\n}\r\n'.encode()
    settings.write_bytes(original)
    assert "7 events, and each works" in cli("install").stdout
    assert list(entries(settings)) == EVENTS and forms_in(settings) == {"direct"}
    assert "All is well." in cli("doctor").stdout
    launcher.windows_path().write_text("raise OSError('broken by hand')")
    assert "broken by hand" in cli("doctor", code=1).stdout
    cli("uninstall")
    assert settings.read_bytes() == original and not list(Path(paths.data_root()).glob("hook.*"))


def test_doctor_names_a_missing_interpreter_and_repairs_every_entry(
    cli, settings, project, unproved, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(launcher, "python", lambda: "C:\\gone\\python.exe")
        cli("install")
        cli("install", "--scope", "local")
    assert "C:\\gone\\python.exe is missing" in cli("doctor", code=1).stdout
    assert "All is well." in cli("doctor", "--repair").stdout
    assert entries(settings) == entries(project / ".claude/settings.local.json")


def test_released_entries_are_replaced_and_their_launcher_stays(cli, settings, unproved):
    released = {event: [{"hooks": [entry]}] for event, entry in registration.template("claude").items()}
    settings.write_text(json.dumps({"hooks": released}))
    cli("install")
    assert forms_in(settings) == {"direct"}
    [started] = [line for line in launcher.path().read_bytes().split(b"\n") if b" -I -S " in line]
    assert Path(launcher.python()).as_posix().encode() in started and not {*b"\\\r"} & {*started}


def test_a_shared_file_an_old_client_and_codex_get_the_portable_form(
    cli, settings, profile, project, unproved
):
    fake_claude(Path(paths.program("claude")).parent, "2.1.138")
    for options in (["--scope", "project"], [], ["--client", "codex"]):
        cli("install", *options)
    for path in (project / ".claude/settings.json", settings, profile / ".codex/hooks.json"):
        assert forms_in(path) == {"portable"} and "python.exe" not in path.read_text()


def test_a_shared_entry_leaves_the_event_to_the_direct_one(add, cli, hook, unproved):
    add("Be brief.")
    cli("install")
    assert hook("SessionStart", env={"HOTSTOVE_SHARED": "1"}).output == {}
    assert hook("SessionStart").lessons == ["Be brief."]


def test_settings_that_stay_open_are_left_whole(cli, settings, unproved):
    settings.write_text("{}")
    with settings.open():
        assert "open in another program" in cli("install", code=1).stderr
    assert settings.read_text() == "{}" and not list(settings.parent.glob(".*"))


def test_it_keeps_out_while_another_installer_works(cli, settings, monkeypatch):
    monkeypatch.setattr(plan, "LOCK_SECONDS", 0.1)
    with plan.planning(0):
        assert "Another hotstove holds" in cli("install", code=1).stderr
    assert not settings.exists()


def run(*command, code=0):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


INSTALL = [launcher.python(), "-I", CHECKOUT / "installers/install_windows.py"]


def test_the_installer_refuses_before_building_anything(project):
    assert "Would install" in run(*INSTALL, "--dry-run")
    launcher.command_path().parent.mkdir(parents=True)
    shutil.copy(sys.executable, launcher.command_path())
    assert "something else" in run(*INSTALL, code=1)
    assert not os.path.exists(paths.data_root())


@pytest.mark.slow_under_wine
def test_build_upgrade_and_purge(project, profile, settings):
    hotstove, envs = launcher.command_path(), Path(paths.data_root(), "envs")
    said = run(*INSTALL, "--mcp")
    assert "each works" in said and "not on your PATH" in said
    (first,), stored = envs.iterdir(), settings.read_bytes()
    server = json.loads((profile / ".claude.json").read_bytes())["mcpServers"]["hotstove"]
    assert [server["command"], *server["args"]] == [str(hotstove), "mcp"]
    run(hotstove, "add", "--lesson", "Use pnpm.", "--on", "session-start", "--evidence", "text:seen")

    run(*INSTALL, "--yes")
    (second,) = set(envs.iterdir()) - {first}
    assert settings.read_bytes() == stored and second.name in launcher.windows_path().read_text("utf-8")
    shutil.rmtree(first)
    assert "All is well." in run(hotstove, "doctor") and "Use pnpm." in run(hotstove, "list")

    run(sys.executable, "-m", "hotstove", "uninstall", "--purge")
    assert list(profile.rglob("*hotstove*")) == []


def test_a_command_that_cannot_be_moved_is_kept(tmp_path):
    installer = runpy.run_path(str(INSTALL[-1]))
    (tmp_path / "Scripts").mkdir()
    command = launcher.command_path()
    for content in (b"first", b"second"):
        (tmp_path / "Scripts/hotstove.exe").write_bytes(content)
        installer["write_command"](tmp_path)
    with command.open(), pytest.raises(installer["InstallError"], match="is in use"):
        installer["write_command"](tmp_path)
    assert (os.listdir(command.parent), command.read_bytes()) == (["hotstove.exe"], b"second")


def test_purge_removes_all_but_a_file_in_use_and_says_so(add, cli, unproved):
    cli("install")
    add("Be brief.")
    envs = Path(paths.data_root(), "envs")
    envs.mkdir()
    (envs / "unused").touch()
    with (envs / "running.exe").open("w"):
        assert f"{paths.data_root()} cannot be removed" in cli("uninstall", "--purge", code=1).stderr
    assert [path.name for path in envs.parent.rglob("*")] == ["envs", "running.exe"]
    assert not os.path.exists(paths.state_root())
