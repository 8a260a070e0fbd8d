import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from tests.support import git


class GitHub:
    def __init__(self, file):
        self.file = file
        file.write_text(json.dumps({"calls": [], "created": [], "faults": [], "hosts": ["github.com"]}))
        self.set(issues={}, comparisons={}, states={})

    def __getattr__(self, name):
        return json.loads(self.file.read_text())[name]

    def set(self, **fields):
        self.file.write_text(json.dumps(json.loads(self.file.read_text()) | fields))


@pytest.fixture(autouse=True)
def gh(home, tmp_path_factory, monkeypatch):
    """Always first on PATH, so that no test can reach a real gh."""
    folder = tmp_path_factory.mktemp("gh")
    fake = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("fake_gh.py"))])
    (folder / "gh").write_text(f'#!/bin/sh\nexec {fake} "$@"\n')
    (folder / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("FAKE_GH", str(folder / "github.json"))
    return GitHub(folder / "github.json")


@pytest.fixture
def plugin(tmp_path):
    """`plugin("1.1.0")` installs that version of the plugin `tool`, and returns the options that name it."""

    def install(version="1.0.0", repository="https://github.com/makers/tool"):
        manifest = tmp_path / "tool/.claude-plugin/plugin.json"
        manifest.parent.mkdir(parents=True, exist_ok=True)
        manifest.write_text(json.dumps({"name": "tool", "version": version, "repository": repository}))
        return "--plugin", str(tmp_path / "tool")

    return install


@pytest.fixture
def remote(project, tmp_path):
    """A bare repository as origin, with one commit. Ask for it before `store`, whose key it decides."""
    bare = tmp_path / "shop.git"
    git(tmp_path, "init", "-q", "--bare", bare.name)
    (project / "AGENTS.md").write_text("# Rules\n\nBe kind.\n")
    git(project, "add", ".")
    git(project, "commit", "-qm", "Begin")
    git(project, "remote", "add", "origin", str(bare))
    git(project, "push", "-q", "origin", "main")
    return bare
