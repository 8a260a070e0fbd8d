"""Fixtures for every test. None of them can reach the developer's own home, client or store."""

import json
import os
import uuid

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from hotstove.cli.main import hotstove
from hotstove.core.storage.projects import open_store
from tests.library import LibraryCopy
from tests.support import HookRunner, fake_claude, git

pytest_plugins = ["tests.client.fixtures", "tests.features.fixtures", "tests.installers.shipping"]
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
_NOT_INHERITED = tuple("CLAUDE ANTHROPIC HOTSTOVE XDG_ GIT_ CODEX OPENAI OPENCODE GH_ COPILOT".split())  # noqa: SIM905


def pytest_runtest_setup(item):
    if os.name == "nt" and item.get_closest_marker("posix"):
        pytest.skip("It needs sh, links, file modes or signals.")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_NOT_INHERITED):
            monkeypatch.delenv(name)
    for name in ("EDITOR", "VISUAL", "GITHUB_TOKEN", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    folders = {
        "HOME": "",
        "USERPROFILE": "",
        "XDG_CONFIG_HOME": ".config",
        "XDG_STATE_HOME": ".local/state",
        "XDG_DATA_HOME": ".local/share",
        "XDG_CACHE_HOME": ".cache",
        "XDG_RUNTIME_DIR": ".run",
        "CLAUDE_CONFIG_DIR": ".claude",
    }
    for name, folder in folders.items():
        monkeypatch.setenv(name, str(home / folder))
    # So that one Stop does all its work, however busy the machine. The tests of the budget set their own.
    monkeypatch.setenv("HOTSTOVE_STOP_SECONDS", "40")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    # `install` asks the client on PATH for its version, and the developer's own is never run.
    stubs = tmp_path_factory.mktemp("stubs")
    fake_claude(stubs, "2.1.358")
    monkeypatch.setenv("PATH", str(stubs), prepend=os.pathsep)
    (home / ".gitconfig").write_text(
        "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
    )
    return home


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A git repository with no remote. It is the working directory."""
    root = tmp_path / "shop"
    root.mkdir()
    git(root, "init", "-q")
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def store(project):
    opened = open_store(str(project))
    yield opened
    opened.close()


@pytest.fixture
def cli(project):
    """`cli("list", "--json").json`. It checks the exit code: 0, or `code`, or any if that is None."""

    def run(*arguments, code=0, input=None, env=None):
        result = CliRunner().invoke(
            hotstove,
            list(map(str, arguments)),
            input=input,
            env=env,
            catch_exceptions=False,
            prog_name="hotstove",
        )
        assert code in (None, result.exit_code), result.output
        result.json = (
            json.loads(result.stdout) if result.stdout[:1] in ("[", "{") and _whole(result.stdout) else None
        )
        return result

    return run


def _whole(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


@pytest.fixture
def add(cli):
    """`add("Text.", "post-tool", "--match-errors")` stores a lesson and returns its id."""
    return lambda text, on="session-start", *options: cli(
        "add", "--lesson", text, "--on", on, "--evidence", "text:seen", "--json", *options
    ).json["id"]


@pytest.fixture
def hook(project):
    """`hook("PostToolUse", tool_name=...)` runs the stored command as the client would."""
    return HookRunner(project)


@pytest.fixture
def library(hook, tmp_path):
    return LibraryCopy(tmp_path / "copy")


@pytest.fixture
def enter(hook, tmp_path, monkeypatch):
    """`enter("blog")` goes to another repository of this user, which it makes if need be."""

    def go(name):
        root = tmp_path / name
        if not root.exists():
            git(tmp_path, "init", "-q", name)
        monkeypatch.chdir(root)
        hook.project = root
        return root

    return go


@pytest.fixture
def opening(hook):
    """`opening()` starts a new session, and returns what the hook said."""
    return lambda **fields: hook("SessionStart", source="startup", session_id=uuid.uuid4().hex, **fields)
