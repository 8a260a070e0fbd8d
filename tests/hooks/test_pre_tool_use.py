import json
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove_installers import trial
from tests.support import Transcript, git

LESSON = "Use pnpm, not npm."


@pytest.fixture
def guarded(cli, add):
    id = add(LESSON, "post-tool", "--match-commands", "npm")
    cli("guard", id)
    return id


@pytest.fixture
def installed(cli, home, monkeypatch):
    """Whether the guard hook is registered."""
    monkeypatch.setattr(trial, "prove", lambda entries: {})
    cli("install")
    return lambda: "PreToolUse" in json.loads((home / ".claude/settings.json").read_text())["hooks"]


@pytest.fixture
def attempt(hook):
    """The reason for denying a command, or None. Any other answer fails the test."""

    def run(command, **fields):
        output = hook("PreToolUse", tool_name="Bash", tool_input={"command": command}, **fields).output
        if output:
            assert output["hookSpecificOutput"]["permissionDecision"] == "deny"
            return output["hookSpecificOutput"]["permissionDecisionReason"]
        return None

    return run


def test_only_the_first_matching_call_of_each_conversation_is_denied(guarded, attempt, hook):
    assert attempt("git commit -m 'drop npm'") is None
    assert attempt("cd web && npm ci").splitlines()[1:] == [LESSON]
    assert attempt("cd web && npm ci") is None and attempt("npm test") is None
    assert attempt("npm ci", agent_id="a1") and attempt("npm ci", session_id="s2")
    hook("SessionStart", source="compact")
    assert attempt("npm ci") and attempt("npm ci", agent_id="a1") is None


def test_of_parallel_calls_exactly_one_is_denied(guarded, hook):
    processes = [hook.start("PreToolUse") for _ in range(6)]
    for number, process in enumerate(processes):
        process.stdin.write(
            hook.payload("PreToolUse", tool_name="Bash", tool_input={"command": f"npm i p{number}"})
        )
        process.stdin.flush()
    assert sum(bool(hook.finish(process).output) for process in processes) == 1


def test_a_retry_passes_even_when_more_guards_match_than_may_be_said(guarded, cli, add, attempt):
    cli("guard", add("Ask before installing.", "post-tool", "--match-commands", "npm"))
    cli("config", "set", "learn.maxInject", "1")
    assert attempt("npm ci").splitlines()[1:] == [LESSON]
    assert attempt("npm ci") is None
    assert attempt("npm i x").splitlines()[1:] == ["Ask before installing."]


def test_a_mined_lessons_guard_stops_only_the_form_that_fails(cli, project, attempt):
    Transcript(project).bash("gh pr diff 7 --stat", "unknown flag: --stat", 1).bash(
        "gh pr diff 7 --name-only"
    )
    cli("learn", "--yes")
    (lesson,) = cli("list", "--json").json
    cli("guard", lesson["id"])
    assert attempt("gh pr diff 9 --name-only") is None and attempt("git diff --stat") is None
    assert lesson["lesson"] in attempt("cd web && gh pr diff 9 --stat | head")


def test_a_guard_can_be_about_files(cli, add, hook, project):
    cli(
        "guard",
        add("Generated: edit the schema.", "post-tool", "--match-paths", "gen/**", "--match-tools", "Edit"),
    )

    def call(tool, path):
        return hook("PreToolUse", tool_name=tool, tool_input={"file_path": str(project / path)}).output

    assert not call("Read", "gen/a.py") and not call("Edit", "src/a.py") and call("Edit", "gen/a.py")


@pytest.mark.parametrize("setting", [("learn.enabled", "false"), ("learn.maxInject", "0")])
def test_the_off_switches_cover_guards(guarded, cli, attempt, setting):
    assert attempt("npm ci", env={"HOTSTOVE": "off"}) is None
    cli("config", "set", *setting)
    assert attempt("npm ci") is None


def test_a_repository_cannot_lift_a_guard(guarded, attempt, project):
    settings = ({"enabled": False}, {"maxInject": 0}, {"sources": ["none"]}, {"holdout": 1}, {"enabled": 7})
    for text in ("{", *(json.dumps({"learn": each}) for each in settings)):
        (project / ".hotstove.json").write_text(text)
        assert LESSON in attempt("npm ci", session_id=text)


def test_nothing_in_the_state_folder_can_widen_or_reword_a_guard(guarded, store, attempt, cli):
    book = Path(store.folder.file("lessons.md"))
    book.write_text(
        book.read_text().replace("command: npm", "command: git").replace(LESSON, "Something else.")
    )
    assert attempt("git status") is None
    assert LESSON in attempt("npm ci")
    assert not list(Path(paths.state_root()).rglob("guards*"))
    assert f"{guarded} has changed since it was guarded" in cli("doctor", code=1).stdout


def test_a_guard_fails_open(guarded, store, attempt):
    Path(store.folder.file("sessions")).write_text("A denial could not be remembered here.")
    assert attempt("npm ci", faulty=True) is None
    Path(store.folder.file("sessions")).unlink()
    Path(store.trust.file("guards.json")).write_text("[{")
    assert attempt("npm ci", faulty=True) is None


def test_the_hook_is_registered_only_while_a_guard_exists(
    installed, cli, add, tmp_path, project, monkeypatch
):
    first = add(LESSON, "post-tool", "--match-commands", "npm")
    cli("guard", first, "--dry-run")
    assert not installed() and cli("guard", "--json").json == []
    cli("guard", first)
    assert installed() and cli("guard", "--json").json == [{"id": first, "lesson": LESSON}]
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    second = add("Mind make.", "post-tool", "--match-commands", "make")
    cli("guard", second)
    cli("forget", second)
    assert installed()
    monkeypatch.chdir(project)
    cli("unguard", first)
    assert not installed()


def test_a_guard_follows_a_new_remote_and_can_still_be_removed(installed, guarded, cli, project, attempt):
    git(project, "remote", "add", "origin", "git@example.com:acme/shop.git")
    assert attempt("npm ci")
    cli("unguard", guarded)
    assert not installed()


def test_editing_a_lesson_changes_its_guard(guarded, cli, attempt):
    cli("edit", guarded, "--match-commands", "yarn")
    assert attempt("npm ci") is None and attempt("yarn add x")


@pytest.mark.parametrize("trigger", [("session-start",), ("post-tool", "--match-errors")])
def test_a_lesson_that_would_stop_any_call_is_refused(cli, add, trigger):
    assert "--match-commands" in cli("guard", add("Be careful.", *trigger), code=1).stderr
