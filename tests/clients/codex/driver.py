"""Run the real Codex CLI against a scripted model, offline.

Each step is one reply of the model: a string ends the turn, `shell`, `patch`, `script` or `tool`
makes a call, and a list holds several. When the steps run out the model says "Done.".

The client is the one that HOTSTOVE_TEST_CODEX names, never one from PATH. It gets a dummy key and a network
namespace that has only loopback. The scripted commands really run, so give it throwaway folders.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.client.driver import CHECKOUT, isolation, loopback_up

CODEX = os.environ.get("HOTSTOVE_TEST_CODEX", "")
MODEL = "gpt-5.5"
SCRIPTING_MODEL = "gpt-6.3-astra"  # The default. It can call tools only from a script.


def tool(name, **arguments):
    return {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}


def shell(command, **arguments):
    return tool("exec_command", cmd=command, login=False, **arguments)


def patch(*lines):
    text = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
    return {"type": "custom_tool_call", "name": "apply_patch", "input": text}


def script(*calls):
    lines = [
        f"text(await tools.{call['name']}({call.get('arguments') or json.dumps(call['input'])}));"
        for call in calls
    ]
    return {"type": "custom_tool_call", "name": "exec", "input": "\n".join(lines)}


def drive(steps, project, env, *, prompt="go", branches=None, args=(), model=MODEL, revert=""):
    """One `codex exec` session, with its hooks trusted. Returns the requests that the model was sent.

    `branches={"TASK": steps}` scripts the subagent that is given TASK. `revert` names a thread whose
    turns are undone first.
    """
    job = {"steps": steps, "branches": branches or {}, "model": model, "args": [*args, prompt]}
    job |= {"cwd": str(project), "env": env, "revert": revert}
    command = [*isolation(), sys.executable, "-m", "tests.clients.codex.driver", CODEX]
    inner = subprocess.run(command, cwd=CHECKOUT, input=json.dumps(job), capture_output=True, text=True)
    assert inner.returncode == 0, inner.stderr
    return json.loads(inner.stdout)


class ScriptedModel(ThreadingHTTPServer):
    """The Responses API, on loopback."""

    def __init__(self, steps, branches):
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps, self.branches, self.requests = steps, branches, []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        self.requests.append(request)
        messages = [item for item in request["input"] if item.get("role") == "user" or "recipient" in item]
        prompts = [value for item in messages for value in item["content"][-1].values()]
        steps = next((steps for task, steps in self.branches.items() if task in prompts), self.steps)
        return steps.pop(0) if steps else "Done."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        step = self.server.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        parts = step if isinstance(step, list) else [step]
        response = {"id": f"resp_{uuid.uuid4().hex}"}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        events = [
            {"type": "response.created", "response": response},
            *({"type": "response.output_item.done", "item": _item(part)} for part in parts),
            {"type": "response.completed", "response": response | {"usage": usage}},
        ]
        data = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _item(part):
    if isinstance(part, str):
        content = [{"type": "output_text", "text": part}]
        return {"type": "message", "role": "assistant", "id": f"msg_{uuid.uuid4().hex}", "content": content}
    return part | {"call_id": f"call_{uuid.uuid4().hex[:24]}"}


@contextmanager
def _app_server(codex, cwd, env):
    """Gives `ask(method, **params)`, as the terminal UI has it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*codex, "app-server"], cwd=cwd, env=env, text=True, **pipes) as server:

        def ask(method, **params):
            print(
                json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True
            )
            reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == method)
            assert "result" in reply, reply
            return reply["result"]

        ask(
            "initialize", clientInfo={"name": "tests", "version": "0"}, capabilities={"experimentalApi": True}
        )
        yield ask


def _revert(codex, cwd, env, thread):
    with _app_server(codex, cwd, env) as ask:
        turns = ask("thread/resume", threadId=thread)["thread"]["turns"]
        ask("thread/revert", threadId=thread, beforeTurnId=turns[0]["id"])


def _trust_hooks(codex, cwd, env):
    """What "Trust all" in the terminal UI does: Codex lists each hook's hash, and stores it."""
    with _app_server(codex, cwd, env) as ask:
        hooks = ask("hooks/list", cwds=[cwd])["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        ask(
            "config/batchWrite", edits=[{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}]
        )


def _session(binary, job, scratch):
    loopback_up()
    model = ScriptedModel(job["steps"], job["branches"])
    provider = (
        f'{{name="mock", base_url="http://127.0.0.1:{model.server_port}/v1", env_key="OPENAI_API_KEY"}}'
    )
    settings = [f"model_providers.mock={provider}", "model_provider=mock", f"model={job['model']}"]
    codex = [binary, *(word for setting in settings for word in ("-c", setting))]
    env = {
        "PATH": f"/usr/local/bin:/usr/bin:/bin:{Path(shutil.which('node')).parent}",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "TMPDIR": scratch,
        "OPENAI_API_KEY": "dummy-key",
        **job["env"],
    }
    assert {"HOME", "CODEX_HOME"} <= env.keys(), "Codex needs throwaway folders."
    if os.path.exists(f"{env['CODEX_HOME']}/hooks.json"):
        _trust_hooks(codex, job["cwd"], env)
    if job["revert"]:
        _revert(codex, job["cwd"], env, job["revert"])
    command = [*codex, "exec", "--sandbox", "workspace-write", *job["args"]]
    subprocess.run(
        command, cwd=job["cwd"], env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=90, check=True
    )
    return model.requests


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        json.dump(_session(sys.argv[1], json.load(sys.stdin), folder), sys.stdout)
