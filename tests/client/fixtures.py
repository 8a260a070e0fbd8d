"""Fixtures that put hotstove under the real client."""

import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

from hotstove.base import paths
from tests.client import driver

HOTSTOVE = Path(sysconfig.get_path("scripts")) / "hotstove"


@pytest.fixture
def bare_client(home, project):
    """`bare_client(steps, prompt=..., ...)` runs one session in the project. hotstove is not installed."""
    if driver.isolation() is None:
        give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        give_up("The real client runs only in a network namespace, and `unshare -n` cannot make one here.")
    # The agent's shell finds `hotstove`, and nothing else from the test environment.
    commands = home / ".local/bin"
    commands.mkdir(parents=True, exist_ok=True)
    if not (commands / "hotstove").exists():
        (commands / "hotstove").symlink_to(HOTSTOVE)

    def run(steps, *, env=None, cwd=project, **options):
        inherited = {k: v for k, v in os.environ.items() if k.startswith(("XDG_", "HOTSTOVE", "GIT_"))}
        own = {"HOME": os.environ["HOME"], "PATH": f"{commands}:/usr/local/bin:/usr/bin:/bin"}
        result = driver.drive(
            steps, cwd, paths.claude_config_dir(), env=inherited | own | (env or {}), **options
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def client(bare_client):
    """As `bare_client`, after `hotstove install`."""
    installed = subprocess.run([HOTSTOVE, "install"], capture_output=True, text=True)
    assert installed.returncode == 0, installed.stdout + installed.stderr
    return bare_client
