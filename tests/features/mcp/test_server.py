"""The server as the SDK's client and the real Claude Code meet it."""

import asyncio
import json
import os
import shutil
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from hotstove.features.knowledge.research import TEMPLATE
from hotstove.features.mcp.server import create_server
from tests.client.driver import tool
from tests.support import HOTSTOVE, git, stored_text

READING = {
    "lessons_probe": {"question": "How are prices stored?"},
    "search": {"query": "prices"},
    "get_learnings": {},
    "learning_status": {},
    "outcomes_summary": {},
    "scope_show": {"name": "release"},
    "scope_list": {},
    "scope_drafts": {},
    "scope_health": {"name": "release"},
    "sandbox_list": {},
}
WRITING = {
    "lesson_add": {"lesson": "Prices are stored as cents.", "on": ["session-start"], "evidence": ["pr:7"]},
    "knowledge_add": {"slug": "keys", "content": TEMPLATE},
    "outcomes_record": {"role": "reviewer", "success": True},
    "scope_create": {"name": "release", "purpose": "Ship it.", "roles": ["tagger"]},
    "scope_archive": {"name": "release"},
}


@pytest.fixture
def call(project):
    """One call, in this process. It gives the result or, with `fails`, the error's text."""

    async def once(name, arguments):
        async with Client(create_server(str(project))) as client:
            return await client.call_tool(name, arguments)

    def run(name, /, fails=False, **arguments):
        result = asyncio.run(once(name, arguments))
        assert result.is_error == fails, result.content
        return result.content[0].text if fails else result.structured_content

    return run


def test_the_sdk_client_lists_and_calls_every_tool_over_stdio(project):
    async def session():
        command = StdioServerParameters(
            command=str(HOTSTOVE), args=["mcp"], cwd=project, env=dict(os.environ)
        )
        async with Client(command) as client:
            calls = {name: arguments | {"confirm": True} for name, arguments in WRITING.items()} | READING
            results = {name: await client.call_tool(name, arguments) for name, arguments in calls.items()}
            return (await client.list_tools()).tools, results

    tools, results = asyncio.run(session())
    assert {each.name for each in tools} == {*READING, *WRITING}
    assert {each.name for each in tools if each.annotations.read_only_hint} == {*READING}
    assert {each.name for each in tools if "confirm" in each.input_schema["properties"]} == {*WRITING}
    assert [each.name for each in tools if each.annotations.destructive_hint] == ["scope_archive"]
    got = {name: json.loads(result.content[0].text) for name, result in results.items()}
    assert got == {name: result.structured_content for name, result in results.items()}
    id = got["lesson_add"]["lesson"]["id"]
    assert got["lessons_probe"]["lessons"][0]["id"] == got["search"]["results"][0]["id"] == id
    assert got["learning_status"]["research_notes"]["total"] == 1
    assert [(each["role"], each["success_rate"]) for each in got["outcomes_summary"]["roles"]] == [
        ("reviewer", 1)
    ]
    assert (got["scope_create"]["profile"]["state"], got["scope_drafts"]["profiles"]) == ("draft", [])
    assert (
        got["scope_list"]["profiles"] == [got["scope_show"]["profile"]] == [got["scope_archive"]["profile"]]
    )
    assert got["scope_health"]["idle_roles"] == ["tagger"]


@pytest.mark.parametrize("name", WRITING)
def test_a_write_is_refused_without_confirm(call, cli, name):
    cli("profile", "create", "release")
    before = stored_text()
    for confirm in ({}, {"confirm": False}, {"confirm": "yes"}):
        assert "confirm" in call(name, fails=True, **WRITING[name], **confirm)
    assert stored_text() == before


def test_an_added_lesson_is_delivered_on_its_trigger_without_its_secret(call, hook):
    secret = "ghp_" + "a1B2" * 9
    text = f"Deploy with make ship, not {secret}."
    added = call(
        "lesson_add",
        lesson=text,
        on=["post-tool"],
        evidence=["pr:7"],
        match_commands=["git push"],
        confirm=True,
    )
    assert secret not in json.dumps(added) + stored_text()
    assert hook.bash("git status").lessons == []
    assert hook.bash("git push origin").lessons == [added["lesson"]["lesson"]]


def test_parallel_writes_all_land(project, cli):
    async def session():
        async with Client(create_server(str(project))) as client:
            calls = [WRITING["lesson_add"] | {"lesson": f"Rule {n}.", "confirm": True} for n in range(12)]
            await asyncio.gather(*(client.call_tool("lesson_add", arguments) for arguments in calls))

    asyncio.run(session())
    assert len(cli("list", "--json").json) == 12


def test_a_trigger_that_cannot_fire_or_was_not_taken_is_pointed_out(call):
    assert (
        "will not fire"
        in call("lesson_add", **WRITING["lesson_add"], match_errors=True, confirm=True)["warning"]
    )
    assert "stays as it was" in call("lesson_add", **WRITING["lesson_add"], confirm=True)["warning"]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("lesson_add", {"lesson": "x" * 301}, "the limit is 300"),
        ("lesson_add", {"evidence": ["rumour"]}, "KIND:REF"),
        ("lesson_add", {"on": ["never"]}, "session-start"),
        ("lesson_add", {"match_command": ["npm"]}, "no argument 'match_command'. This tool takes lesson,"),
        ("lesson_add", {"budget": 0}, "budget: Input should be greater than or equal to 1. Fix"),
        ("knowledge_add", {"slug": "../keys"}, "cannot be a slug"),
        ("knowledge_add", {"content": "Just prose."}, "no front matter"),
        ("outcomes_record", {"duration": -1}, "not a duration"),
        ("scope_archive", {"name": "absent"}, "no profile 'absent'"),
    ],
)
def test_bad_input_names_its_cause(call, name, change, cause):
    assert cause in call(name, fails=True, **WRITING[name] | change, confirm=True)


def test_arguments_as_a_model_gives_them(call, hook, project):
    call(
        "lesson_add",
        lesson="Regenerate the client.",
        on="post-tool",
        evidence="pr:7",
        match_paths=f"{project}/api/*.yml",
        tags=None,
        confirm=True,
    )
    edit = {"tool_name": "Edit", "tool_input": {"file_path": f"{project}/api/cart.yml"}}
    assert hook("PostToolUse", **edit).lessons == ["Regenerate the client."]
    assert call("scope_create", name="qa", roles="a, b", confirm=True)["profile"]["roles"] == ["a", "b"]
    assert call("scope_show", name=None) == {"profile": None}
    assert "No profile is active" in call("scope_health", fails=True)


def test_a_note_is_found_with_its_recommendation(call, add):
    add("Read the sources.")
    call("knowledge_add", **WRITING["knowledge_add"], source="research", confirm=True)
    [hit] = call("search", query="sources", kind="research")["results"]
    assert (hit["id"], hit["text"]) == ("keys", "What was looked into: What to do.")


def test_get_learnings_has_the_deterministic_sections_even_with_no_report(call, cli):
    headings = ["Conflict events", "Where agents got stuck", "Recovery cycles", "Permission patterns"]
    empty = [{"category": heading, "entries": []} for heading in headings]
    assert call("get_learnings")["sections"] == empty
    cli("config", "set", "friction.enabled", "true")
    body = {"friction": "commits prompt", "occurrences": 3, "suggestion": "allow them"}
    cli("signal", "learn", "tooling_friction", "Commits prompt", json.dumps(body))
    *deterministic, last = call("get_learnings")["sections"]
    assert (deterministic, last["category"], len(last["entries"])) == (empty, "Tooling friction", 1)


def test_a_miss_is_no_error_and_becomes_a_gap(call):
    assert call("lessons_probe", question="How are releases signed?") == {"lessons": []}
    assert call("learning_status")["gaps"]["most_asked"][0]["question"] == "How are releases signed?"


def test_sandbox_list_gives_worktrees_and_grants(call, cli, project):
    git(project, "commit", "-q", "--allow-empty", "-m", "Begin")
    git(project, "worktree", "add", "-q", "-b", "feat/cart", "../a cart")
    git(project, "worktree", "add", "-q", "--detach", "../gone")
    shutil.rmtree(project.parent / "gone")
    assert call("sandbox_list")["grants"] == []
    cli("install", "--grant-learnings")
    listed = call("sandbox_list")
    assert [list(each.values()) for each in listed["worktrees"]] == [
        [str(project), "main", True, True],
        [str(project.parent / "a cart"), "feat/cart", False, True],
        [str(project.parent / "gone"), "", False, False],
    ]
    assert [each["client"] for each in listed["grants"]] == ["claude"]


def test_the_real_client_calls_the_server_that_install_registered(bare_client, add, cli):
    add("Prices are stored as cents.", "prompt-submit", "--match-terms", "unsaid")
    subprocess.run([HOTSTOVE, "install", "--mcp"], check=True, capture_output=True)
    steps = [
        tool("mcp__hotstove__lessons_probe", question="How are prices stored?"),
        tool("mcp__hotstove__outcomes_record", role="reviewer", success=False),
        tool("mcp__hotstove__outcomes_record", role="tester", success=True, confirm=True),
    ]
    found, refused, recorded = bare_client(steps, allowed_tools="mcp__hotstove").results()
    assert "Prices are stored as cents." in found[0] and "confirm=true" in refused[0]
    assert (found[1], refused[1], recorded[1]) == (False, True, False)
    assert [each["role"] for each in cli("status", "--json").json["outcomes"]] == ["tester"]
