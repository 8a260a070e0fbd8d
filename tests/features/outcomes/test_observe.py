import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hotstove.base import paths
from tests.fixtures.stores import STORES, restore
from tests.support import Transcript


def delegate(project, work, reply="Done.", **result):
    parent = Transcript(project).use("Agent", subagent_type="fixer", prompt="Fix it")
    child = Transcript(project, parent.session, "a1", start=parent.time).prompt("Fix it")
    work(child).reply(reply)
    parent.time = child.time
    return parent.result(reply, **{"toolUseResult": {"agentId": "a1"}} | result)


def edit(child):
    return child.edit("a.py", "1", "2")


def refused(child):
    return edit(child).use("Bash", command="git push").result("This command requires approval", error=True)


@pytest.mark.parametrize(
    "work, reply, success, escalated",
    [
        (
            lambda child: edit(child.bash("pytest", "1 failed", 1)).bash("pytest"),
            "It failed before.",
            True,
            False,
        ),
        (lambda child: edit(child).bash("pytest", "1 failed", 1).bash("ls"), "All tests pass!", False, False),
        (lambda child: child.bash("pytest", "1 failed", 1), "One test fails.", None, False),
        (lambda child: child.bash("nope", "not found", 127), "Done.", False, False),
        (lambda child: child, "Success.", None, False),
        (edit, "Done. Would you like me to add docs?", None, False),
        (edit, "There are two schemas.\nWhich should I keep?", None, True),
        (edit, "**Status:** BLOCKED\nThe key is missing.", None, True),
        (refused, "I could not push.", None, True),
    ],
)
def test_a_run_is_judged_by_what_it_did(project, cli, work, reply, success, escalated):
    delegate(project, work, reply)
    cli("learn", "--yes")
    [run] = cli("outcomes", "runs", "--json").json
    assert (run["role"], run["success"], run["escalated"]) == ("fixer", success, escalated)


def test_stop_records_duration_profile_and_session_once(project, store, cli, hook):
    store.history.put("profile", "backend")
    parent = delegate(project, lambda child: child.bash("pytest"))
    hook.stop(parent)
    hook.stop(parent, "SessionEnd")
    [run] = cli("outcomes", "runs", "--json").json
    assert (run["success"], run["duration"], run["profile"], run["session"]) == (
        True,
        4,
        "backend",
        parent.session,
    )


@pytest.mark.parametrize("status, success", [("completed", True), ("failed", False), ("killed", None)])
def test_a_background_run_is_unknown_until_it_ends(project, cli, hook, status, success):
    parent = Transcript(project).use("Agent", prompt="Go")
    child = Transcript(project, parent.session, "a1", start=parent.time).bash("pytest")
    hook.stop(parent.result("Async agent launched", toolUseResult={"agentId": "a1", "isAsync": True}))
    assert [(each["role"], each["unknown"]) for each in cli("outcomes", "--json").json] == [
        ("general-purpose", 1)
    ]
    child.reply("Done.")
    hook.stop(parent.prompt(f"<task-notification><task-id>a1</task-id><status>{status}</status>"))
    assert [run["success"] for run in cli("outcomes", "runs", "--json").json] == [success]


@pytest.mark.parametrize(
    "result, error, success, escalated",
    [
        ("Fixed it.", False, None, False),
        ("Which schema should I keep?\nagentId: a1 (for resuming)", False, None, True),
        ("API Error: overloaded", True, False, False),
    ],
)
def test_without_its_transcript_a_run_is_judged_by_how_the_call_ended(
    project, cli, result, error, success, escalated
):
    Transcript(project).use("Agent", subagent_type="fixer").result(result, error)
    cli("learn", "--yes")
    [run] = cli("outcomes", "runs", "--json").json
    assert (run["success"], run["escalated"]) == (success, escalated)


def test_a_transcript_that_is_read_later_overrules_the_clients_word(project, cli, hook):
    parent = Transcript(project).use("Agent").result("Done.", toolUseResult={"agentId": "a1"})
    hook.stop(parent)
    edit(Transcript(project, parent.session, "a1")).bash("pytest", "1 failed", 1).reply("Done.")
    cli("learn", "--yes")
    assert [run["success"] for run in cli("outcomes", "runs", "--json").json] == [False]


def test_a_refused_launch_or_a_background_command_is_no_run(project, cli):
    parent = (
        Transcript(project).use("Agent", subagent_type="x").result("Permission to use Agent denied", True)
    )
    parent.use("Agent", subagent_type="x").result("Agent type 'x' not found. Available agents: Plan", True)
    parent.prompt("<task-notification><task-id>b1</task-id><status>failed</status>")
    cli("learn", "--yes")
    assert cli("outcomes", "--json").json == []


def test_runs_that_an_earlier_version_counted_for_merely_ending_become_unknown(project, cli):
    restore(STORES[0], project)
    [database] = Path(paths.state_root()).rglob("history.db")
    reasons = ["the client reports that it completed", "its last call succeeded", "its gates passed"]
    with closing(sqlite3.connect(database)) as connection, connection:
        for at, reason in enumerate(reasons):
            run = json.dumps({"id": str(at), "role": "old", "success": True, "time": at, "reason": reason})
            connection.execute(
                "INSERT INTO outcomes VALUES (?1, 'old', '', '', '', ?1, 1, 0, 0, ?2)", (at, run)
            )
    assert [run["success"] for run in cli("outcomes", "runs", "old", "--json").json] == [True, None, None]
    assert "old: 3 runs, 1 passed, 0 failed, 2 unknown" in cli("status").stdout
