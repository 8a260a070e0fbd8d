"""The entry that a team shares between Windows and other systems, under sh and under PowerShell."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from hotstove_installers import forms, launcher, registration
from tests.support import EVENTS, powershell, stored_entry

LESSON = "Prüfe zuerst 数据库."


def portable(event):
    return forms.in_form("portable", stored_entry(event), "claude")


@pytest.fixture(params=["sh", "bash", "zsh", "PowerShell"])
def run(request, hook):
    if request.param == "PowerShell":
        shell = [*powershell(), "-Command"]
    else:
        shell = [shutil.which(request.param) or pytest.skip(f"There is no {request.param}."), "-c"]

    def start(event, **fields):
        payload = json.dumps(json.loads(hook.payload(event, **fields)), ensure_ascii=False).encode()
        done = subprocess.run([*shell, portable(event)["command"]], input=payload, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]

    return start


def write_launchers():
    launcher.write()
    launcher.windows_path().write_text(launcher.render_for_windows(), "utf-8")


@pytest.fixture
def shared(project):
    """A project's settings, as `install --scope project` writes them on Windows."""
    path = project / ".claude/settings.json"
    path.parent.mkdir()
    path.write_text(json.dumps({"hooks": {event: [{"hooks": [portable(event)]}] for event in EVENTS}}))
    return path


def test_it_delivers_from_a_home_with_any_name(run, add, tmp_path, monkeypatch):
    home = tmp_path / "Zoë O'Neil [$HOME] `店`"
    home.mkdir()
    (home / "python").symlink_to(launcher.python())
    monkeypatch.setattr("sys.executable", str(home / "python"))
    monkeypatch.delenv("XDG_DATA_HOME")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    write_launchers()
    add(LESSON, "prompt-submit", "--match-terms", "数据库")
    assert LESSON in run("UserPromptSubmit", prompt="迁移数据库")
    assert faults.read() == []


@pytest.mark.parametrize("broken", ["launcher", "interpreter"])
def test_it_is_harmless_without_hotstove(run, add, monkeypatch, broken):
    add(LESSON)
    monkeypatch.setattr("sys.executable", "/gone/python")
    write_launchers()
    if broken == "launcher":
        shutil.rmtree(paths.data_root())
    assert not run("SessionStart")


@pytest.mark.parametrize("scope", ["user", "local"])
def test_it_leaves_the_event_to_the_persons_own_entry(run, add, cli, hook, unproved, scope):
    add(LESSON, "session-start", "--budget", "9")
    cli("install", "--scope", scope)
    write_launchers()
    assert not run("SessionStart") and hook("SessionStart").lessons == [LESSON]
    cli("uninstall")
    write_launchers()
    assert LESSON in run("SessionStart")


def test_another_system_keeps_a_shared_file_fit_for_windows(cli, shared):
    cli("install")
    before = shared.read_bytes()
    assert "each works" in cli("install", "--scope", "project").stdout
    assert shared.read_bytes() == before and "All is well." in cli("doctor").stdout
    cli("uninstall", "--scope", "project")
    assert "hotstove" not in shared.read_text()


def test_the_real_client_handles_each_event_once(client, cli, shared):
    cli("remember", "The staging database is read-only.")
    assert client(["Hello."]).seen(0).count("staging database") == 1
    cli("uninstall", "--scope", "user")
    launcher.write()
    assert client(["Hello."]).seen(0).count("staging database") == 1


def test_the_real_client_runs_it_in_powershell(bare_client, add, project):
    pwsh = powershell()[0]
    write_launchers()
    launcher.path().unlink()
    add(LESSON, "prompt-submit")
    entry = portable("UserPromptSubmit") | {"shell": "powershell", "timeout": 60}
    settings = json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": [entry]}]}})
    env = {"PATH": f"{Path(pwsh).parent}:{os.defpath}", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    assert LESSON in bare_client(["Hello."], args=["--settings", settings], env=env).seen(0)


@pytest.mark.parametrize("client_name", ["claude", "codex"])
def test_each_form_is_recognised_and_nothing_else(client_name):
    for usual in registration.template(client_name).values():
        for form in ("usual", "direct", "portable"):
            entry = forms.in_form(form, usual, client_name)
            assert forms.recognised(entry) == (form, forms.hook_name(usual))
    theirs = [{"command": "python", "args": ["hotstove/hook.py"]}, {"command": "x", "args": 7}, "x", {}]
    assert [forms.recognised(entry) for entry in theirs] == [None] * 4
