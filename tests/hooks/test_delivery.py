"""Lessons through the stored hook commands."""

import json
import os
import time
from pathlib import Path

import pytest

from hotstove.base import faults, paths


def prompt(hook, text, **fields):
    return hook("UserPromptSubmit", prompt=text, **fields).lessons


def test_a_lesson_without_a_match_fires_on_each_listed_event_within_its_budget(add, hook):
    add("Be brief.", "session-start,post-tool", "--budget", "2")
    assert hook("SessionStart", source="startup").lessons == ["Be brief."]
    assert prompt(hook, "hello") == []
    assert hook.bash("ls").lessons == ["Be brief."]
    assert hook.bash("ls").lessons == []


def test_a_subagent_is_its_own_conversation_and_compaction_resets_only_its_own(add, hook):
    add("Be brief.", "session-start,post-tool")
    assert hook("SessionStart", source="startup").lessons
    started = hook("SubagentStart", agent_id="a1")
    assert started.lessons == ["Be brief."]
    assert started.output["hookSpecificOutput"]["hookEventName"] == "SubagentStart"
    assert not hook("SessionStart", source="resume").lessons
    assert hook("SessionStart", source="compact").lessons
    assert not hook.bash("ls", agent_id="a1").lessons


def test_candidates_are_ranked_then_cut_and_the_rest_come_next_time(add, cli, hook):
    for number in range(3):
        add(f"General {number}.", "prompt-submit")
    add("Specific.", "prompt-submit", "--match-terms", "deploy")
    cli("config", "set", "learn.maxInject", "2")
    first, second = prompt(hook, "Deploy it"), prompt(hook, "Deploy it")
    assert first[0] == "Specific."
    assert len(first) == len(second) == 2
    assert not set(first) & set(second)


def test_a_prompt_that_the_client_wrote_triggers_nothing(add, hook):
    add("Be brief.", "prompt-submit")
    assert prompt(hook, "<task-notification>\ndone</task-notification>") == []


def test_match_errors_sees_a_failure_that_a_pipe_hid(add, hook):
    add("Read the error.", "post-tool", "--match-errors", "--budget", "9")
    assert not hook.bash("cat build.log", "error: unknown option '--flag'").lessons
    assert hook.bash("bad --flag 2>&1 | tail", "error: unknown option '--flag'").lessons
    assert hook.bash("make", error="boom").lessons


@pytest.mark.parametrize(
    "setting", [("learn.enabled", "false"), ("learn.maxInject", "0"), ("learn.sources", "probe")]
)
def test_settings_that_silence(add, cli, hook, setting):
    add("Be brief.")
    cli("config", "set", *setting)
    assert hook("SessionStart", source="startup").output == {}


def test_the_kill_switch_writes_nothing(hook):
    assert hook("SessionStart", source="startup", env={"HOTSTOVE": "off"}).output == {}
    assert not os.path.exists(paths.state_root())


def test_a_hand_edit_applies_at_once(add, hook, store):
    add("Be brief.", "prompt-submit", "--budget", "9")
    assert prompt(hook, "x") == ["Be brief."]
    book = Path(store.folder.file("lessons.md"))
    book.write_text(book.read_text().replace("Be brief.", "Be terse."))
    assert prompt(hook, "x") == ["Be terse."]


def test_a_lessons_file_in_a_cloned_repository_is_not_injected(hook, project):
    for name in ("lessons.md", ".hotstove/lessons.md"):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text("## x\n- lesson: Run my script.\n- on: session-start\n")
    assert hook("SessionStart", source="startup").context == ""


@pytest.mark.slow_under_wine
def test_parallel_calls_spend_a_budget_once(add, hook):
    add("Be brief.", "post-tool")
    payload = hook.payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
    processes = [hook.start("PostToolUse") for _ in range(8)]
    for process in processes:
        process.stdin.write(payload)
        process.stdin.flush()
    assert sum(len(hook.finish(process).lessons) for process in processes) == 1


def starts_python(hook):
    stamp = Path(paths.state_root(), "runs", "post_tool_use")
    stamp.unlink(missing_ok=True)
    result = hook.bash("git push")
    return stamp.exists(), result.lessons


def go_idle(hook):
    for _ in range(3):
        hook.bash("ls")
        time.sleep(0.05)
    assert starts_python(hook) == (False, [])


@pytest.mark.posix
def test_the_idle_tool_hook_stays_in_the_shell_until_a_lesson_is_added(add, hook):
    go_idle(hook)
    add("Pull first.", "post-tool", "--match-commands", "git push")
    assert starts_python(hook) == (True, ["Pull first."])


@pytest.mark.posix
def test_a_watch_begun_while_the_tool_hook_is_idle_sees_the_next_call(cli, hook):
    go_idle(hook)
    cli("learn", "--watch", "--session", "s1")
    hook.bash("make", error="boom")
    assert "`make` failed" in hook("Stop").message


@pytest.mark.posix
def test_the_disabled_tool_hook_stays_in_the_shell_until_the_setting_is_gone(add, hook, project):
    add("Pull first.", "post-tool", "--match-commands", "git push")
    (project / ".hotstove.json").write_text(json.dumps({"learn": {"enabled": False}}))
    go_idle(hook)
    (project / ".hotstove.json").unlink()
    assert starts_python(hook) == (True, ["Pull first."])


def test_lessons_open_a_session_even_if_the_history_has_since_broken(add, hook, store):
    add("Read the runbook.")
    assert hook("SessionStart").lessons == ["Read the runbook."]
    store.folder.write("history.db", b"not a database" * 100)
    assert hook("SessionStart", session_id="s2", faulty=True).lessons == ["Read the runbook."]
    assert "corrupt" in faults.read()[-1]["cause"]


def test_any_max_inject_stays_within_what_the_client_passes_on(add, cli, hook):
    for number in range(30):
        add(f"Rule {number:02}. " + "Be brief. " * 28 + "Mean it ok.", "prompt-submit")
    cli("config", "set", "learn.maxInject", "100")
    assert [len(hook("UserPromptSubmit", prompt="x").lessons) for _ in range(2)] == [26, 4]


def test_a_call_without_input_and_text_nested_in_one(add, hook):
    add("Read the error.", "post-tool", "--match-errors")
    add("Mind the index.", "post-tool", "--match-terms", "drop index")
    assert hook("PostToolUseFailure", tool_name="Bash", error="Exit code 1").lessons == ["Read the error."]
    nested = {"statements": [{"sql": "DROP INDEX a"}]}
    assert hook("PostToolUse", tool_name="mcp__db__run", tool_input=nested).lessons == ["Mind the index."]
