"""Builders that tests share: hook processes, and transcripts shaped as Claude Code writes them."""

import json
import os
import shutil
import subprocess
import sysconfig
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from hotstove_installers import forms, launcher, registration

HOTSTOVE = Path(sysconfig.get_path("scripts")) / ("hotstove.exe" if paths.WINDOWS else "hotstove")
_POWERSHELL = shutil.which("pwsh")
EVENTS = [
    "SessionStart",
    "SubagentStart",
    "UserPromptSubmit",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SessionEnd",
]


def git(root, *arguments):
    if paths.WINDOWS and not shutil.which("git"):
        return _without_git(root, *arguments)
    return subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True, text=True).stdout


def _without_git(root, *arguments):
    """Wine has none, so the two files that hotstove reads are written by hand."""
    match arguments:
        case ("init", "-q"):
            Path(root, ".git").mkdir()
            Path(root, ".git/HEAD").write_text("ref: refs/heads/main\n")
            Path(root, ".git/description").touch()
        case ("remote", "add" | "set-url", "origin", url):
            Path(root, ".git/config").write_text(f'[remote "origin"]\n\turl = {url}\n')
        case _:
            pytest.skip("It needs git.")


def stored_entry(event):
    """As `install` writes it on this system, at user scope."""
    usual = (registration.template("claude") | registration.template("claude", opt_in=True))[event]
    return forms.in_form("direct" if paths.WINDOWS else "usual", usual, "claude")


def stored_command(event):
    return stored_entry(event)["command"]


def fake_claude(folder, version):
    name, start = ("claude.cmd", "@") if paths.WINDOWS else ("claude", "#!/bin/sh\n")
    Path(folder, name).write_text(f"{start}echo {version}\n")
    Path(folder, name).chmod(0o755)


def powershell():
    """The start of its command line."""
    if not _POWERSHELL:
        pytest.skip("It needs PowerShell: put `pwsh` on PATH.")
    return [_POWERSHELL, "-NoProfile", "-NonInteractive"]


def stored_text(names=False):
    """Every byte under the state folder."""
    files = [path for path in Path(paths.state_root()).rglob("*") if path.is_file()]
    return "\n".join(f"{path}\n" * names + path.read_bytes().decode("utf-8", "replace") for path in files)


@dataclass
class HookResult:
    output: dict

    @property
    def context(self):
        return self.output.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def lessons(self):
        """The lesson lines, without their heading."""
        return (
            self.context.partition("\n\n")[0].splitlines()[1:]
            if self.context.startswith("hotstove lessons")
            else []
        )

    @property
    def message(self):
        return self.output.get("systemMessage", "")


class HookRunner:
    """Each run must exit 0 with a silent stderr and, unless `faulty`, log no fault."""

    def __init__(self, project):
        self.project = project
        launcher.write()

    def __call__(self, event, *, faulty=False, env=None, raw=None, **fields):
        before = [] if faulty else faults.read()
        process = self.start(event, env=env, cwd=fields.get("cwd"))
        result = self.finish(process, self.payload(event, **fields) if raw is None else raw)
        assert faulty or not (logged := faults.read()[len(before) :]), logged
        return result

    def bash(self, command, output="", error=None, **fields):
        """A Bash call that succeeded or, given `error`, failed."""
        outcome = (
            {"error": f"Exit code 1\n{error}"}
            if error
            else {"tool_response": {"stdout": output, "stderr": ""}}
        )
        event = "PostToolUseFailure" if error else "PostToolUse"
        call = {
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_use_id": f"toolu_{uuid.uuid4().hex}",
        }
        return self(event, **call | outcome | fields)

    def stop(self, transcript, event="Stop", **fields):
        return self(event, session_id=transcript.session, transcript_path=str(transcript.path), **fields)

    def payload(self, event, **fields):
        base = {"session_id": "s1", "transcript_path": "/absent.jsonl", "cwd": str(self.project)}
        return json.dumps(base | {"hook_event_name": event} | fields, default=str).encode() + b"\n"

    def start(self, event, env=None, cwd=None):
        directory = str(cwd or self.project)
        return subprocess.Popen(
            forms.argv(stored_entry(event)),
            cwd=directory,
            env=os.environ | {"CLAUDE_PROJECT_DIR": directory} | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    @staticmethod
    def finish(process, payload=None):
        stdout, stderr = process.communicate(payload, timeout=60)
        assert (process.returncode, stderr) == (0, b"")
        return HookResult(json.loads(stdout) if stdout else {})


class Transcript:
    """Appends records to where the client would keep them. Each record is a second after the last."""

    def __init__(self, cwd, session=None, agent=None, start=None, branch="main", path=None):
        self.cwd, self.agent, self.branch = str(cwd), agent, branch
        self.session = session or str(uuid.uuid4())
        self.time = start or time.time() - 3600
        name = f"{self.session}/subagents/agent-{agent}.jsonl" if agent else f"{self.session}.jsonl"
        folder = "".join(char if char.isascii() and char.isalnum() else "-" for char in self.cwd)[:200]
        self.path = Path(path or Path(paths.claude_config_dir(), "projects", folder, name))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()

    def record(self, type, **fields):
        self.time += 1
        stamp = (
            datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        )
        record = {"type": type, "uuid": str(uuid.uuid4()), "sessionId": self.session, "timestamp": stamp}
        record |= {"cwd": self.cwd, "gitBranch": self.branch, "isSidechain": bool(self.agent)}
        record |= {"agentId": self.agent} if self.agent else {}
        with self.path.open("a") as file:
            file.write(json.dumps(record | fields) + "\n")
        return self

    def prompt(self, text, **fields):
        return self.record(
            "user", **{"message": {"role": "user", "content": text}, "origin": {"kind": "human"}} | fields
        )

    def reply(self, text):
        return self._assistant({"type": "text", "text": text})

    def use(self, tool, **arguments):
        """A call with no result yet. Its id is `last_call`."""
        self.last_call = f"toolu_{uuid.uuid4().hex[:24]}"
        return self._assistant({"type": "tool_use", "id": self.last_call, "name": tool, "input": arguments})

    def result(self, text="", error=False, call=None, **fields):
        block = {
            "type": "tool_result",
            "tool_use_id": call or self.last_call,
            "content": text,
            "is_error": error,
        }
        return self.record("user", message={"role": "user", "content": [block]}, **fields)

    def bash(self, command, output="", code=0):
        return self.use("Bash", command=command).result(
            f"Exit code {code}\n{output}" if code else output, bool(code)
        )

    def edit(self, path, old, new):
        return self.use(
            "Edit", file_path=os.path.join(self.cwd, path), old_string=old, new_string=new
        ).result("Updated.")

    def _assistant(self, block):
        return self.record(
            "assistant",
            message={"id": f"msg_{uuid.uuid4().hex[:24]}", "role": "assistant", "content": [block]},
        )


def mistake(project, **options):
    """A session that runs `python`, which is missing, and then `python3`."""
    transcript = Transcript(project, **options).prompt("run it")
    transcript.bash("python app.py", "/bin/bash: line 1: python: command not found", code=127)
    return transcript.bash("python3 app.py", "hello").reply("It prints hello now, under python3.")
