"""Copilot CLI and Cursor run the hooks in Claude Code's settings, with payloads of their own."""

import json

import pytest

from tests.support import mistake, stored_text

CALL = {"tool_name": "Bash", "tool_input": {"command": "make"}}
COPILOT = {"COPILOT_CLI": "1"}
COPILOT_RESULT = {"result_type": "success", "text_result_for_llm": "<shellId: 1 completed with exit code 3>"}
CURSOR = {"conversation_id": "c1", "cursor_version": "3.1.0", "workspace_roots": ["/shop"], "cwd": ""}
CURSOR_TERMINAL = {"TERM_PROGRAM": "vscode", "CURSOR_TRACE_ID": "7f3a", "CURSOR_AGENT": "1"}
UNDER_CLAUDE = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"}


@pytest.fixture(autouse=True)
def lesson(add):
    add("Be brief.", "session-start,prompt-submit,post-tool")


@pytest.mark.parametrize(
    ("event", "fields", "env"),
    [
        ("PostToolUse", CALL | {"tool_result": COPILOT_RESULT}, {}),
        ("SessionStart", {}, COPILOT),
        ("Stop", {}, COPILOT),
        ("UserPromptSubmit", {"prompt": "go", "session_id": "its own"}, COPILOT | UNDER_CLAUDE),
        ("PostToolUse", CURSOR | {"hook_event_name": "postToolUse", "tool_name": "Shell"}, {}),
        ("SessionStart", CURSOR | {"session_id": "c1"}, UNDER_CLAUDE),
    ],
)
def test_nothing_is_said_learned_or_logged(hook, project, event, fields, env):
    payload = json.loads(hook.payload(event, transcript_path=mistake(project).path)) | fields
    before = stored_text(names=True)
    assert hook(event, raw=json.dumps(payload).encode("utf-8-sig"), env=env).output == {}
    assert stored_text(names=True) == before


@pytest.mark.parametrize(
    "env", [CURSOR_TERMINAL, CURSOR_TERMINAL | {"CURSOR_VERSION": "3.1.0"}, COPILOT | UNDER_CLAUDE]
)
def test_claude_code_started_from_another_clients_terminal_is_served(hook, env):
    assert hook.bash("grep cursor_version tool_result.json", env=env).lessons == ["Be brief."]
