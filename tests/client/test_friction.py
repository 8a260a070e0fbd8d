"""Friction and outcomes from ordinary use of the real client: no message is declared."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client.driver import bash, tool
from tests.support import git


@pytest.fixture
def session(client, cli):
    cli("config", "set", "friction.enabled", "true")
    return client


@pytest.fixture
def report(cli):
    """As the hooks left it."""

    def read():
        with open(cli("friction", "--path").stdout.strip(), encoding="utf-8") as file:
            return file.read()

    return read


def test_two_live_sessions_in_two_worktrees_conflict(project, tmp_path, session, report):
    git(project, "commit", "-q", "--allow-empty", "-m", "Start")
    git(project, "worktree", "add", "-q", "-b", "feat-b", str(tmp_path / "b"))

    def work(root):
        meet = f"touch {root}.up; until [ -e {project}.up -a -e {tmp_path}/b.up ]; do sleep 0.1; done"
        (root / "meet.sh").write_text(meet)
        session([tool("Write", file_path=f"{root}/app.py", content="x"), bash("sh meet.sh")], cwd=root)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [project, tmp_path / "b"]))
    assert report().count("- in-flight-conflict: feat-b and main (`app.py`)") == 1


def test_a_gate_that_fails_twice_is_a_recovery_cycle(project, session, report):
    (project / "run_tests.sh").write_text("test -e fixed")
    run = bash("sh run_tests.sh")
    session([run, run, tool("Write", file_path=f"{project}/fixed", content="x"), run])
    assert "- main: 2 feedback cycles before verifying with `sh run_tests.sh`" in report()


def test_a_prompt_is_a_permission_pattern_and_its_rule_would_allow_the_command(project, cli, session, report):
    steps = [bash("git config shop.a 1"), bash("git config shop.b 2")]
    asking = {"allowed_tools": "Read", "args": ["--permission-mode", "default"]}
    assert [failed for _, failed in session(steps, **asking).results()] == [True, True]
    assert [line for line in report().splitlines() if line.startswith("- ")] == [
        "- `git config` needed a person's decision (the first time; `hotstove approvals` has the count)"
    ]
    [approval] = cli("approvals", "--json").json
    assert approval["count"] == 2
    (project / ".claude").mkdir(exist_ok=True)
    (project / ".claude/settings.local.json").write_text(
        json.dumps({"permissions": {"allow": [approval["rule"]]}})
    )
    assert [failed for _, failed in session(steps, **asking).results()] == [False, False]


@pytest.mark.parametrize("background", [True, False])
def test_subagent_runs_have_outcomes(project, cli, client, background):
    (project / ".claude/agents").mkdir(parents=True)
    (project / ".claude/agents/fixer.md").write_text("---\nname: fixer\ndescription: Fixes\n---\nFix it.\n")
    (project / "run_tests.sh").write_text("exit 1")
    launch = {"description": "Work", "run_in_background": background}
    client(
        [
            tool("Agent", subagent_type="fixer", prompt="BREAK", **launch),
            tool("Agent", subagent_type="general-purpose", prompt="LOOK", **launch),
        ],
        branches={
            "BREAK": [
                tool("Write", file_path=f"{project}/a", content="x"),
                bash("sh run_tests.sh"),
                "All good.",
            ],
            "LOOK": [bash("ls"), "Seen."],
        },
    )
    runs = cli("outcomes", "runs", "--json").json
    assert {run["role"]: run["success"] for run in runs} == {"fixer": False, "general-purpose": None}
    assert all(run["duration"] > 0 and run["session"] for run in runs)


def test_calls_to_a_tool_that_does_not_exist_are_counted(cli, client):
    client([tool("Deploy"), tool("run_command", command="ls"), bash("ls")])
    missed = cli("outcomes", "tools", "--json").json["misses"]
    assert {each["tool"]: each["intended"] for each in missed} == {"Deploy": "", "run_command": "Bash"}
