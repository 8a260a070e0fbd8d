"""Time the stored hook commands as whole processes, in turn with a bare interpreter.

python -m tests.benchmarks.hooks [RUNS]
"""

import json
import os
import statistics
import subprocess
import sys
import time
import uuid
from pathlib import Path

from hotstove.base import faults
from hotstove.core import editing, repository
from hotstove.core.lesson import Evidence, Match, Trigger
from hotstove.core.recall.index import load_index
from hotstove.core.storage.projects import open_store
from tests.benchmarks.workload import Session, new_project, peak_megabytes, throwaway_home
from tests.support import HOTSTOVE

RUNS = int(sys.argv[1]) if __name__ == "__main__" and sys.argv[1:] else 60
BARE = [sys.executable, "-I", "-S", "-c", "pass"]
MB = 2**20


def hotstove(project, *arguments):
    subprocess.run([HOTSTOVE, *map(str, arguments)], cwd=project, check=True, capture_output=True)


def stocked(home, name, count):
    """A tenth mined, and the rest written, with every kind of trigger."""
    project = new_project(home, name)
    for seed in range(2 if count else 0):
        session = Session(home / f"{name}-history/{seed}.jsonl", project, seed)
        for number in range(count // 10):
            session.mistake(number)
    if count:
        hotstove(project, "learn", "--from", home / f"{name}-history", "--yes")
    store = open_store(str(project))
    written = [
        editing.new_lesson(
            f"Lesson {n}: do the careful thing first.", trigger(n), evidence=[Evidence("pr", "1")]
        )
        for n in range(count - len(repository.all_lessons(store)))
    ]
    editing.add_many(store, written, time.time())
    assert len(repository.all_lessons(store)) == count
    load_index(store)  # A hook may need two tries to build a large one.
    store.close()
    return project


def trigger(n):
    return [
        Trigger(on=["post-tool"], match=Match(commands=[f"git task{n}"])),
        Trigger(on=["post-tool"], match=Match(paths=[f"src/area{n}/**/*.py"], tools=["Edit"])),
        Trigger(on=["prompt-submit", "post-tool"], match=Match(terms=[f"topic{n}"])),
        Trigger(on=["post-tool"], match=Match(commands=[f"make goal{n}"], errors=True)),
        Trigger(on=["prompt-submit", "session-start"], match=Match(terms=[f"subject{n}"])),
    ][n % 5]


def timed(argv, **options):
    began = time.perf_counter()
    done = subprocess.run(argv, capture_output=True, check=True, **options)
    return time.perf_counter() - began, done.stdout


def invocation(project, event, fields, env=None):
    settings = json.loads(Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json").read_text())
    payload = {"session_id": str(uuid.uuid4()), "cwd": str(project), "hook_event_name": event} | fields
    line = json.dumps(payload, separators=(",", ":"), ensure_ascii=False)
    return ["/bin/sh", "-c", settings["hooks"][event][0]["hooks"][0]["command"]], {
        "input": line.encode(errors="replace") + b"\n",
        "cwd": project,
        "env": os.environ | {"CLAUDE_PROJECT_DIR": str(project)} | (env or {}),
    }


def case(name, project, event, fields, speaks=False, env=None):
    """`fields` may be a function, called before each run."""
    ratios, times = [], []
    for run in range(-4, RUNS):
        argv, options = invocation(project, event, fields() if callable(fields) else fields, env)
        time.sleep(0.03 * (run < 0))
        bare, (seconds, output) = timed(BARE, **options)[0], timed(argv, **options)
        if run >= 0:
            assert (b"hotstove lessons" in output) == speaks, (name, output)
            ratios.append(seconds / bare)
            times.append(seconds)
    argv, options = invocation(project, event, fields() if callable(fields) else fields, env)
    peak = peak_megabytes(argv, **options)
    print(
        f"{name:58}{statistics.median(ratios):6.2f}{statistics.median(times) * 1000:8.1f}{peak:7.0f}",
        flush=True,
    )


def bash(command):
    response = {"stdout": "src/a.py | 4 ++--\n" * 40, "stderr": "", "interrupted": False}
    return {
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": response,
        "tool_use_id": "t",
    }


def edit(project):
    arguments = {
        "file_path": f"{project}/src/app.py",
        "old_string": "a = 1",
        "new_string": f"a = {uuid.uuid4()}",
    }
    response = {"originalFile": f"# {uuid.uuid4()}\n" + "b = 2\n" * 1000 + "a = 1\n"}
    return {"tool_name": "Edit", "tool_input": arguments, "tool_response": response, "tool_use_id": "t"}


def recall_cases(project, size):
    usual, asked = (
        bash("cd src && git diff --stat | tail -40"),
        "Please tidy the importer and add tests for it. ",
    )
    case(f"Tool hook, no match, Bash ({size})", project, "PostToolUse", usual)
    case(f"Tool hook, no match, Edit ({size})", project, "PostToolUse", edit(project))
    case(f"Tool hook, delivers ({size})", project, "PostToolUse", bash("git task5 --now"), speaks=True)
    case(f"Prompt hook, no match ({size})", project, "UserPromptSubmit", {"prompt": asked})
    case(
        f"Prompt hook, delivers ({size})",
        project,
        "UserPromptSubmit",
        {"prompt": asked + "topic7"},
        speaks=True,
    )


def stop_cases(home, project, megabytes):
    session = Session(home / f"{megabytes}.jsonl", project, megabytes).grow_to(megabytes * MB)
    fields = {"session_id": session.id, "transcript_path": str(session.path)}
    argv, options = invocation(project, "Stop", fields)
    store, times = open_store(str(project)), []
    furthest = "SELECT max(json_extract(cursor, '$.offset')) FROM cursors"
    while store.history.value(furthest) < session.path.stat().st_size:
        times.append(timed(argv, **options)[0] * 1000)
    print(
        f"  {megabytes} MB: first Stop {times[0]:.0f} ms, slowest {max(times):.0f}, {len(times)} to catch up"
    )

    def one_more_turn(**options):
        session.turn(calls=6, mistakes=False, **options)
        return fields

    case(f"Stop after one new turn, {megabytes} MB (1,000)", project, "Stop", one_more_turn)
    # A word such as "not" makes Stop look for a rule in the prompt.
    case(
        "  with a prompt that may hold a rule",
        project,
        "Stop",
        lambda: one_more_turn(prompt="It is not done."),
    )


def main():
    with throwaway_home() as home:
        empty, project, large = stocked(home, "a", 0), stocked(home, "b", 1000), stocked(home, "c", 10_000)
        hotstove(empty, "install")
        print(f"{'Case (lessons)':58}{'ratio':>6}{'ms':>8}{'MB':>7}")
        case("Tool hook, HOTSTOVE=off", project, "PostToolUse", bash("ls"), env={"HOTSTOVE": "off"})
        case("Tool hook, no tool-triggered lesson", empty, "PostToolUse", bash("ls"))
        hotstove(project, "config", "set", "--project", "learn.enabled", "false")
        case("Tool hook, learn.enabled false (1,000)", project, "PostToolUse", bash("git task5"))
        (project / ".hotstove.json").unlink()
        recall_cases(project, "1,000")
        recall_cases(large, "10,000")
        case("Session start (1,000)", project, "SessionStart", {"source": "startup"}, speaks=True)
        stop_cases(home, project, 1)
        stop_cases(home, project, 200)
        hotstove(project, "learn", "--watch")
        case(
            "Tool hook, records an edit under watch (1,000)",
            project,
            "PostToolUse",
            lambda: edit(project) | {"session_id": "w"},
        )
        assert faults.read() == [], faults.read()


if __name__ == "__main__":
    main()
