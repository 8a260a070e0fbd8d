"""Lessons that format 1 mined are tested again. `format-1/` is what that version stored."""

import shutil
from pathlib import Path

import pytest

from tests.miner.sessions import PYTHON, STAT, STAT_NOTE, missing

STATUSES = {
    "gh-pr-diff-stat-3dfa19": "active",
    "uv-run-73f485": "active",
    "npm-install-legacy-peer-deps-e87438": "risky",
    "cgo-enabled-b04334": "unconfirmed",  # One session, and an error that blames nothing.
    "jq-554e2e": "unconfirmed",  # Another program with other arguments.
    "git-pull-989b72": "unconfirmed",  # Its second try had failed too.
}


@pytest.fixture(autouse=True)
def upgraded(store):
    store.prepare()
    shutil.copytree(Path(__file__).with_name("format-1"), store.folder.path, dirs_exist_ok=True)


def statuses(cli):
    return {each["id"]: each["status"] for each in cli("list", "--json").json}


def test_all_stay_listed_and_why_gives_the_reason(cli):
    assert statuses(cli) == STATUSES
    assert "does not pass the tests" in " ".join(cli("why", "jq").output.split())
    assert "needs your approval" in " ".join(cli("why", "npm").output.split())
    assert [each["id"] for each in cli("review", "--json").json] == ["npm-install-legacy-peer-deps-e87438"]


def test_only_those_that_pass_are_shown(sessions):
    played = sessions.play(
        STAT,
        ("jq . a.json", missing("jq"), 127),
        ("npm install", "npm error ERESOLVE", 1),
        ("go build ./a", "cgo trouble", 1),
        ("git pull", "fatal: Need to specify how to reconcile divergent branches.", 128),
    )
    assert set(played.heard) == {STAT_NOTE, "`ruff` is not found here; use `uv run ruff`."}


def test_new_evidence_goes_to_the_same_id(sessions, cli):
    sessions.play(("go build ./a", "cgo trouble", 1), "CGO_ENABLED=0 go build ./a")
    sessions.play(("git pull", "Need to specify how to reconcile divergent branches", 1), "git pull --rebase")
    sessions.play(("ruff .", missing("ruff"), 127), "uv run ruff .")
    assert statuses(cli) == STATUSES | {"cgo-enabled-b04334": "active", "git-pull-989b72": "active"}
    assert cli("show", "git-pull").json["lesson"].endswith("use `git pull --rebase`.")


def test_what_was_forgotten_stays_forgotten(sessions, cli):
    played = sessions.repeat(2, PYTHON, "python3 a.py")
    assert [line for each in played for line in each.heard if "python3" in line] == []
    assert statuses(cli) == STATUSES
    cli("restore", "python-fb3535")
    assert statuses(cli) == STATUSES | {"python-fb3535": "active"}
