import pytest

from hotstove_installers import trial


@pytest.fixture
def unproved(monkeypatch):
    """For tests about the files alone: the proof would start a process for each event."""
    monkeypatch.setattr(trial, "prove", lambda entries: {})


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir(exist_ok=True)
    return home / ".claude/settings.json"


@pytest.fixture
def snapshot(home, project):
    """Every file in the home folder and the project, with its bytes."""
    return lambda: {
        path: path.read_bytes() for top in (home, project) for path in top.rglob("*") if path.is_file()
    }
