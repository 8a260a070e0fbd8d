"""A feature or a client is one folder: adding or removing it changes no other file."""

import json
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing

import pytest

from hotstove.base import faults
from hotstove.base.discovery import load, package_names
from hotstove.cli.main import command_modules
from hotstove.core.extensions import owners
from tests.support import Transcript

NAPS = {
    "__init__.py": '"""Counts calls to `sleep`."""',
    "settings.py": """
from hotstove.core.settings import Settings

class NapSettings(Settings):
    SECTION = "naps"
    enabled: bool = True

def is_on(store):
    return store.config[NapSettings].enabled
""",
    "migrations/001_naps.sql": "CREATE TABLE naps (command TEXT NOT NULL);",
    "tables.py": """
def add(store, command):
    store.history.write("INSERT INTO naps VALUES (?)", command)

def count(store):
    return store.history.value("SELECT count(*) FROM naps")
""",
    "detect_naps.py": """
from hotstove.core.events import Call
from hotstove.core.finding import Finding

def detect(events, memo):
    sleeps = [each for each in events if isinstance(each, Call) and each.command.startswith("sleep")]
    return [
        Finding(detector="naps", id=call.id, key="sleep", type="Nap", subject="sleep", score=0.5,
                pattern="Waits by sleeping", lesson="Poll; do not sleep.", failed=call.command)
        for call in sleeps
    ], None
""",
    "on_events.py": """
from hotstove.features.naps import tables

def on_events(store, batch, now):
    for finding in batch.findings:
        if finding.detector == "naps":
            tables.add(store, finding.failed)
""",
    "on_stop.py": """
from hotstove.features.naps import tables

def on_stop(store, event, now):
    return f"{tables.count(store)} naps"
""",
    **{
        f"{name}.py": f"""
from hotstove.core.hook_event import HookReply

def {name}(*_):
    return HookReply("naps: {name}")
"""
        for name in ("on_start", "on_prompt", "on_tool")
    },
    "on_status.py": """
from hotstove.features.naps import tables
from hotstove.reports.parts import ReportPart, StatusRow

def on_status(store, now, profile):
    return ReportPart(fields={"naps": tables.count(store)}, rows=[StatusRow("Naps", ["some"])], has_data=True)
""",
    "on_doctor.py": """
from hotstove.reports.health import Check

def on_doctor(store, now):
    return [Check("naps", "ok", "well rested")]
""",
    "commands/naps.py": """
import click
from hotstove.cli.options import current_store
from hotstove.features.naps import tables

SECTION = "Rest"

@click.command("naps")
def command():
    click.echo(tables.count(current_store()))
""",
}
# Its sessions are rows of one database.
TOY = {
    "__init__.py": "",
    "payloads.py": """
from hotstove.core.hook_event import HookEvent

def hook_event(payload): return HookEvent(**payload)
def reply(event, reply): return {"say": reply.context or reply.message}
""",
    "transcript.py": """
import json, os, sqlite3
from hotstove.clients.history import ClientHistory, HistoryPage, SessionFile
from hotstove.core.events import Call

DATABASE = os.path.expanduser("~/toy.db")

def rows(sql, *values): return sqlite3.connect(DATABASE).execute(sql, values).fetchall()

class ToyHistory(ClientHistory):
    def addresses(self): return [f"{DATABASE}#{id}" for (id,) in rows("SELECT DISTINCT session FROM calls")]
    def in_folder(self, folder): return []
    def recognises(self, address): return address.startswith(DATABASE)
    def stat(self, address): return SessionFile(1, os.path.getmtime(DATABASE))
    def read(self, address, cursor="", size=0):
        session = address.partition("#")[2]
        unread = "SELECT rowid, call FROM calls WHERE session = ? AND rowid > ?"
        for row, call in rows(unread, session, int(cursor or 0)):
            event = Call(id=str(row), session=session, tool="sh", kind="shell", **json.loads(call))
            yield HistoryPage([event], str(row), 0, 1)

HISTORY = ToyHistory()
""",
    "install.py": """
from pathlib import Path
from hotstove.clients.setup import ClientSetup

class ToySetup(ClientSetup):
    title, scopes, grant_keys = "Toy", ("user",), ("writable",)
    templates = ("codex-hooks.json", "codex-opt-in-hooks.json")

    def user_folder(self): return Path.home() / ".toy"
    def grant_file(self, scope, project): return self.user_folder() / "sandbox.json"

SETUP = ToySetup()
""",
}
WITHOUT_A_FEATURE = """
import json, os
from click.testing import CliRunner
from starlette.testclient import TestClient
from hotstove.base import faults
from hotstove.cli.main import command_modules, hotstove
from tests.support import HookRunner, mistake

def run(line):
    result = CliRunner().invoke(hotstove, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, (line, result.output)
    return result.stdout

hook = HookRunner(os.getcwd())
id = json.loads(run("add --lesson Hurry. --on session-start --evidence pr:1 --json"))["id"]
for session in ("first", "second"):
    hook.stop(mistake(os.getcwd(), session=session))
assert len(hook("SessionStart", source="startup").lessons) == 2
for line in ("--help", "learn --yes", "list", f"why {id}", "status", "search hurry", "config get", "review"):
    run(line)
if "serve" in command_modules():
    from hotstove.features.web.app import create_app
    page = TestClient(create_app(os.getcwd(), "token"), base_url="http://localhost").get("/")
    assert "Hurry." in page.text
if "mcp" in command_modules():
    from hotstove.features.mcp.server import create_server
    create_server(os.getcwd())
assert faults.read() == []
print(json.dumps(command_modules()))
"""


@pytest.mark.parametrize("feature", package_names("hotstove.features"))
def test_removing_a_folder_removes_that_feature_and_those_that_need_it(library, feature):
    shutil.rmtree(library.root / "features" / feature)
    gone = [owner for owner in owners() if feature in (owner, *getattr(load(owners()[owner]), "NEEDS", ()))]
    left = {name: module for name, module in command_modules().items() if module.split(".")[2] not in gone}
    assert json.loads(library.python("-c", WITHOUT_A_FEATURE)) == left


def test_a_feature_in_one_folder_joins_a_store_that_exists(add, cli, hook, project, library):
    add("Be brief.")
    hook.stop(Transcript(project).prompt("look").bash("ls"))
    hook.bash("ls")
    library.add({f"features/naps/{name}": text for name, text in NAPS.items()})
    assert hook.stop(Transcript(project).prompt("wait for it").bash("sleep 30")).message == "1 naps"
    assert hook("SessionStart", source="startup").context.endswith("naps: on_start")
    assert hook("UserPromptSubmit", prompt="go").context == "naps: on_prompt"
    assert hook.bash("ls").context == "naps: on_tool"
    assert library.cli("naps") == "1\n" and "Rest" in library.cli("--help")
    assert library.json("status")["naps"] == 1 and "Naps" in library.cli("status")
    assert "well rested" in library.cli("doctor", code=1)
    library.cli("learn", "--detector", "naps", "--yes")
    assert "Poll; do not sleep." in library.cli("list")

    library.cli("config", "set", "naps.enabled", "false")
    assert (
        hook.stop(Transcript(project).prompt("again").bash("sleep 30")).output == hook.bash("ls").output == {}
    )
    assert library.cli("naps") == "1\n"
    assert "Be brief." in cli("list").stdout  # Without the feature, its table does no harm.


def test_a_client_whose_history_is_a_database(home, project, library):
    def hook(script, **payload):
        folders = [library.root.parent, sysconfig.get_path("purelib")]
        argv = [sys.executable, "-I", "-S", library.root.parents[1] / f"hooks/{script}.py", "toy", *folders]
        done = subprocess.run(argv, input=json.dumps(payload).encode(), capture_output=True, check=True)
        return json.loads(done.stdout)["say"]

    def store(session, **call):
        with closing(sqlite3.connect(home / "toy.db")) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS calls (session, call)")
            database.execute(
                "INSERT INTO calls VALUES (?, ?)", (session, json.dumps(call | {"cwd": str(project)}))
            )

    library.add({f"clients/toy/{name}": text for name, text in TOY.items()})
    failure = {"command": "python a.py", "output": "sh: python: command not found"}
    stop = {"name": "stop", "session": "a", "transcript": f"{home}/toy.db#a"}
    store("a", status="failed", time=1, **failure)
    assert hook("stop", **stop) == ""
    store("a", status="ok", time=2, command="python3 a.py")
    assert "`python3`" in hook("stop", **stop)
    assert "`python3`" in hook(
        "post_tool_use", name="post-tool", session="b", kind="shell", failed=True, **failure
    )
    store("c", status="failed", time=3, **failure)
    scan = library.json("learn", "--since", "all", "--yes")
    assert (scan["sessions"], scan["bytes_read"], faults.read()) == (2, 1, [])

    plan = library.json("install", "--client", "toy", "--grant-learnings", "--dry-run")
    assert {str(home / ".toy/hooks.json"), str(home / ".toy/sandbox.json")} <= {
        each["file"] for each in plan["files"]
    }
