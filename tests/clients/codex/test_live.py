"""hotstove under the real Codex CLI."""

import json
import os

import pytest

from hotstove.base import faults
from hotstove.clients import history
from hotstove.clients.codex import transcript
from hotstove.core.events import Call
from tests.client.driver import bash, isolation
from tests.clients.codex import driver
from tests.clients.codex.driver import SCRIPTING_MODEL, patch, script, shell, tool
from tests.clients.codex.record import FIX, MISTAKE, SPAWN
from tests.support import HOTSTOVE

pytestmark = pytest.mark.skipif(
    not driver.CODEX, reason="HOTSTOVE_TEST_CODEX does not name a Codex CLI to test with."
)
HEADING = "hotstove lessons from earlier work"


@pytest.fixture
def codex(home, project, cli):
    """`codex(steps)` runs a session, and returns the lessons that the model had in each request."""
    assert isolation(), "Codex runs only in a network namespace, and `unshare -n` cannot make one here."
    cli("install", "--client", "codex")

    def run(steps, **options):
        env = {name: value for name, value in os.environ.items() if name.startswith(("XDG_", "HOTSTOVE_"))}
        env |= {"HOME": str(home), "CODEX_HOME": str(home / ".codex")}
        requests = driver.drive(steps, project, env, **options)
        assert faults.read() == []
        inputs = [[json.dumps(item) for item in request["input"]] for request in requests]
        return ["\n".join(item for item in items if HEADING in item) for items in inputs]

    return run


def test_a_mistake_under_codex_is_learned_and_delivered_under_both_clients(codex, client, cli):
    assert not any(codex([script(shell(MISTAKE)), script(shell(FIX))], model=SCRIPTING_MODEL))
    [lesson] = cli("list", "--json").json
    assert "--porcelain" in lesson["lesson"]

    before, after = codex([script(shell(MISTAKE))], model=SCRIPTING_MODEL)
    assert after.count(lesson["lesson"]) == before.count(lesson["lesson"]) + 1
    run = client([bash(MISTAKE)])
    assert run.seen(1).count(lesson["lesson"]) == run.seen(0).count(lesson["lesson"]) + 1


def test_a_mistake_under_claude_code_is_delivered_under_codex(codex, client, cli):
    client([bash(MISTAKE), bash(FIX)])
    [lesson] = cli("list", "--json").json
    before, after = codex([shell(MISTAKE)])
    assert after.count(lesson["lesson"]) == before.count(lesson["lesson"]) + 1


def test_each_trigger_fires_at_its_moment(codex, add):
    add("OPENING", "session-start")
    add("PROMPT", "prompt-submit", "--match-terms", "tax")
    add("FAILURE", "post-tool", "--match-errors")
    add("PATCH", "post-tool", "--match-paths", "*.sql")
    steps = [shell("grep absent /dev/null"), shell("exit 3"), patch("*** Add File: a.sql", "+x")]
    told = codex(steps, prompt="Fix the tax.")
    first = {
        word: [word in each for each in told].index(True)
        for word in ("OPENING", "PROMPT", "FAILURE", "PATCH")
    }
    assert first == {"OPENING": 0, "PROMPT": 0, "FAILURE": 2, "PATCH": 3}


def test_a_subagent_is_told_and_learned_from(codex, add, cli, project):
    add("OPENING", "session-start")
    child = [shell(MISTAKE), shell(FIX), shell("touch finished")]
    waiting = shell("until [ -e finished ]; do sleep 0.1; done", yield_time_ms=30_000)
    told = codex([SPAWN, waiting], branches={"Count the files.": child})
    assert len(told) >= 6 and all("OPENING" in each for each in told)
    assert any("--porcelain" in lesson["lesson"] for lesson in cli("list", "--json").json)


def test_a_subagent_of_a_reverted_thread_is_learned_from(codex, cli):
    codex([])
    [first] = transcript.HISTORY.addresses()
    thread = next(history.events(first)).session
    child = [shell(MISTAKE), shell(FIX), shell("touch finished")]
    waiting = shell("until [ -e finished ]; do sleep 0.1; done", yield_time_ms=30_000)
    codex([SPAWN, waiting], branches={"Count the files.": child}, revert=thread, args=["resume", thread])
    assert any(f"{thread}_" in address for address in transcript.HISTORY.addresses())
    assert any("--porcelain" in lesson["lesson"] for lesson in cli("list", "--json").json)


def test_the_mcp_server_opens_the_same_store_as_the_hooks(codex, cli, home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "elsewhere"))
    cli("install", "--client", "codex", "--mcp")
    lesson = {"lesson": "Mine.", "on": ["session-start"], "evidence": ["text:seen"], "confirm": True}
    settings = ["required=true", 'default_tools_approval_mode="approve"', "startup_timeout_sec=80"]
    codex(
        [tool("lesson_add", **lesson) | {"namespace": "mcp__hotstove"}],
        args=[word for setting in settings for word in ("-c", f"mcp_servers.hotstove.{setting}")],
    )
    assert [each["lesson"] for each in cli("list", "--json").json] == ["Mine."]


def test_a_guard_stops_the_call_once(codex, add, cli, project):
    cli("guard", add("Ask before you publish.", "post-tool", "--match-commands", "touch published"))
    codex([shell("touch published"), shell("ls"), shell("touch published")])
    [rollout] = transcript.HISTORY.addresses()
    stopped, listing, repeated = [event for event in history.events(rollout) if isinstance(event, Call)]
    assert (stopped.status, repeated.status) == ("denied-by-hook", "ok")
    assert "Ask before you publish" in stopped.output and "published" not in listing.output


def test_the_grant_lets_a_sandboxed_agent_add_a_lesson(codex, cli, project):
    adding = shell(f"{HOTSTOVE} add --lesson Mine. --on session-start --evidence text:seen >said 2>&1")
    confined = ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"]  # The throwaway home lies there.
    codex([adding], args=confined)
    assert cli("list", "--json").json == [] and "--grant-learnings" in (project / "said").read_text()
    cli("install", "--client", "codex", "--grant-learnings")
    codex([adding], args=confined)
    assert [lesson["lesson"] for lesson in cli("list", "--json").json] == ["Mine."]
