"""Uses every command, route and MCP tool on a filled store, and notes what each one offers.

Run by a released version, `python -m tests.compatibility.record` writes released.json, which later
versions are held to. Given a file name, it writes every output there in full, to compare by hand.
"""

import asyncio
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import click
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from hotstove.cli.main import hotstove
from tests.benchmarks.workload import new_project, throwaway_home
from tests.fixtures.stores import STORES, restore
from tests.fixtures.write import NOTE
from tests.support import HOTSTOVE, HookRunner, mistake

RELEASED = Path(__file__).with_name("released.json")

# Run twice each, with and without --json. MINED and QUEUED stand for ids.
READING = """
list | list --all | list --forgotten | list --plugin plugin | list --profile release | show run-make
why run-make | why MINED | why --command 'git push' | why --prompt 请部署 | review | guard | status
status --profile release | doctor | remember --list | probe 'make schema migration' | probe --gaps
search refunds | search 'schema gateway' | memory | memory list --all | memory show first
memory consolidate --dry-run | knowledge list | knowledge show tokens | evidence | evidence list
evidence sources --session first | profile list --all | profile drafts | profile show | profile health
profile validate release | outcomes | outcomes runs | outcomes tools | skills | approvals | friction --path
config get | config get learn | replay | learn --dry-run --since all | optimize reviewer
optimize reviewer --history | capture --dry-run drill.md | maintain --plugin plugin | harvest --dry-run
export --dry-run | export --format echoes --dry-run | install --dry-run --client codex --grant-learnings
uninstall --dry-run | demo | sync --dry-run | doctor --repair --dry-run | forget run-make --dry-run
"""
WRITING = """
add --lesson 'Pull first.' --on post-tool --match-commands 'git push' --evidence pr:1 | edit pull --budget 2
guard pull | unguard pull | forget pull | restore pull | review --accept QUEUED | remember 'CI uses Go.'
remember --remove ci-uses | probe 'How is it shipped?' --lesson 'Use make ship.' --on session-start
reflect --summary 'Carts expire after a day.' | memory restore first | knowledge add --slug keys note.md
knowledge remove keys | evidence require --session later | profile create night --purpose Sleep --role owl
profile edit night --purpose Rest | profile promote night | profile use night | profile archive night
outcomes record reviewer failure | signal intent app.py | signal status | signal blocked review
signal artifact | signal feedback Broken | signal verified | signal learn other Title {} | capture drill.md
config set learn.maxInject 4 | learn --watch | learn --unwatch | learn --yes --echoes --since all | export
import --yes team.md | status --html page.html | optimize reviewer --apply | optimize reviewer --rollback
uninstall
"""
TOOLS = {
    "lessons_probe": {"question": "make schema migration"},
    "search": {"query": "refunds"},
    "lesson_add": {"lesson": "Count in cents.", "on": "session-start", "evidence": "pr:7", "confirm": True},
    "knowledge_add": {"slug": "more", "content": NOTE, "confirm": True},
    "outcomes_record": {"role": "tester", "success": True, "confirm": True},
    "scope_create": {"name": "draft", "confirm": True},
    "scope_archive": {"name": "draft", "confirm": True},
}
FILES = {
    "plugin/.claude-plugin/plugin.json": '{"name": "linter", "version": "1.3.0", "repository": "a/linter"}',
    ".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n---\nReview it.\n",
    "drill.md": "# Slow carts\n## Result\nAn index was missing.\n## Prevention\n- Run `make explain`.\n",
    "team.md": "## tabs\n- lesson: Indent with tabs.\n- on: session-start\n",
    "note.md": NOTE,
}


def fill(project):
    restore(STORES[0], project)
    for name, text in FILES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    run("install --mcp", "outcomes record reviewer failure", "outcomes record reviewer failure")
    hook = HookRunner(project)
    for session in ("fourth", "fifth"):
        hook("SessionStart", session_id=session, source="startup")
        transcript = mistake(project, session=session, start=time.time() + 1)
        transcript.use("Skill", skill="ship").result("Loaded.")
        transcript.use("Grip").result("<tool_use_error>Error: No such tool available: Grip", error=True)
        hook("PermissionRequest", session_id=session, tool_name="Bash", tool_input={"command": "git push"})
        hook.stop(transcript.reply("The cart is rounded correctly now."))


def run(*lines):
    results = [CliRunner().invoke(hotstove, shlex.split(line), catch_exceptions=False) for line in lines]
    return {"exit": results[-1].exit_code, "output": results[-1].stdout, "errors": results[-1].stderr}


def commands(script, *suffixes):
    mined, queued = (
        json.loads(run(f"{listing} --json")["output"])[0]["id"]
        for listing in ("list --source learn:cli", "review")
    )
    return {
        line + suffix: run(line.replace("MINED", mined).replace("QUEUED", queued) + suffix)
        for line in filter(None, map(str.strip, re.split(r"[|\n]", script)))
        for suffix in suffixes
    }


def routes():
    server = subprocess.Popen([HOTSTOVE, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        address, token = re.search(r"(http://\S+)/\?token=(\S+)", server.stdout.readline()).groups()
        queued = json.loads(run("review --json")["output"])[-1]["id"]
        bodies = {
            "/": None,
            "/publish": {"type": "agent.artifact", "agent_id": "a", "payload": {"status": "done"}},
            "/messages/b": None,
            "/log": None,
            "/review/dismiss": {"id": queued},
            "/review/accept": {"id": "absent"},
            "/review/settle": {"id": "absent"},
        }
        return {f"route {path}": ask(address + path, token, body) for path, body in bodies.items()}
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate()


def ask(url, token, body):
    headers = {"Content-Type": "application/json", "X-Hotstove-Token": token}
    request = urllib.request.Request(url, body and json.dumps(body).encode(), headers)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return {"exit": response.status, "output": response.read().decode()}


async def tools():
    found = {}
    async with Client(
        StdioServerParameters(command=str(HOTSTOVE), args=["mcp"], env=dict(os.environ))
    ) as client:
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
        for name in [*TOOLS, *sorted(listed.keys() - TOOLS.keys())]:
            result = await client.call_tool(name, TOOLS.get(name, {}))
            found[f"tool {name}"] = {"exit": int(result.is_error), "output": result.content[0].text}
            found[f"arguments of {name}"] = {"output": json.dumps(listed[name].input_schema)}
    return found


def options(command=hotstove, name="hotstove"):
    flags = [flag for each in command.params for flag in each.opts + each.secondary_opts if flag[0] == "-"]
    choices = [
        f"{each.opts[0]}={choice}" for each in command.params for choice in getattr(each.type, "choices", ())
    ]
    found = {name: {"output": json.dumps(dict.fromkeys(flags + choices))}}
    context = click.Context(command)
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= options(command.get_command(context, child), f"{name} {child}")
    return found


def outputs(project):
    """`project` is the working directory, a new repository in a new home."""
    fill(project)
    found = options() | commands(READING, "", " --json") | routes() | asyncio.run(tools())
    return found | commands(WRITING, " --json")


def keys(value, path=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, path + "[]")}
    if isinstance(value, dict):
        return {
            key for name, item in value.items() for key in {f"{path}.{name}", *keys(item, f"{path}.{name}")}
        }
    return set()


def interface(found):
    """For each use, its exit code and the path of every JSON key. Values and wording are left out."""
    result = {}
    for use, each in found.items():
        try:
            offered = keys(json.loads(each["output"]))
        except ValueError:
            offered = set()
        leaves = {
            key for key in offered if not any(other.startswith((key + ".", key + "[")) for other in offered)
        }
        result[use] = {"keys": offered, "leaves": sorted(leaves), "exit": each.get("exit", 0)}
    return result


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute() if sys.argv[1:] else None
    with throwaway_home() as home:
        os.chdir(new_project(home, "shop"))
        recorded = outputs(home / "shop")
    if target:
        parts = [f"=== {use}\n" + "\n".join(map(str, each.values())) for use, each in recorded.items()]
        target.write_text("\n".join(parts).replace(str(home), "~"))
    else:
        rows = [
            f"{json.dumps(use)}: {json.dumps([each['exit'], ' '.join(each['leaves'])])}"
            for use, each in interface(recorded).items()
        ]
        RELEASED.write_text("{\n" + ",\n".join(rows) + "\n}\n")
