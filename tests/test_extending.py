"""A detector or a client is one new file, tried here in a copy of the library."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import hotstove
from hotstove.base import faults, paths
from tests.support import HOTSTOVE, Transcript

DETECTOR = """
from hotstove.model.events import Call
from hotstove.model.finding import Finding

def detect(events, memo):
    sleeps = [each for each in events if isinstance(each, Call) and each.command.startswith("sleep")]
    return [
        Finding(detector="naps", id=call.id, key="sleep", type="Nap", subject="sleep", score=0.5,
                pattern="Waits by sleeping", lesson="Poll; do not sleep.", time=call.time)
        for call in sleeps
    ], None
"""
CLIENT = """
import json
from hotstove.model.events import Call
from hotstove.model.moment import Moment

def moment(payload): return Moment(**payload)
def reply(moment, answer): return {"say": answer.context or answer.message}
def transcripts(): return []
def subagent_transcripts(transcript): return []
def recognises(head): return b'"toy"' in head

class Parser:
    def unfinished(self): return []
    def parse(self, line, offset):
        return [Call(id=str(offset), tool="sh", kind="shell", **json.loads(line)["toy"])]
"""


@pytest.fixture
def library(tmp_path):
    return Path(shutil.copytree(hotstove.__path__[0], tmp_path / "lib/hotstove"))


def run(library, *argv, input=None):
    env = os.environ | {"PYTHONPATH": str(library.parent)}
    return json.loads(subprocess.run(argv, input=input, env=env, capture_output=True, check=True).stdout)


def test_a_detector(project, library):
    (library / "detectors/naps.py").write_text(DETECTOR)
    Transcript(project).prompt("wait for it").bash("sleep 30")
    report = run(library, HOTSTOVE, "learn", "--detector", "naps", "--yes", "--json")
    assert [row["pattern"] for row in report["patterns"]] == ["Waits by sleeping"]
    assert [each["lesson"] for each in run(library, HOTSTOVE, "list", "--json")] == ["Poll; do not sleep."]


def test_a_client(project, library, tmp_path):
    def hook(name, **payload):
        script = paths.bundled("hooks", f"{name}.py")
        argv = [sys.executable, "-I", "-S", script, "toy", library.parent, sysconfig.get_path("purelib")]
        return run(library, *argv, input=json.dumps(payload).encode())["say"]

    (library / "clients/toy.py").write_text(CLIENT)
    calls = [
        {"command": "python a.py", "status": "failed", "output": "sh: python: command not found", "time": 1},
        {"command": "python3 a.py", "status": "ok", "time": 2},
    ]
    transcript = tmp_path / "toy.jsonl"
    lines = [json.dumps({"toy": call | {"session": "a", "cwd": str(project)}}) + "\n" for call in calls]
    transcript.write_text("".join(lines))
    assert "`python3`" in hook("stop", event="stop", session="a", transcript=str(transcript))
    failure = {"kind": "shell", "command": "python b.py", "failed": True, "output": calls[0]["output"]}
    assert "`python3`" in hook("post_tool_use", event="post-tool", session="b", **failure)
    assert faults.read() == []
