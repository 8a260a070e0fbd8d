import shutil
import subprocess

import pytest

from hotstove.base import faults


@pytest.fixture
def cures(cli):
    """`cures()` learns from the sessions so far, and gives what `cure` then lists, by id."""

    def listed():
        cli("learn", "--yes")
        assert faults.read() == []
        return {each["id"]: each for each in cli("cure", "--json").json}

    return listed


@pytest.fixture
def shell_file(tmp_path):
    return tmp_path / "sessionstart-hook-0.sh"


@pytest.fixture
def start(hook, shell_file):
    """`start()` opens a session as the client does, with a file for its shell."""
    return lambda **fields: hook(
        "SessionStart", **{"source": "startup", "env": {"CLAUDE_ENV_FILE": str(shell_file)}} | fields
    )


@pytest.fixture
def agent_shell(shell_file):
    """`agent_shell("zsh", command)` runs it after that file's lines, as the client does."""

    def run(shell, command, path="/usr/bin:/bin"):
        lines = shell_file.read_text() if shell_file.exists() else ""
        argv = [shutil.which(shell), "-c", f'{lines}\neval "$0"', command]
        done = subprocess.run(argv, env={"PATH": path}, capture_output=True, text=True)
        return (done.stdout + done.stderr).strip()

    return run
