"""hotstove as it is shipped: built, installed by pip, and run with the checkout gone. Slow."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hotstove.base import paths
from tests.client.driver import CHECKOUT
from tests.installers.shipping import copy_of_checkout
from tests.support import HookRunner, Transcript, git

SCRIPT = CHECKOUT / "installers/install.sh"


def run(*command, code=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def source(tmp_path, pip_settings, monkeypatch):
    """A copy of the checkout, which a test may delete."""
    for name, value in pip_settings.items():
        monkeypatch.setenv(name, os.environ.get(name, value))
    monkeypatch.setenv("PYTHON", sys.executable)
    return copy_of_checkout(tmp_path / "a clone")


class InstalledHooks(HookRunner):
    def __init__(self, project):
        self.project = project  # The launcher stays as the installer wrote it.


def test_install_scan_upgrade_from_a_wheel_and_purge(source, project, tmp_path, monkeypatch):
    home = tmp_path / 'Jo\'s "$HOME"'
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name)
    Transcript(project).bash("gh pr diff 7 --stat", "unknown flag: --stat", 1).bash(
        "gh pr diff 7 --name-only"
    )
    hotstove, envs, hook = (
        home / ".local/bin/hotstove",
        Path(paths.data_root(), "envs"),
        InstalledHooks(project),
    )

    said = run(source / "installers/install.sh", "--mcp", cwd=home)
    assert "--name-only" in said and "learn.autoCapture is on" in said and "not on your PATH" in said
    assert run(hotstove, "list", "--json").strip() == "[]", "without a terminal or --yes, nothing is kept"
    server = json.loads((home / ".claude.json").read_text())["mcpServers"]["hotstove"]
    assert [server["command"], *server["args"]] == [str(hotstove), "mcp"]
    (first,) = envs.iterdir()
    run(first / "bin/python", "-c", "import jinja2, mcp, starlette, uvicorn")
    run(first / "bin/python", "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("hotstove-*.whl")
    shutil.rmtree(source)

    run(hotstove, "add", "--lesson", "Use pnpm.", "--on", "prompt-submit", "--evidence", "text:seen")
    (envs / "20200101-oldest").mkdir()
    (envs / "20200101-oldest/finished").touch()
    with (tmp_path / "upgrade.log").open("w") as log:
        upgrade = subprocess.Popen(
            [SCRIPT, "--yes", "--from", wheel], stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    sessions = 0
    while upgrade.poll() is None:
        time.sleep(0.2)
        sessions += 1
        assert hook("UserPromptSubmit", prompt="Hello.", session_id=f"s{sessions}").lessons == ["Use pnpm."]
    assert upgrade.returncode == 0 and sessions > 1, (tmp_path / "upgrade.log").read_text()
    (second,) = set(envs.iterdir()) - {first}
    assert first.exists(), "a hook may still be running in it"
    shutil.rmtree(first)
    assert "--name-only" in hook("SessionStart").context
    assert str(second) in run(hotstove, "doctor")

    assert "untouched" in run(SCRIPT, "--from", tmp_path / "absent", code=1)
    assert list(envs.iterdir()) == [second] and "--name-only" in run(hotstove, "demo")

    run(hotstove, "uninstall", "--purge")
    assert list(home.rglob("*hotstove*")) == [] and os.listdir(home / ".claude") == ["projects"]
    assert not (home / ".claude.json").exists()


def test_it_runs_when_installed_from_a_git_url(source, project, tmp_path):
    git(source, "init", "-q")
    git(source, "add", ".")
    git(source, "commit", "-qm", "Release")
    run(sys.executable, "-m", "venv", tmp_path / "env")
    run(tmp_path / "env/bin/pip", "install", f"git+{source.as_uri()}")
    shutil.rmtree(source)
    hotstove = tmp_path / "env/bin/hotstove"
    assert "pip install" in run(hotstove, "install", "--mcp", code=1)
    assert "each works" in run(hotstove, "install")
    run(hotstove, "add", "--lesson", "Use pnpm.", "--on", "session-start", "--evidence", "text:seen")
    assert InstalledHooks(project)("SessionStart").lessons == ["Use pnpm."]
    assert "Daily commands" in run(hotstove, "--help")


def test_the_script_installs_from_a_local_git_url(source, project, home):
    """pip 23.2, which Python 3.11 brings, refuses such a URL after `NAME @`."""
    git(source, "init", "-q")
    git(source, "add", ".")
    git(source, "commit", "-qm", "Release")
    assert "each works" in run(SCRIPT, "--from", f"git+{source.as_uri()}@main", "--mcp")
    assert "All is well." in run(home / ".local/bin/hotstove", "doctor")


def test_it_refuses_before_building_anything(home, monkeypatch):
    monkeypatch.setenv("PYTHON", "false")
    assert "Python 3.11 or newer" in run(SCRIPT, code=1)
    monkeypatch.setenv("PYTHON", sys.executable)
    assert "Would install" in run(SCRIPT, "--dry-run")
    assert "Usage" in run(SCRIPT, "--from", code=2)
    assert "install.ps1" in run(SCRIPT, code=1, env=os.environ | {"OS": "Windows_NT"})
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/hotstove").write_text("#!/bin/sh\n")
    assert "something else" in run(SCRIPT, code=1)
    assert not os.path.exists(paths.data_root())


def test_a_python_that_cannot_make_an_environment_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "python3").write_text("#!/bin/sh\ncase $* in *ensurepip*) exit 1 ;; esac\n")
    (tmp_path / "python3").chmod(0o755)
    (tmp_path / "python3.14").symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("PYTHON", raising=False)
    assert "with python3.14," in run(SCRIPT, "--dry-run")
