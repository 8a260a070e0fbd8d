"""Writers that are killed, that race, and that run out of disk."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from tests.support import HOTSTOVE, HookRunner, Transcript, mistake

WRITER = """
import sys, time
from hotstove.core.lesson import Trigger
from hotstove.core import editing
from hotstove.core.storage.projects import open_store

store = open_store(".")
for number in range(10_000):
    lesson = editing.new_lesson(f"{sys.argv[1]} {number}", Trigger(on=["post-tool"]))
    editing.add(store, lesson, time.time())
    store.history.put("last", lesson.id)
    if number % 3 == 2:
        editing.forget(store, lesson.id, time.time())
    print("forgot" if number % 3 == 2 else "added", lesson.id, flush=True)
"""


def adding(text, on="prompt-submit"):
    return [HOTSTOVE, "add", "--lesson", text, "--on", on, "--evidence", "pr:1"]


def test_a_writer_killed_at_any_point_loses_nothing_that_it_acknowledged(cli, store):
    chance, said = random.Random(1), []
    for round in range(12):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, f"Round {round}"], stdout=subprocess.PIPE
        ) as writer:
            first = writer.stdout.readline()
            time.sleep(chance.uniform(0, 0.08))
            writer.send_signal(signal.SIGKILL)
            said += [line.split() for line in (first + writer.stdout.read()).decode().split("\n")[:-1]]
        listed = cli("list", "--json")
        ids = {lesson["id"] for lesson in listed.json}
        assert listed.stderr == ""
        assert all((id in ids) == (verb == "added") for verb, id in said)
    assert len(said) >= 12
    assert store.history.value("PRAGMA integrity_check") == "ok"


def test_a_scan_killed_at_any_point_counts_each_event_once_in_the_end(cli, project, store):
    for _ in range(40):
        transcript = mistake(project)
        for _ in range(60):
            transcript.bash("ls")
    learn, chance = ["learn", "--yes", "--json"], random.Random(2)
    for _ in range(4):
        store.close()
        before = store.folder.modified("history.db")
        with subprocess.Popen([HOTSTOVE, *learn], stdout=subprocess.DEVNULL) as scan:
            while scan.poll() is None and store.folder.modified("history.db") == before:
                time.sleep(0.002)
            time.sleep(chance.uniform(0, 0.1))
            scan.kill()
    assert [(row["count"], row["sessions"]) for row in cli(*learn).json["patterns"]] == [(40, 40)]


def test_32_hooks_and_commands_at_once(cli, hook, project):
    commands = [subprocess.Popen(adding(f"Lesson {n}."), stdout=subprocess.DEVNULL) for n in range(12)]
    transcripts = [mistake(project) for _ in range(8)]
    events = [("Stop", {"session_id": each.session, "transcript_path": each.path}) for each in transcripts]
    events += [("UserPromptSubmit", {"prompt": "go"}), ("SessionStart", {}), ("PostToolUse", {})] * 4
    hooks = []
    for event, fields in events:
        hooks.append(process := hook.start(event))
        process.stdin.write(hook.payload(event, **fields))
        process.stdin.flush()
    told = [line for process in hooks for line in hook.finish(process).lessons if line.startswith("Lesson")]
    assert [process.wait(timeout=120) for process in commands] == [0] * 12
    assert len(told) == len(set(told))
    # A Stop that met its deadline in the crowd leaves its work to the next one.
    for transcript in transcripts:
        hook.stop(transcript, "SessionEnd")
    listed = cli("list", "--json").json
    assert {lesson["lesson"] for lesson in listed} >= {f"Lesson {n}." for n in range(12)}
    assert {item["ref"] for item in listed[-1]["evidence"]} >= {each.session for each in transcripts}
    assert [fault for fault in faults.read() if fault["trace"]] == []


@pytest.mark.parametrize("trouble", ["full", "read-only"])
def test_a_disk_that_takes_no_writes(project, trouble):
    if subprocess.run("unshare -rm true", shell=True, capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs `unshare -rm`.")
    script = f"from {__name__} import on_a_small_disk; on_a_small_disk({trouble!r})"
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    done = subprocess.run(
        ["unshare", "-rm", sys.executable, "-c", script], env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def on_a_small_disk(trouble):
    def run(*argv):
        return subprocess.run(argv, capture_output=True, text=True)

    state, project = Path(paths.state_root()).parent, Path.cwd()
    state.mkdir(parents=True)
    assert run("mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", state).returncode == 0
    hook = HookRunner(project)
    assert run(*adding("Kept.")).returncode == 0
    assert run(*adding("First.", "session-start")).returncode == 0
    hook.stop(Transcript(project).prompt("go").bash("ls"))
    if trouble == "full":
        assert "No space" in run("dd", "if=/dev/zero", f"of={state}/filler", "bs=4k").stderr
    else:
        assert run("mount", "-o", "remount,ro", state).returncode == 0
    refused, transcript = run(*adding("Not lost.")), mistake(project)
    remedy = "Free some space" if trouble == "full" else "--grant-learnings"
    assert (refused.returncode, "Not lost." in refused.stdout, remedy in refused.stderr) == (1, True, True)
    assert hook.stop(transcript, faulty=True).output == {}
    prompts = [hook("UserPromptSubmit", prompt="go", faulty=True).lessons for _ in range(2)]
    assert prompts == [["Kept."], []]
    assert hook("SessionStart", faulty=True).lessons == ["First."] and not hook.bash("ls", faulty=True).output
    nowhere = {"XDG_RUNTIME_DIR": str(state / "run")}
    assert hook("UserPromptSubmit", prompt="go", session_id="s2", env=nowhere, faulty=True).lessons == [
        "Kept."
    ]
    doctor = run(HOTSTOVE, "doctor")
    assert (doctor.returncode, remedy in doctor.stdout) == (1, True), doctor
    assert run("mount", "-o", "remount,rw,size=9m", state).returncode == 0
    assert "python3" in hook.stop(transcript).message
    assert json.loads(run(HOTSTOVE, "list", "--json").stdout)[0]["lesson"] == "Kept."
