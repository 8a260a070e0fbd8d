import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import hotstove
from hotstove.base import paths
from tests.miner.sessions import STAT, STAT_NOTE, Sessions
from tests.support import mistake

HEAVY = {"typing", "dataclasses", "pathlib", "hashlib", "sqlite3", "msgspec", "click", "yaml"}


def run(script, payload):
    folders = [Path(hotstove.__file__).parents[1], sysconfig.get_path("purelib")]
    argv = [
        sys.executable,
        "-I",
        "-S",
        "-X",
        "importtime",
        paths.bundled("hooks", script),
        "claude",
        *folders,
    ]
    return subprocess.run(argv, input=payload, capture_output=True, check=True)


@pytest.mark.parametrize(
    ("script", "event", "fields"),
    [
        (
            "post_tool_use.py",
            "PostToolUse",
            {
                "tool_name": "Bash",
                "tool_input": {"command": "git push | cat"},
                "tool_response": {"stdout": "Done"},
            },
        ),
        ("user_prompt_submit.py", "UserPromptSubmit", {"prompt": "Now push it"}),
    ],
)
def test_prompt_and_tool_hooks_deliver_with_no_heavy_import(add, hook, script, event, fields):
    add("Pull first.", "post-tool,prompt-submit", "--match-terms", "push")
    hook(event, session_id="builds the index")
    done = run(script, hook.payload(event, **fields))
    assert b"Pull first." in done.stdout
    assert HEAVY.isdisjoint(imported(done))


def test_a_failure_is_answered_with_no_heavy_import(hook, store):
    Sessions(store).play(STAT, "gh pr diff 71 --name-only", hours=1999)
    hook.bash("ls")
    call = {"tool_name": "Bash", "tool_input": {"command": STAT[0]}, "error": f"Exit code 1\n{STAT[1]}"}
    done = run("post_tool_use.py", hook.payload("PostToolUseFailure", **call))
    assert STAT_NOTE.encode() in done.stdout
    assert HEAVY.isdisjoint(imported(done))


def test_stop_reads_errors_and_checks_only_in_a_turn_that_has_them(hook, project):
    def at_stop(transcript):
        return imported(run("stop.py", hook.payload("Stop", transcript_path=transcript.path)))

    slow = {"hotstove.miner.calls.diagnosis", "hotstove.miner.check_output", "difflib"}
    assert slow <= at_stop(transcript := mistake(project))
    assert slow.isdisjoint(at_stop(transcript.bash("git status | head", "On branch main")))


def imported(done):
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


def test_a_watched_edit_needs_no_heavy_import(cli, hook):
    cli("learn", "--watch")
    hook.bash("ls")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "a.py", "old_string": "a", "new_string": "b"}}
    modules = imported(run("post_tool_use.py", hook.payload("PostToolUse", **edit)))
    assert "hotstove.features.watch.signals" in modules and HEAVY.isdisjoint(modules)


@pytest.mark.parametrize(
    ("feature", "switch"), [("friction", "config set friction.enabled true"), ("watch", "learn --watch")]
)
def test_stop_imports_the_callbacks_of_a_feature_only_while_it_is_on(cli, hook, project, feature, switch):
    def at_stop():
        payload = hook.payload("Stop", transcript_path=mistake(project).path)
        modules = imported(run("stop.py", payload))
        assert {"click", "yaml", "rich", "psycopg", "pathlib"}.isdisjoint(modules)
        return {name for name in modules if name.startswith(f"hotstove.features.{feature}.on_")}

    assert at_stop() == set()
    cli(*switch.split())
    assert len(at_stop()) == 2
