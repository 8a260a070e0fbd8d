import os
import sys

import pytest

from hotstove.base import paths
from hotstove_installers import launcher


def test_the_stored_commands_run_from_a_home_with_a_space_a_quote_and_a_dollar(
    cli, add, hook, tmp_path, monkeypatch
):
    home = tmp_path / 'Jo\'s "$HOME" `x` @HOOKS@'
    home.mkdir()
    (home / "python").symlink_to(sys.executable)
    monkeypatch.setattr("sys.executable", str(home / "python"))
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name)
    assert "7 events, and each works" in cli("install").stdout
    assert not os.path.exists(paths.state_root()), "the proof leaves nothing in the user's store"
    add("Use pnpm.")
    assert hook("SessionStart").lessons == ["Use pnpm."]


def test_the_proof_ignores_the_kill_switch(cli):
    cli("config", "set", "learn.enabled", "false")
    assert cli("install", "--json", env={"HOTSTOVE": "off"}).json["failed"] == {}


def test_a_command_that_does_not_work_fails_the_install_with_its_cause(cli, monkeypatch):
    monkeypatch.setattr("sys.executable", "/gone/python")
    error = cli("install", code=1).stderr
    assert "SessionStart" in error and "/gone/python" in error


@pytest.mark.parametrize(
    "prefix",
    [
        "/home/jo/.cache/uv/archive-v0/Zx3",
        "/srv/uv-cache/environments-v2/a/b",
        "/home/jo/.cache/pipx/5f2a",
        "/home/jo/.local/pipx/.cache/5f2a",
        "/Users/jo/Library/Caches/pipx/5f2a",
    ],
)
def test_a_throwaway_environment_is_refused(cli, settings, monkeypatch, prefix):
    monkeypatch.setattr("sys.prefix", prefix)
    error = cli("install", code=1).stderr
    assert "throwaway" in error and "install.sh" in error
    assert not settings.exists() and not launcher.path().exists()


@pytest.mark.parametrize(
    "prefix", ["/home/jo/.local/share/uv/tools/hotstove", "/home/jo/.local/pipx/venvs/hotstove"]
)
def test_a_lasting_environment_is_accepted(cli, unproved, monkeypatch, prefix):
    monkeypatch.setattr("sys.prefix", prefix)
    cli("install")
    assert launcher.problem() == ""
