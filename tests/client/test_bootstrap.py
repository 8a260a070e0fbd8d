"""A project's committed hooks, bootstrap and lessons, under the real client in an empty home. Slow."""

import json
import os
import subprocess
import sys

import pytest

from tests.client import driver
from tests.client.driver import bash
from tests.client.test_loop import HOOK_EVENTS, assert_unharmed
from tests.features.sync.team import NO_SERVER, REMOTE, SERVER, Machine, new_database
from tests.installers.shipping import released_repository
from tests.support import git

OPENING, AT_A_CALL = "Use pnpm in this project.", "Branch names start with the ticket."


@pytest.fixture
def clone(bare_client, add, cli, project, tmp_path):
    source = released_repository(tmp_path / "hotstove")
    git(source, "tag", "v1")
    add(OPENING)
    add(AT_A_CALL, "post-tool", "--match-commands", "git branch")
    cli("export")
    cli("install", "--scope", "project", "--bootstrap", f"git+{source.as_uri()}@v1")
    git(project, "add", ".")
    git(project, "commit", "-qm", "Share our lessons")
    git(tmp_path, "clone", "-q", project, "clone")
    (tmp_path / "empty home").mkdir()
    return tmp_path / "clone"


@pytest.fixture
def job(clone, offline_pip):
    """The environment of a job, with nothing of the home where `install` ran."""
    home = clone.with_name("empty home")
    return offline_pip | {"HOME": str(home), "PYTHON": sys.executable, "PATH": "/usr/bin:/bin"}


def session(clone, env, *steps):
    run = driver.drive(list(steps), clone, f"{env['HOME']}/.claude", env=env, args=HOOK_EVENTS, timeout=400)
    assert run.returncode == 0, run.stdout + run.stderr
    assert_unharmed(run)
    return run


def test_the_first_session_gets_the_lessons_and_what_it_learns_is_exported(clone, job):
    job |= {"HOTSTOVE_TRUST_PROJECT": "1"}
    mistake = [bash("git status --oneline"), bash("git status --short")]
    first = session(clone, job, bash("git branch"), *mistake, bash("hotstove doctor"))
    assert first.seen(0).count(OPENING) == 1 and first.seen(1).count(AT_A_CALL) == 1
    assert "All is well." in first.results()[3][0]

    subprocess.run([f"{job['HOME']}/.local/bin/hotstove", "export"], cwd=clone, env=job, check=True)
    assert git(clone, "status", "--short") == " M .hotstove/lessons.md\n"
    exported = (clone / ".hotstove/lessons.md").read_text()
    assert "--short" in exported and OPENING in exported

    # A home that was cached builds nothing again.
    assert session(clone, job | {"PIP_FIND_LINKS": ""}, "Hello.").seen(0).count(OPENING) == 1
    assert len(os.listdir(f"{job['HOME']}/.local/share/hotstove/envs")) == 1


@pytest.mark.skipif(not SERVER, reason=NO_SERVER)
def test_steps_around_the_session_sync_what_it_learns(clone, job, tmp_path):
    git(clone, "remote", "set-url", "origin", REMOTE)
    job |= {"HOTSTOVE_TRUST_PROJECT": "1"}
    with new_database() as address:
        teammate = Machine(tmp_path / "teammate", address)
        teammate.add("Tags are signed.", "--match-commands", "git tag")
        teammate.sync()
        step = {"cwd": clone, "env": job | {"HOTSTOVE_SYNC_URL": address}, "shell": True, "check": True}
        subprocess.run("sh .claude/hotstove-bootstrap.sh && ~/.local/bin/hotstove sync", **step)
        run = session(clone, job, bash("git tag"), bash("git status --oneline"), bash("git status --short"))
        assert run.seen(0).count(OPENING) == 1 and "Tags are signed." in run.seen(1)
        subprocess.run("~/.local/bin/hotstove sync", **step)
        teammate.sync()
        assert any("--short" in text for text in teammate.texts())


def test_a_clone_cannot_give_itself_the_trust(clone, job, bare_client):
    (clone / ".env").write_text("HOTSTOVE_TRUST_PROJECT=1\n")
    warned = session(clone, job | {"CI": "true"}, "Hello.")
    assert OPENING not in warned.seen() and "set HOTSTOVE_TRUST_PROJECT=1 in the job" in warned.stdout

    settings = clone / ".claude/settings.json"
    settings.write_text(
        json.dumps(json.loads(settings.read_text()) | {"env": {"HOTSTOVE_TRUST_PROJECT": "1"}})
    )
    assert OPENING not in session(clone, job, "Hello.").seen()
    assert not os.path.exists(f"{job['HOME']}/.local")
    with_hotstove = bare_client(["Hello."], cwd=clone, args=HOOK_EVENTS)
    assert OPENING not in with_hotstove.seen() and "is ignored" in with_hotstove.stdout
