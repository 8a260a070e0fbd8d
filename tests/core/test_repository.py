"""One status for a lesson, wherever it is stored and wherever it came from."""

import time

import pytest

from hotstove.core import repository
from tests.fixtures.stores import STORES, restore
from tests.support import Transcript, git

FAILING, ERROR, FIXED = "gh pr diff 71 --stat", "unknown flag: --stat", "gh pr diff 71 --name-only"


@pytest.fixture
def mined(cli, hook, project):
    for age in (900, 800):
        hook.stop(Transcript(project, start=time.time() - age).bash(FAILING, ERROR, 1).bash(FIXED, "a.py"))
    [lesson] = cli("list", "--json").json
    return lesson["id"]


@pytest.fixture
def is_shown(hook):
    sessions = iter(range(100))
    return lambda: bool(hook.bash(FAILING, error=ERROR, session_id=f"s{next(sessions)}").lessons)


def passes(hook, project):
    hook.stop(Transcript(project, start=time.time() - 600).bash(FAILING, "a.py | 2 +-"))


def test_an_edited_lesson_retires_for_why_and_for_the_hooks(cli, hook, project, mined, is_shown):
    cli("edit", mined, "--budget", "2")
    assert is_shown()
    passes(hook, project)
    assert cli("why", mined, "--json").json["standing"] == "retired"
    assert not is_shown() and cli("list", "--json").json == []
    assert "retired" in cli("list", "--all").stdout
    assert "retired" in cli("edit", mined, "--budget", "3").stderr


def test_a_trigger_of_ones_own_leaves_no_failing_form(cli, hook, project, mined, is_shown):
    passes(hook, project)
    cli("edit", mined, "--match-commands", "gh pr diff")
    assert is_shown() and cli("show", mined).json["status"] == "active"


def test_an_imported_lesson_retires_until_its_failure_returns(
    cli, hook, project, mined, is_shown, tmp_path, monkeypatch
):
    cli("export")
    git(tmp_path, "init", "-q", "other")
    monkeypatch.chdir(other := tmp_path / "other")
    hook.project = other
    cli("import", project / ".hotstove/lessons.md", "--yes")
    hook.stop(Transcript(other, start=time.time() - 700).bash(FIXED, "a.py"))
    assert is_shown()
    passes(hook, other)
    assert not is_shown() and cli("show", mined).json["status"] == "retired"
    hook.stop(Transcript(other, start=time.time() - 500).bash(FAILING, ERROR, 1))
    assert is_shown()


def test_a_preference_never_retires(cli, add, hook, project):
    add("Use `pnpm test`, not `npm test`.", "post-tool", "--match-commands", "npm test")
    hook.bash("npm test", session_id="first")
    hook.stop(Transcript(project, session="first").bash("npm test", "ok"))
    assert len(hook.bash("npm test", session_id="second").lessons) == 1


@pytest.mark.parametrize("status", ["risky", "unconfirmed", "cured"])
def test_a_recorded_status_holds_everywhere_with_its_reason(cli, store, mined, is_shown, status):
    assert is_shown()
    repository.set_status(store, mined, status, "It was looked into.")
    assert not is_shown() and len(cli("list", "--json").json) == (status != "retired")
    [lesson] = cli("list", "--all", "--json").json
    assert (lesson["status"], lesson["reason"]) == (status, "It was looked into.")
    assert f"{status.capitalize()}. It was looked into." in cli("why", mined).stdout
    assert f"it is {status}: it was looked into" in cli("why", "--command", FAILING).stdout
    cli("search", "stat", "--kind", "lesson", code=1)
    repository.set_status(store, mined, status, None)
    assert is_shown()


def test_ending_one_status_leaves_the_others(cli, hook, project, store, mined):
    repository.set_status(store, mined, "cured", "A cure is applied.")
    passes(hook, project)
    repository.set_status(store, mined, "cured", None)
    assert cli("show", mined).json["status"] == "retired"


@pytest.mark.parametrize("stored_by", ["this version", "format 1"])
def test_a_fact_is_a_lesson(cli, hook, project, stored_by):
    text = "The default branch is trunk."
    restore(STORES[0], project) if stored_by == "format 1" else cli("remember", text)
    [fact] = cli("list", "--source", "remember", "--json").json
    assert fact["lesson"] == text
    for command in (("search", "trunk"), ("probe", "What is the default branch?"), ("export", "-o", "-")):
        assert text in cli(*command).stdout
    cli("config", "set", "learn.sources", "manual")
    assert hook("SessionStart", source="startup").context.count(text) == 1

    cli("forget", fact["id"])
    assert text not in hook("SessionStart", source="startup").context
    assert cli("remember", "--list", "--json").json == []
    cli("restore", fact["id"])
    cli("edit", fact["id"], "--lesson", "The default branch is main.")
    assert "- The default branch is main." in hook("SessionStart", source="startup").context


def test_facts_do_not_take_the_place_of_other_lessons(cli, add, hook):
    cli("config", "set", "learn.maxInject", "1")
    add("Be brief.")
    cli("remember", "CI uses Go.")
    cli("remember", "The port is 8081.")
    opening = hook("SessionStart", source="startup")
    assert opening.lessons == ["Be brief."] and opening.context.endswith("- CI uses Go.\n- The port is 8081.")


@pytest.mark.parametrize(
    ("lines", "scope", "folder"),
    [
        ("", "project", ""),
        ("- scope: folder\n- folder: web/app\n", "folder", "web/app"),
        ("- folder: `.\\web\\app\\`\n", "folder", "web/app"),
    ],
)
def test_a_scope_is_read_shown_and_kept(cli, store, lines, scope, folder):
    store.folder.write("lessons.md", f"## a\n- lesson: Hurry.\n- on: session-start\n{lines}".encode())
    cli("edit", "a", "--budget", "2")
    [lesson] = cli("list", "--json").json
    assert (lesson["scope"], lesson["folder"]) == (scope, folder)
    # A version from before scopes skips an entry that has either line.
    assert (b"- scope" in store.folder.read("lessons.md")) == bool(lines)


@pytest.mark.parametrize(
    "lines",
    ["scope: world", "scope: folder", "folder: ../up", "folder: /srv", "scope: machine\n- folder: web"],
)
def test_a_wrong_scope_is_reported(cli, store, lines):
    store.folder.write("lessons.md", f"## a\n- lesson: Hurry.\n- on: session-start\n- {lines}\n".encode())
    listing = cli("list", "--json")
    assert listing.json == [] and "the entry 'a' is skipped" in listing.stderr
