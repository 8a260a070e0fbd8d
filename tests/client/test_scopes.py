"""Where lessons apply, under the real client."""

import json
import re
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from tests.client.driver import TOOLS, bash, tool
from tests.support import git


def test_a_mistake_about_the_machine_is_in_the_first_request_in_a_new_repository(client, cli, enter):
    (enter("shop") / "a.txt").write_text("one\n")
    first = client([bash("cat --numbers a.txt"), bash("cat --number a.txt")])
    assert [failed for _, failed in first.results()] == [True, False]
    [lesson] = cli("list", "--global", "--json").json
    assert "--numbers" in lesson["lesson"]
    blog = enter("blog")
    (blog / "b.txt").write_text("two\n")
    assert lesson["lesson"] in client([bash("cat --number b.txt")], cwd=blog).seen(0)
    assert cli("why", lesson["id"], "--json").json["counts"]["held"] == 1
    assert faults.read() == []


@pytest.fixture
def schema_lessons(client, cli, add, project):
    """A lesson on reading a file of `db/`, and a guard against writing one."""
    (project / "db").mkdir()
    (project / "db/schema.sql").write_text("-- generated\n")
    git(project, "add", ".")
    git(project, "commit", "-qm", "Add the schema")
    add("The schema is generated.", "post-tool", "--match-paths", "db/*.sql", "--match-tools", "Read")
    cli(
        "guard", add("Write a migration.", "post-tool", "--match-paths", "db/*.sql", "--match-tools", "Write")
    )


def assert_both_held(run, index, project):
    (denial, denied) = run.results(index)[-1]
    assert denied and "Write a migration." in denial
    assert "The schema is generated." in run.seen(index)
    assert not list(project.rglob("new.sql"))


def test_path_lessons_and_guards_hold_after_entering_a_worktree(client, project, schema_lessons):
    db = project / ".claude/worktrees/side/db"
    steps = [
        tool("EnterWorktree", name="side"),
        tool("Read", file_path=str(db / "schema.sql")),
        tool("Write", file_path=str(db / "new.sql"), content="x"),
    ]
    run = client(steps, allowed_tools=f"{TOOLS},EnterWorktree")
    assert [failed for _, failed in run.results()[:2]] == [False, False]
    assert_both_held(run, -1, project)


def test_they_hold_in_a_subagent_with_a_worktree_of_its_own(client, project, schema_lessons):
    task = tool(
        "Agent",
        description="Look",
        prompt="SUBTASK: look",
        subagent_type="general-purpose",
        isolation="worktree",
    )
    steps = [
        bash("pwd"),
        tool("Read", file_path="db/schema.sql"),
        tool("Write", file_path="db/new.sql", content="x"),
    ]
    run = client([task], branches={"SUBTASK": [*steps, "Looked."]})
    last = max(at for at, each in enumerate(run.requests) if "SUBTASK" in json.dumps(each["messages"][0]))
    assert "/.claude/worktrees/" in run.results(last)[0][0]
    assert_both_held(run, last, project)


@pytest.mark.parametrize("has_claude_md", [True, False])
def test_a_lesson_is_left_out_exactly_if_the_client_loads_a_file_that_has_it(
    client, cli, add, project, has_claude_md
):
    config = Path(paths.claude_config_dir())
    memory = config / "projects" / re.sub("[^A-Za-z0-9]", "-", str(project)) / "memory"
    heads = {
        config / "CLAUDE.md": "",
        config / "rules/own.md": "",
        memory / "MEMORY.md": "",
        memory / "other.md": "",
        project / "AGENTS.md": "",
        project / "docs/imported.md": "",
        project / "docs/quoted.md": "",
        project / "web/CLAUDE.md": "",
        project / ".claude/rules/deep/all.md": "",
        project / ".claude/rules/some.md": "---\npaths:\n  - src/**\n---\n",
    }
    if has_claude_md:
        heads |= {
            project / "CLAUDE.md": "@docs/imported.md `@docs/quoted.md`\n\n",
            project / "CLAUDE.local.md": "",
        }
    cli("config", "set", "learn.maxInject", "20")
    for number, (path, head) in enumerate(heads.items()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{head}Mind rule {number}.\n")
        add(f"Mind rule {number}.")
    seen = client(["Hello."]).seen(0)
    assert {path: seen.count(f"Mind rule {number}.") for number, path in enumerate(heads)} == dict.fromkeys(
        heads, 1
    )
