"""The plugin, installed by the real client from a git server. Slow: it builds two environments."""

import json
import os
import re
import sys
import time
from pathlib import Path

import pytest

from hotstove import __version__
from hotstove.base import faults, paths
from tests.client import driver
from tests.client.driver import bash
from tests.client.git_server import run_served, url_of
from tests.client.test_loop import HOOK_EVENTS, assert_unharmed, hook_responses
from tests.features.cure.histories import program
from tests.installers.shipping import released_repository
from tests.support import git


@pytest.fixture
def repository(tmp_path):
    return released_repository(tmp_path / "hotstove")


@pytest.fixture
def claude(bare_client, repository):
    env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    env |= {"ANTHROPIC_API_KEY": "dummy-key", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    return lambda *words: run_served(repository, [driver.bundled_client(), *words], env)


@pytest.fixture
def session(bare_client, home, offline_pip):
    (home / ".local/bin/hotstove").unlink()

    def run(*steps, env=None):
        done = bare_client(
            list(steps), args=HOOK_EVENTS, env=offline_pip | {"PYTHON": sys.executable} | (env or {})
        )
        assert_unharmed(done)
        done.replies = [json.loads(each["stdout"]) for each in hook_responses(done) if each["stdout"]]
        done.messages = [each["systemMessage"] for each in done.replies if "systemMessage" in each]
        return done

    return run


def data_folder():
    return Path(paths.claude_config_dir(), "plugins/data/hotstove-hotstove")


def wait_for_the_build():
    deadline = time.monotonic() + 600
    while (data_folder() / "hotstove/building").exists():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def outputs(run):
    return [text for text, _ in run.results()]


def test_install_learn_deliver_guard_cure_update_and_uninstall(claude, session, repository, cli, add, home):
    claude("plugin", "validate", repository)
    claude("plugin", "install", "hotstove", "--marketplace", url_of(repository))

    (welcome,) = session("Hello.").messages
    assert "in the background" in welcome and "/hotstove:learn" in welcome
    wait_for_the_build()

    first = session(bash("git status --oneline"), bash("git status --short"), bash("hotstove doctor"))
    assert "All is well." in outputs(first)[2] and str(data_folder()) in outputs(first)[2]
    assert "hotstove:learn" in first.seen(0) and welcome not in first.messages
    (lesson,) = cli("list", "--json").json
    assert lesson["lesson"] in session(bash("git status --oneline"), bash("git status --short")).seen()

    id = add("Use git switch.", "post-tool", "--match-commands", "git checkout")
    guarded = session(bash(f"hotstove guard {id}"), *[bash("git checkout -b topic")] * 2)
    assert [failed for _, failed in guarded.results()] == [False, True, False]
    assert "hotstove install" not in outputs(guarded)[0] and "Use git switch." in outputs(guarded)[1]
    assert "hooks" not in json.loads((home / ".claude/settings.json").read_text())

    program(home / "tools")
    session(bash("gadget build"), bash("~/tools/gadget build"))
    assert "hotstove install" not in cli("cure", "path-gadget", "--yes").output
    assert session(bash("gadget build")).results()[0][1] is False

    # With `install` as well. A lesson with room in its budget would be shown by both.
    add("Said at each call.", "post-tool", "--match-commands", "git branch", "--budget", "9")
    both = session(bash("hotstove install"))
    assert "follow its updates" in outputs(both)[0]
    assert session(bash("git branch")).seen().count("Said at each call.") == 1

    version = repository / "lib/hotstove/__init__.py"
    version.write_text(re.sub(r'"\d.*"', '"99.0"', version.read_text()))
    git(repository, "commit", "-qam", "Release again")
    claude("plugin", "marketplace", "update", "hotstove")
    claude("plugin", "update", "hotstove@hotstove")
    assert len(list(home.glob(".claude/plugins/cache/hotstove/hotstove/*/.orphaned_at"))) == 1
    (before,) = (data_folder() / "hotstove/envs").iterdir()
    during = session("Hello.")
    assert lesson["lesson"] in during.seen(0) and during.messages == []
    wait_for_the_build()
    assert before.name not in Path(paths.data_root(), "hook.sh").read_text()
    after = session(bash("hotstove --version"), bash("hotstove uninstall"), bash("hotstove doctor"))
    assert outputs(after)[0].startswith("hotstove 99.0") and __version__ != "99.0"
    assert "The plugin stays" in outputs(after)[1] and "All is well." in outputs(after)[2]
    assert session(bash("git branch")).seen().count("Said at each call.") == 1

    claude("plugin", "uninstall", "hotstove")
    assert not data_folder().exists()
    assert lesson["id"] in [each["id"] for each in cli("list", "--json").json]
    assert faults.read() == []


def test_without_a_network_it_says_so_once_and_the_session_is_unharmed(claude, session, repository):
    claude("plugin", "install", "hotstove", "--marketplace", url_of(repository))
    unreachable = {"PIP_NO_INDEX": "0", "PIP_FIND_LINKS": "", "PIP_INDEX_URL": "http://127.0.0.1:9/simple"}
    messages, answers = [], []
    for steps in (["Hello."], [bash("hotstove list")], ["Hello."]):
        run = session(*steps, env=unreachable | {"PIP_RETRIES": "0"})
        messages, answers = messages + run.messages, answers + outputs(run)
        wait_for_the_build()
    assert sum("Check the network" in message for message in messages) == 1
    assert "Check the network" in answers[0]
    assert list((data_folder() / "hotstove/envs").iterdir()) == []
