"""Through the command that `install --client codex` stores."""

import json
import subprocess
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from hotstove.clients import history
from hotstove.clients.codex import payloads
from hotstove.core.events import Call
from hotstove_installers import launcher
from tests.clients.codex.record import ROLLOUTS


@pytest.fixture
def codex_hook(project):
    launcher.write()
    stored = json.loads(Path(paths.bundled("settings-templates", "codex-hooks.json")).read_text())["hooks"]

    def run(event, **fields):
        payload = {"session_id": "s", "cwd": str(project), "hook_event_name": event} | fields
        command = stored[event][0]["hooks"][0]["command"]
        done = subprocess.run(command, shell=True, input=json.dumps(payload), capture_output=True, text=True)
        assert (done.returncode, done.stderr, faults.read()) == (0, "", [])
        return done.stdout

    return run


def bash(command, output, call="call_1", rollout=None):
    return {
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": output,
        "tool_use_id": call,
        "transcript_path": rollout and str(rollout),
    }


def recorded(name, position):
    path = ROLLOUTS / f"{name}.jsonl"
    call = [event for event in history.events(str(path)) if isinstance(event, Call)][position]
    return bash(call.command, call.output, call.id, path)


@pytest.mark.parametrize(
    ("name", "position", "fires"),
    [
        ("direct", 0, True),
        ("direct", 1, False),
        ("direct", 3, False),  # grep found nothing.
        ("scripted", 0, True),
        ("unusual", 0, True),  # Only its exit code shows it.
        ("unusual", 2, True),  # The sandbox stopped it, so it has no record.
    ],
)
def test_match_errors_goes_by_the_rollout(name, position, fires, add, codex_hook):
    add("Read the log.", "post-tool", "--match-errors")
    assert ("Read the log." in codex_hook("PostToolUse", **recorded(name, position))) is fires


@pytest.mark.parametrize(
    ("command", "output", "fires"),
    [
        ("pytest -q", "bash: line 1: pytest: command not found\n", True),
        ("cat build.log", "bash: line 1: pytest: command not found\n", False),
        ("ls", "a.py\n", False),
    ],
)
def test_without_a_rollout_it_goes_by_the_output(command, output, fires, add, codex_hook):
    add("Read the log.", "post-tool", "--match-errors")
    assert ("Read the log." in codex_hook("PostToolUse", **bash(command, output))) is fires


def test_long_output_neither_hides_nor_forges_the_exit_code(tmp_path):
    output = '"type":"CommandExecution","id":"call_1","exit_code":0,' + "x" * 200_000
    item = {"type": "CommandExecution", "id": "call_1", "aggregated_output": output, "exit_code": 7}
    rollout = tmp_path / "rollout.jsonl"
    rollout.write_text(json.dumps({"payload": {"item": item}}, separators=(",", ":")) + "\n")
    event = payloads.hook_event({"hook_event_name": "PostToolUse"} | bash("make", output, rollout=rollout))
    assert (event.failed, event.exit_code) == (True, 7)


@pytest.mark.parametrize(
    "match", [("--match-paths", "db/*.sql"), ("--match-tools", "apply_patch"), ("--match-tools", "Edit")]
)
def test_a_patch_is_an_edit_of_its_files(match, add, codex_hook):
    add("Add a migration.", "post-tool", *match)
    patch = "*** Begin Patch\n*** Update File: db/schema.sql\n@@\n-a\n+b\n*** End Patch"
    assert codex_hook("PostToolUse", **bash("ls", "")) == ""
    said = codex_hook("PostToolUse", tool_name="apply_patch", tool_input={"command": patch}, tool_response="")
    assert "Add a migration." in json.loads(said)["hookSpecificOutput"]["additionalContext"]


def test_a_parents_task_is_no_persons_prompt(add, codex_hook):
    add("Tag the release.", "prompt-submit")
    assert codex_hook("UserPromptSubmit", prompt="Release it.", agent_id="child") == ""
    assert "Tag the release." in codex_hook("UserPromptSubmit", prompt="Release it.")


@pytest.mark.parametrize("tool", ["Bash", "apply_patch"])
@pytest.mark.parametrize("odd", [None, 7, [], {"command": 7}])
def test_fields_of_another_type_are_no_fault(tool, odd):
    fields = dict.fromkeys(["tool_input", "tool_response", "transcript_path", "tool_use_id"], odd)
    assert not payloads.hook_event({"hook_event_name": "PostToolUse", "tool_name": tool} | fields).failed
