"""Run the real Claude Code client against a scripted model, offline.

Each step is one reply of the model: a string ends the turn, `bash(...)` or `tool(...)` calls a tool, and a
list holds several blocks (parallel calls). When the steps run out the model says "Done.".

The client is the binary inside the pinned claude-agent-sdk, never one from PATH. It gets a dummy key and
a network namespace that has only loopback. The scripted commands really run, so give it throwaway folders.
"""

import functools
import importlib.util
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.client.model import ScriptedModel

CHECKOUT = Path(__file__).parents[2]
TOOLS = "Bash,Read,Edit,Write,Agent,Skill"


def tool(name, /, **arguments):
    return {"name": name, "input": arguments}


def bash(command, **arguments):
    return tool("Bash", command=command, **arguments)


@dataclass
class Run:
    requests: list  # Request bodies of the agent loop, subagents' included, in order.
    side: list  # Titles, compaction and the like.
    returncode: int
    stdout: str
    stderr: str

    def __getitem__(self, field):
        return getattr(self, field)

    def seen(self, index=-1):
        """All that the model was sent in one request. Where hook context sits varies with the model."""
        return "\n".join(_strings([self.requests[index].get("system"), self.requests[index]["messages"]]))

    def results(self, index=-1):
        """The tool results in one request, as (text, is_error)."""
        messages = (message["content"] for message in self.requests[index]["messages"])
        blocks = (block for content in messages if isinstance(content, list) for block in content)
        return [
            ("\n".join(_strings(block["content"])), bool(block.get("is_error")))
            for block in blocks
            if block["type"] == "tool_result"
        ]


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([item for key, item in value.items() if key != "type"])
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def bundled_client():
    return Path(importlib.util.find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"


@functools.cache
def isolation():
    """The command prefix that makes a network namespace, or None where none can be made."""
    unshare = shutil.which("unshare")
    for flags in ("-n", "-rn") if unshare else ():
        if subprocess.run([unshare, flags, "true"], capture_output=True).returncode == 0:
            return [unshare, flags]
    return None


def drive(
    steps,
    project,
    config,
    *,
    prompt="go",
    typing=(),
    branches=None,
    allowed_tools=TOOLS,
    args=(),
    env=None,
    timeout=90,
):
    """One session. `branches={"MARKER": steps}` scripts the subagent whose task holds MARKER.

    It runs in print mode or, given `typing`, in the terminal UI: see keyboard.py.
    """
    mode = [] if typing else ["-p"]
    job = {
        "steps": steps,
        "branches": branches or {},
        "argv": [str(bundled_client()), *mode, "--allowedTools", allowed_tools, *map(str, args)],
        "cwd": str(project),
        "env": {"CLAUDE_CONFIG_DIR": str(config)} | {name: str(value) for name, value in (env or {}).items()},
        "prompt": prompt,
        "typing": typing,
        "timeout": timeout,
    }
    command = [*isolation(), sys.executable, "-m", "tests.client.driver"]
    inner = subprocess.run(command, cwd=CHECKOUT, input=json.dumps(job), capture_output=True, text=True)
    assert inner.returncode == 0, inner.stderr
    return Run(**json.loads(inner.stdout))


def loopback_up():
    """`ip link set lo up`, without iproute2."""
    import fcntl  # Windows has none, and every test imports this file.

    set_flags, up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


def _session(job, scratch):
    loopback_up()
    model = ScriptedModel(job["steps"], job["branches"])
    env = {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        **dict.fromkeys(["HOME", "TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"], scratch),
        "ANTHROPIC_API_KEY": "dummy-key",
        "ANTHROPIC_BASE_URL": model.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        **job["env"],
    }
    if job["typing"]:
        from tests.client import keyboard  # It needs termios, which Windows lacks.

        return Run(model.requests, model.side, *keyboard.session(job, env), "")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    client = subprocess.Popen(
        job["argv"],
        cwd=job["cwd"],
        env=env,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
        **pipes,
    )
    try:
        stdout, stderr = client.communicate(job["prompt"], timeout=job["timeout"])
    except subprocess.TimeoutExpired:
        client.terminate()  # Gently at first, so that it stops its background commands.
        try:
            stdout, stderr = client.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            os.killpg(client.pid, signal.SIGKILL)
            stdout, stderr = client.communicate()
    return Run(model.requests, model.side, client.returncode, stdout, stderr)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        json.dump(vars(_session(json.load(sys.stdin), folder)), sys.stdout)
