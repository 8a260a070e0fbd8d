"""Have the real Codex write the rollouts in rollouts/ afresh.

    HOTSTOVE_TEST_CODEX=/path/to/codex python -m tests.clients.codex.record [NAME...]

The throwaway home becomes /home/dev, and the client's own prompt text is removed.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from tests.clients.codex.driver import SCRIPTING_MODEL, drive, patch, script, shell, tool
from tests.support import git

ROLLOUTS = Path(__file__).with_name("rollouts")
MISTAKE, FIX = "git status --porcelian", "git status --porcelain"
ADD = ("*** Add File: cart.py", "+tax = 1", "+total = 2")
UPDATE = ("*** Update File: cart.py", "@@", "-tax = 1", "+tax = 3", " total = 2")
SPAWN = tool("spawn_agent", message="Count the files.") | {"namespace": "multi_agent_v1"}
SESSIONS = {
    "direct": {
        "steps": [
            ["Looking.", shell(MISTAKE)],
            shell(FIX),
            [shell("pwd", workdir="web ui"), shell("grep absent /dev/null")],
            patch(*ADD),
            patch(*UPDATE),
            patch(*UPDATE),
            "The tax is fixed.",
        ]
    },
    "scripted": {
        "model": SCRIPTING_MODEL,
        "steps": [
            ["Looking.", script(shell(MISTAKE))],
            script(shell(FIX)),
            script(shell("pwd", workdir="web ui"), shell("grep absent /dev/null")),
            script(patch(*ADD)),
            script(patch(*UPDATE)),
            "The tax is fixed.",
        ],
    },
    "unusual": {
        "steps": [
            shell("sleep 1; echo late; exit 3", yield_time_ms=250),
            shell("sleep 2"),
            shell("mkdir .git/locked"),
            shell("ls", sandbox_permissions="require_escalated", justification="To list."),
            shell("\n".join(["apply_patch <<'END'", patch(*ADD)["input"], "END"])),
            tool("teleport"),
            tool("exec_command", script="ls"),
        ]
    },
    "compacted": {
        "steps": [shell("true"), "A summary."],
        "args": ["-c", "model_auto_compact_token_limit=100"],
    },
    "delegating": {
        "steps": [SPAWN, shell("sleep 3")],
        "branches": {"Count the files.": [shell("ls --count"), "Could not count."]},
    },
    # As the default model delegates: the subagent begins with a copy of its parent's history.
    "collaborating": {
        "args": ["-c", "features.multi_agent_v2=true"],
        "steps": [
            shell("echo parent"),
            tool("spawn_agent", message="Count the files.", task_name="count")
            | {"namespace": "collaboration"},
            shell("sleep 3"),
        ],
        "branches": {"Count the files.": [shell("ls --count"), "Could not count."]},
    },
}
# Recorded only when named, and with that version of Codex.
OLDER = {
    "version-0.120": {
        "model": "gpt-5.4",
        "steps": [
            *SESSIONS["direct"]["steps"][:-1],
            tool("shell_command", command="ls --count", login=False),
        ],
    }
}


def record(name):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for path in ("shop/web ui", ".codex"):
            (home / path).mkdir(parents=True)
        git(home / "shop", "init", "-q", "-b", "main")
        git(
            home / "shop",
            *["-c", "user.name=Dev", "-c", "user.email=d@example.com", "commit", "-qm.", "--allow-empty"],
        )
        env = {"HOME": folder, "CODEX_HOME": f"{folder}/.codex"}
        drive(project=home / "shop", env=env, prompt="Fix the tax.", **(SESSIONS | OLDER)[name])
        for path, suffix in zip(sorted(home.rglob("rollout-*.jsonl")), ("", "-subagent"), strict=False):
            lines = [_without_prompts(json.loads(line)) for line in path.read_text().splitlines()]
            text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
            text = re.sub(re.escape(tempfile.gettempdir()) + r"/tmp\w+", "/home/dev", text)
            (ROLLOUTS / f"{name}{suffix}.jsonl").write_text(text)


def _without_prompts(record):
    payload = record["payload"]
    if record["type"] in ("world_state", "compacted"):
        record["payload"] = {}
    elif record["type"] == "turn_context":
        record["payload"] = {key: payload[key] for key in ("turn_id", "cwd", "model")}
    elif payload.get("type") == "thread_settings_applied":
        payload["thread_settings"] = {}
    elif payload.get("role") == "developer":
        record["payload"] = {key: payload[key] for key in ("type", "role")}
    elif "<environment_context>" in str(payload.get("content")):
        payload["content"] = [{"type": "input_text", "text": "<environment_context></environment_context>"}]
    record.pop("metadata", None)
    for key in ("base_instructions", "internal_chat_message_metadata_passthrough"):
        payload.pop(key, None)
    return record


if __name__ == "__main__":
    for session in sys.argv[1:] or SESSIONS:
        record(session)
