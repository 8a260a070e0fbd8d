"""hotstove's source as users get it, and what pip needs to install it."""

import ast
import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.client.driver import CHECKOUT
from tests.support import git

_FILES = ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]
_FOLDERS = [".claude-plugin", "bin", "hooks", "installers", "lib", "settings-templates"]


def copy_of_checkout(copy):
    for name in _FOLDERS:
        shutil.copytree(CHECKOUT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in _FILES:
        shutil.copy(CHECKOUT / name, copy)
    return copy


def released_repository(folder):
    git(copy_of_checkout(folder), "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Release")
    return folder


@pytest.fixture(scope="session")
def pip_settings():
    """Where pip finds packages, read before HOME is swapped for a throwaway one."""
    ask = [sys.executable, "-m", "pip"]
    listed = subprocess.run([*ask, "config", "list"], capture_output=True, text=True).stdout
    settings = {
        "cache-dir": subprocess.run([*ask, "cache", "dir"], capture_output=True, text=True).stdout.strip()
    }
    for name, _, value in (line.partition("=") for line in listed.splitlines()):
        if name.startswith(("global.", "install.")):
            settings[name.partition(".")[2]] = ast.literal_eval(value)
    return {f"PIP_{name.upper().replace('-', '_')}": value for name, value in settings.items() if value}


@pytest.fixture(scope="session")
def offline_pip(pip_settings, tmp_path_factory):
    """The variables with which pip installs hotstove without a network."""
    wheels = tmp_path_factory.mktemp("wheels")
    described = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    extras = described["project"]["optional-dependencies"]
    needs = [*described["build-system"]["requires"], *described["project"]["dependencies"]]
    needs += [*extras["mcp"], *extras["web"], *extras["postgres"]]
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", wheels, *needs]
    done = subprocess.run(command, env=pip_settings | os.environ, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
