"""The whole loop, under the real claude.exe. tests/wine.py names it, and leaves only a loopback network."""

import io
import os
import subprocess
import zipfile

import pytest

from hotstove.base import faults
from hotstove_installers import launcher, trial
from tests.client.driver import Run, tool
from tests.client.model import ScriptedModel
from tests.client.test_loop import HOOK_EVENTS, hook_responses
from tests.support import HOTSTOVE

SHELL = """
import os, sys
if "git status --oneline" in os.environ.get("CLAUDE_CODE_SHELL_LAUNCHER_SCRIPT", ""):
    print("error: unknown option `oneline'")
    sys.exit(129)
"""


@pytest.fixture
def claude(project, monkeypatch):
    program = os.environ.get("WINE_CLAUDE") or pytest.skip("It runs only in the network namespace of Wine.")
    monkeypatch.setattr(trial, "prove", lambda entries: {})

    def run(*arguments, steps=()):
        with ScriptedModel(list(steps), {}) as model:
            env = {
                "ANTHROPIC_API_KEY": "dummy-key",
                "ANTHROPIC_BASE_URL": model.url,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            }
            options = {"capture_output": True, "encoding": "utf-8", "input": "go", "timeout": 200}
            done = subprocess.run([program, *arguments], env=os.environ | env, **options)
            model.shutdown()
        assert done.returncode == 0, done.stdout + done.stderr
        return Run(model.requests, model.side, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def scripted_shell(tmp_path, monkeypatch):
    """PowerShell does not run under Wine. Its stand-in is pip's launcher, with another script in it."""
    program, archive = HOTSTOVE.read_bytes(), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("__main__.py", SHELL)
    (tmp_path / "pwsh.exe").write_bytes(program[: program.rindex(b"PK\x03\x04")] + archive.getvalue())
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)


def session(claude, *steps):
    return claude("-p", "--allowedTools", "Write,PowerShell", *HOOK_EVENTS, steps=steps)


def test_it_learns_delivers_and_guards(claude, scripted_shell, add, cli, project):
    cli("install")
    cli("install", "--scope", "local")
    calls = [tool("PowerShell", command=f"git status {flag}") for flag in ("--oneline", "--short")]
    runs = [session(claude, *calls) for _ in range(2)]
    assert [[failed for _, failed in run.results()] for run in runs] == [[True, False]] * 2
    (lesson,) = cli("list", "--json").json
    assert "--oneline" in lesson["lesson"] and "--short" in lesson["lesson"]

    cli("remember", "The staging database is read-only.")
    cli("guard", add("Prüfe zuerst 数据库.", "post-tool", "--match-paths", "db/*.sql"))
    last = session(claude, tool("Write", file_path=str(project / "DB" / "One.SQL"), content="x"))
    assert lesson["lesson"] in last.seen(0) and last.seen(0).count("staging database") == 1
    [(denial, is_error)] = last.results()
    assert is_error and "Prüfe zuerst 数据库." in denial and not (project / "DB").exists()
    responses = [response for run in (*runs, last) for response in hook_responses(run)]
    assert {(each["outcome"], each["stderr"]) for each in responses} == {("success", "")}
    assert faults.read() == []


def test_a_deleted_interpreter_blocks_nothing(claude, cli, project, monkeypatch):
    monkeypatch.setattr(launcher, "python", lambda: "C:\\gone\\python.exe")
    cli("install")
    run = session(claude, tool("Write", file_path=str(project / "a.txt"), content="x"))
    assert (project / "a.txt").exists() and {each["outcome"] for each in hook_responses(run)} == {"error"}
