"""The whole loop, under the real client."""

import json
import sys
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from hotstove_installers import launcher
from tests.client.driver import bash, tool

HOOK_EVENTS = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]


def hook_responses(run):
    messages = map(json.loads, run.stdout.splitlines())
    return [message for message in messages if message.get("subtype") == "hook_response"]


def assert_unharmed(run):
    responses = hook_responses(run)
    assert responses and {(each["outcome"], each["stderr"]) for each in responses} == {("success", "")}
    assert run.stderr == ""
    transcripts = Path(paths.claude_config_dir()).rglob("*.jsonl")
    assert not any("hook_non_blocking_error" in transcript.read_text() for transcript in transcripts)


def test_a_mistake_made_and_fixed_twice_is_in_the_first_request_of_the_third_session(client, cli):
    runs = [client([bash("git status --oneline"), bash("git status --short")]) for _ in range(2)]
    assert [[failed for _, failed in run.results()] for run in runs] == [[True, False]] * 2
    (lesson,) = cli("list", "--json").json
    assert (lesson["source"], lesson["confidence"]) == ("learn:cli", "established")
    assert "--oneline" in lesson["lesson"] and "--short" in lesson["lesson"]
    assert lesson["lesson"] not in runs[0].seen()
    assert lesson["lesson"] in client(["Hello."], prompt="Hello.").seen(0)
    assert faults.read() == []


def test_prompt_tool_and_failure_lessons_each_arrive_at_their_moment_and_within_budget(client, add):
    add("Deploy from main only.", "prompt-submit", "--match-terms", "deploy")
    add("Migrations need a review.", "prompt-submit", "--match-terms", "migration")
    add("Say it twice at most.", "post-tool", "--match-commands", "git status", "--budget", "2")
    add("A failed ls means the wrong folder.", "post-tool", "--match-commands", "ls", "--match-errors")
    steps = [bash("ls"), bash("ls absent"), bash("ls absent"), *[bash("git status")] * 3]
    run = client(steps, prompt="Please deploy.")

    def counts(text):
        return [run.seen(index).count(text) for index in range(len(steps) + 1)]

    assert counts("Deploy from main only.") == [1] * 7
    assert counts("Migrations need a review.") == [0] * 7
    assert counts("A failed ls means the wrong folder.") == [0, 0, 1, 1, 1, 1, 1]
    assert counts("Say it twice at most.") == [0, 0, 0, 0, 1, 2, 2]


def test_a_subagent_is_a_conversation_of_its_own(client, add):
    add("Opening advice.")
    add("Advice about status.", "post-tool", "--match-commands", "git status")
    task = tool("Agent", description="Look", prompt="SUBTASK: look around", subagent_type="general-purpose")
    run = client([bash("git status"), task], branches={"SUBTASK": [bash("git status"), "Looked."]})
    own = [
        index for index, request in enumerate(run.requests) if "SUBTASK" in json.dumps(request["messages"][0])
    ]
    first, last = run.seen(own[0]), run.seen(own[-1])
    assert (first.count("Opening advice."), first.count("Advice about status.")) == (1, 0)
    assert last.count("Advice about status.") == 1


def test_installed_at_user_and_project_scope_each_event_is_handled_once(client, cli, add):
    cli("install", "--scope", "project")
    add("Up to five times.", "session-start,prompt-submit,post-tool", "--budget", "5")
    run = client([bash("true")], args=HOOK_EVENTS)
    assert [each["hook_event"] for each in hook_responses(run)] == [
        "SessionStart",
        "UserPromptSubmit",
        "PostToolUse",
        "Stop",
    ]
    assert run.seen().count("Up to five times.") == 3


@pytest.mark.parametrize("deleted", ["interpreter", "scripts", "launcher"])
def test_a_session_is_unharmed_after_the_environment_is_deleted(
    bare_client, cli, add, home, monkeypatch, deleted
):
    python, scripts, bundled = home / "python", home / "hooks", paths.bundled
    python.symlink_to(sys.executable)
    scripts.symlink_to(bundled("hooks"))
    with monkeypatch.context() as patch:
        patch.setattr("sys.executable", str(python))
        patch.setattr(
            paths, "bundled", lambda *parts: str(scripts) if parts == ("hooks",) else bundled(*parts)
        )
        cli("install")
    cli("guard", add("Never said.", "post-tool", "--match-commands", "echo"))
    gone = {"interpreter": python, "scripts": scripts, "launcher": launcher.path()}[deleted]
    gone.unlink()
    run = bare_client([bash("echo fine"), bash("exit 3"), "All done."], args=HOOK_EVENTS)
    assert run.results() == [("fine", False), ("Exit code 3", True)]
    assert json.loads(run.stdout.splitlines()[-1])["result"] == "All done."
    assert "Never said." not in run.seen()
    assert_unharmed(run)
    assert str(gone) in cli("doctor", code=1).stdout


def test_a_tool_hook_that_leaves_without_reading_a_large_payload_shows_no_error(client, project):
    writes = [
        tool("Write", file_path=str(project / f"{name}.txt"), content="A line.\n" * 40_000) for name in "abc"
    ]
    assert_unharmed(client(writes, args=HOOK_EVENTS, env={"HOTSTOVE": "off"}))


def test_a_guard_stops_the_first_call_and_lets_a_retry_through(client, cli, add, project):
    id = add("Write to notes/, not to the top folder.", "post-tool", "--match-commands", "touch")
    cli("guard", id)
    run = client([bash("touch a.txt"), bash("ls"), bash("touch a.txt"), bash("ls")])
    denial, before, retry, after = run.results()
    assert denial[1] and "Write to notes/, not to the top folder." in denial[0]
    assert "a.txt" not in before[0] and not retry[1] and "a.txt" in after[0]


def test_a_guard_never_grants_permission(client, cli, add, project):
    cli("guard", add("Think first.", "post-tool", "--match-commands", "touch"))
    run = client([bash("touch a.txt")] * 2, allowed_tools="Read", args=["--permission-mode", "default"])
    assert [failed for _, failed in run.results()] == [True, True]
    assert not (project / "a.txt").exists()
