"""Running stored hook commands as a client would, against a project and a store that are thrown away."""

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hotstove import clients
from hotstove.base import faults
from hotstove.base.folder import Folder
from hotstove.base.json_lines import load_lines
from hotstove.clients.setup import setups
from hotstove.hooks.boundary import RUNS
from hotstove_installers.forms import Entry, argv, hook_name

_TIMEOUT = 30


class Trial:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.project = root / "shop"
        (self.project / ".git").mkdir(parents=True)
        self.state = Folder(str(root / "state" / "hotstove"))
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("HOTSTOVE")}
        self.env |= {"XDG_STATE_HOME": str(root / "state"), "XDG_CONFIG_HOME": str(root / "config")}
        self.env |= dict.fromkeys(clients.variables("PROJECT_VARIABLE"), str(self.project))
        # A shared entry would otherwise leave the event to the person's own.
        self.env |= {
            each.home_variable: str(root / name) for name, each in setups().items() if each.home_variable
        }

    def run(self, command: list[str], event: str, **fields: object) -> subprocess.CompletedProcess[str]:
        payload = {"session_id": "trial", "transcript_path": "", "cwd": str(self.project)}
        return subprocess.run(
            command,
            input=json.dumps(payload | {"hook_event_name": event} | fields) + "\n",
            cwd=self.project,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT,
        )

    def faults(self) -> list[dict[str, Any]]:
        return load_lines(self.state.read(faults.LOG))


@contextlib.contextmanager
def temporary_trial() -> Iterator[Trial]:
    with tempfile.TemporaryDirectory(prefix="hotstove-") as root:
        yield Trial(Path(root).resolve())


def prove(entries: dict[str, Entry], data_home: Path | None = None) -> dict[str, str]:
    """What is wrong with each event's command, if anything. `data_home` has another launcher to try."""
    # A hook's first run also compiles its modules, and may run out of time for that reason alone.
    problems = {
        event: _problem(event, entry, data_home) and _problem(event, entry, data_home)
        for event, entry in entries.items()
    }
    return {event: problem for event, problem in problems.items() if problem}


def _problem(event: str, entry: Entry, data_home: Path | None) -> str:
    """A stored command exits 0 whatever happens, so the proof is the trace that it leaves in the store."""
    hook = hook_name(entry) or ""
    call = {"tool_name": "Bash", "tool_input": {"command": "true"}} if "Tool" in event else {}
    with temporary_trial() as trial:
        if data_home:
            trial.env["XDG_DATA_HOME"] = str(data_home)
        try:
            trial.run(argv(entry), event, **call)
            if own := [fault for fault in trial.faults() if fault["where"] == hook]:
                return str(own[-1]["cause"])
            if (trial.state / RUNS).modified(hook) is not None:
                return ""
            complaint = trial.run(argv(entry, silent=False), event, **call).stderr.strip()
        except subprocess.TimeoutExpired:
            return f"It did not end within {_TIMEOUT} seconds."
        except OSError as error:
            return f"{argv(entry)[0]} cannot be started: {error.strerror}."
    return complaint.rpartition("\n")[2] or "It did not start."
