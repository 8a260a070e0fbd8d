"""These tests run only on Windows, or under Wine: see tests/wine.py."""

import pytest

from hotstove.base import paths

collect_ignore_glob = [] if paths.WINDOWS else ["test_*.py"]


@pytest.fixture(autouse=True)
def profile(home, monkeypatch):
    """A home as Windows has it: named by USERPROFILE alone, with a space and letters outside cp1252."""
    folder = home / "Users" / "Zoë O'Neil & 店"
    folder.mkdir(parents=True)
    monkeypatch.setenv("USERPROFILE", str(folder))
    for name in ("HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name)
    return folder


@pytest.fixture
def project(profile, monkeypatch):
    root = profile / "Café Shop"
    (root / ".git").mkdir(parents=True)
    monkeypatch.chdir(root)
    return root
