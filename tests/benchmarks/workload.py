"""A throwaway home, and synthetic transcripts of the size that real ones have."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

SOURCE = "".join(
    f'    result_{n} = compute("item", {n}, options={{"retries": 3}})  # note\n' for n in range(2000)
)
USAGE = {
    "input_tokens": 3,
    "cache_creation_input_tokens": 1200,
    "cache_read_input_tokens": 52000,
    "cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 1200},
    "output_tokens": 180,
    "service_tier": "standard",
}
COMMANDS = [
    "git status --short",
    "cd src && npm test 2>&1 | tail -30",
    "git diff HEAD -- src/m{}.py",
    "rg name{} src",
]


@contextmanager
def throwaway_home():
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="hotstove-bench-") as folder:
        home = Path(folder, "home")
        (home / "bin").mkdir(parents=True)
        (home / "bin/claude").write_text("#!/bin/sh\necho '2.1.358 (Claude Code)'\n")
        (home / "bin/claude").chmod(0o755)
        for name in before:
            if name.startswith(("CLAUDE", "ANTHROPIC", "CODEX", "HOTSTOVE", "XDG_", "PYTHON")):
                del os.environ[name]
        os.environ.update(
            HOME=str(home), CLAUDE_CONFIG_DIR=str(home / ".claude"), PATH=f"{home}/bin:{before['PATH']}"
        )
        for name in ("CONFIG", "STATE", "DATA", "CACHE"):
            os.environ[f"XDG_{name}_HOME"] = str(home / name.lower())
        try:
            yield home
        finally:
            os.environ.clear()
            os.environ.update(before)


def new_project(home, name):
    subprocess.run(["git", "init", "-q", home / name], check=True, capture_output=True)
    return home / name


def peak_megabytes(argv, **options):
    """From a bare interpreter, since a child's peak starts at its parent's size."""
    script = (
        "import os, sys\n"
        "quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]\n"
        "child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)\n"
        "print(os.wait4(child, 0)[2].ru_maxrss)"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script, *argv], capture_output=True, check=True, **options
    )
    return int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10)


class Session:
    """Tool output is stored twice, as the client stores it, and one call in 60 is a mistake with its fix."""

    def __init__(self, path, cwd, seed, start=None):
        self.path, self.cwd, self.random = Path(path), str(cwd), random.Random(seed)
        self.id, self.time = self._uuid(), start or time.time() - 86400
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()

    def grow_to(self, size):
        while self.path.stat().st_size < size:
            self.turn()
        return self

    def turn(self, calls=12, mistakes=True, prompt="Carry on with the next part."):
        records = [self._record("user", {"role": "user", "content": prompt})]
        for _ in range(calls):
            records += self._mistake() if mistakes and self.random.random() < 1 / 60 else self._work()
        records.append(
            self._reply(
                {"type": "text", "text": f"Reworked module {self.random.randrange(900)} and its tests."}
            )
        )
        self._write(records)

    def mistake(self, number):
        self._write(self._mistake(number))

    def _write(self, records):
        with self.path.open("a") as file:
            file.writelines(json.dumps(record, separators=(",", ":")) + "\n" for record in records)

    def _mistake(self, number=None):
        number = self.random.randrange(20) if number is None else number
        tool, flag = f"tool{number} show", f"--brief{number}"
        failed = self._bash(f"{tool} {flag}", f"Exit code 2\nerror: unknown option '{flag}'", error=True)
        return failed + self._bash(f"{tool} --short", "fine")

    def _work(self):
        draw, number = self.random.random(), self.random.randrange(200)
        path = f"{self.cwd}/src/m{number}.py"
        thought = {"type": "thinking", "thinking": self._text(300), "signature": "Eq8B" * 150}
        if draw < 0.35:
            call = self._bash(self.random.choice(COMMANDS).format(number), self._text(1500))
        elif draw < 0.7:
            text = self._text(9000)
            call = self._call(
                "Read", {"file_path": path}, text, {"file": {"filePath": path, "content": text}}
            )
        elif draw < 0.9:
            old, new = self._text(300), self._text(400)
            details = {"oldString": old, "newString": new, "originalFile": self._text(12000)}
            details["structuredPatch"] = [{"oldStart": 1, "newStart": 1, "lines": (old + new).splitlines()}]
            call = self._call(
                "Edit", {"file_path": path, "old_string": old, "new_string": new}, "Updated.", details
            )
        else:
            text = self._text(1500)
            call = self._call("Grep", {"pattern": "compute"}, text, {"content": text})
        return [self._reply(thought), *call] if self.random.random() < 0.5 else call

    def _text(self, mean):
        start = self.random.randrange(40_000)
        return SOURCE[start : start + 20 + int(self.random.expovariate(1 / mean))]

    def _bash(self, command, output, error=False):
        details = f"Error: {output}" if error else {"stdout": output, "stderr": "", "interrupted": False}
        return self._call("Bash", {"command": command, "description": "Run it"}, output, details, error)

    def _call(self, tool, arguments, output, details, error=False):
        id = f"toolu_{self.random.getrandbits(96):x}"
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}
        return [
            self._reply({"type": "tool_use", "id": id, "name": tool, "input": arguments}),
            self._record("user", {"role": "user", "content": [result]}) | {"toolUseResult": details},
        ]

    def _reply(self, block):
        message = {
            "id": f"msg_{self.random.getrandbits(96):x}",
            "type": "message",
            "role": "assistant",
            "model": "m",
        }
        return self._record("assistant", message | {"content": [block], "stop_reason": None, "usage": USAGE})

    def _record(self, type, message):
        self.time += 0.5
        stamp = (
            datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        )
        record = {"parentUuid": self._uuid(), "isSidechain": False, "type": type, "message": message}
        record |= {"uuid": self._uuid(), "timestamp": stamp, "userType": "external", "cwd": self.cwd}
        return record | {"sessionId": self.id, "version": "2.1.358", "gitBranch": "main"}

    def _uuid(self):
        return str(uuid.UUID(int=self.random.getrandbits(128)))
