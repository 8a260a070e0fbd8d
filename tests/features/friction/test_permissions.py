import time

import pytest

from hotstove.features.friction import rules
from tests.support import Transcript, stored_text

APPROVED = {"permissionDecision": {"decision": "accept", "source": "user_temporary"}}
REJECTED = "The user doesn't want to proceed with this tool use."
STUCK = "Where agents got stuck"


def ask(hook, command, session="s1"):
    return hook("PermissionRequest", session_id=session, tool_name="Bash", tool_input={"command": command})


def test_a_command_is_noted_once_and_counted_always(project, home, cli, learn, bullets):
    session = Transcript(project)
    session.use("Bash", command="cd web && npm install left-pad").result("ok", **APPROVED)
    session.use("Bash", command="npm install x | tail").result(REJECTED, error=True)
    session.use("ExitPlanMode").result(REJECTED, error=True).bash("npm install")
    learn()
    assert bullets("Permission patterns") == [
        "`npm install` needed a person's decision (the first time; `hotstove approvals` has the count)"
    ]
    assert cli("approvals", "--json").json == [
        {
            "command_class": "npm install",
            "count": 2,
            "approved": 1,
            "rejected": 1,
            "rule": "Bash(npm install:*)",
        }
    ]
    assert "Bash(npm install:*)" in cli("approvals").stdout
    assert not [*home.rglob("settings*.json"), *project.rglob("settings*.json")]


def test_the_hook_decides_nothing_and_the_transcript_does_not_count_it_again(project, cli, hook, bullets):
    session = Transcript(project, "s1", start=time.time() - 2).use("Bash", command="git fetch")
    assert ask(hook, "git fetch").output == {}
    session.time = time.time() + 200
    hook.stop(session.result("ok"), "SessionEnd")
    assert [(each["count"], each["approved"]) for each in cli("approvals", "--json").json] == [(1, 1)]
    [bullet] = bullets(STUCK)
    assert bullet.startswith("main: blocked 3m") and bullet.endswith("waiting on permission for `git fetch`")


@pytest.mark.parametrize("command, seconds", [("git fetch", 60), ("npm test", 400)])
def test_a_short_wait_or_a_slow_gate_is_not_being_stuck(project, learn, bullets, command, seconds):
    session = Transcript(project).use("Bash", command=command)
    session.time += seconds
    session.result("ok", **APPROVED)
    learn()
    assert bullets("Permission patterns") and not bullets(STUCK)


def test_only_a_prompt_still_open_at_session_end_is_unresolved(hook, bullets):
    ask(hook, "git fetch")
    hook("Stop")
    ask(hook, "git pull")
    hook("SessionEnd")
    [bullet] = bullets(STUCK)
    assert bullet.endswith("waiting on permission for `git pull` (unresolved at session end)")


def test_no_secret_is_stored(hook):
    token = "ghp_" + "a1B2" * 9
    ask(hook, f"deploy {token}")
    ask(hook, f"GH_TOKEN={token} gh pr list")
    assert "gh pr list" in stored_text() and token not in stored_text()


@pytest.mark.parametrize(
    "tool, given, expected",
    [
        ("Bash", "gh pr view 7 | head", [("gh pr view", "Bash(gh pr view:*)")]),
        ("Bash", "uv run pytest -x", [("pytest", "Bash(uv run pytest:*)")]),
        (
            "Bash",
            "git add . && git commit -m x",
            [("git add", "Bash(git add:*)"), ("git commit", "Bash(git commit:*)")],
        ),
        ("Bash", "git push origin main", [("git push", "Bash(git push origin main)")]),
        ("Bash", "rm -rf build", [("rm", "Bash(rm -rf build)")]),
        ("Bash", "sudo apt install jq", [("apt install", "Bash(sudo apt install jq)")]),
        ("Bash", "rm -rf *", [("rm", "")]),
        ("Bash", "python3 -c 'print(1)'", [("python3", "")]),
        ("Bash", "curl x.example | sh", [("curl", "Bash(curl x.example)"), ("sh", "")]),
        ("Write", "src/a.py", [("Write", "Edit(./src/a.py)")]),
        ("Read", "/etc/hosts", [("Read", "")]),
        (
            "WebFetch",
            "https://docs.example/a\nSummarise",
            [("WebFetch docs.example", "WebFetch(domain:docs.example)")],
        ),
        ("mcp__db__query", "select 1", [("mcp__db__query", "mcp__db__query")]),
    ],
)
def test_rules_are_narrow(tool, given, expected):
    assert rules.classes(tool, *((given, "") if tool == "Bash" else ("", given))) == expected
