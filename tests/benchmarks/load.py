"""Eight sessions beside a `learn`: how many lessons are lost, and how long Stop takes.

    python -m tests.benchmarks.load [MEGABYTES [PAUSE]]

`learn` stores a history of that size (400 by default). Meanwhile each session makes six different mistakes,
one in each turn, with about PAUSE seconds (1 by default) between turns. A ninth session then takes turns that
teach nothing, until `status` shows no backlog. `learn` never sees the sessions' transcripts.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hotstove.base.limits import MB
from tests.benchmarks.workload import Session, new_project, throwaway_home
from tests.support import HOTSTOVE, stored_command

SESSIONS, TURNS, FIRST_MISTAKE = 8, 6, 100
MOST_LATER_TURNS = 50


def hotstove(project, *arguments):
    done = subprocess.run([HOTSTOVE, *arguments, "--json"], cwd=project, capture_output=True, check=True)
    return json.loads(done.stdout)


def stop(project, session):
    """Its wall time, in milliseconds."""
    payload = {"hook_event_name": "Stop", "session_id": session.id, "transcript_path": str(session.path)}
    argv, env = ["/bin/sh", "-c", stored_command("Stop")], os.environ | {"CLAUDE_PROJECT_DIR": str(project)}
    began = time.perf_counter()
    subprocess.run(argv, input=json.dumps(payload).encode(), env=env, capture_output=True, check=True)
    return (time.perf_counter() - began) * 1000


def work(project, folder, number, pause, scan):
    """Each Stop's time, and whether `learn` was still running."""
    session = Session(folder / f"{number}.jsonl", project, seed=1000 + number, start=time.time() - 600)
    chance, stops = random.Random(number), []
    for turn in range(TURNS):
        time.sleep(chance.uniform(0, 2 * pause))
        session.mistake(FIRST_MISTAKE + number * TURNS + turn)
        session.turn(mistakes=False)
        stops.append((stop(project, session), scan.poll() is None))
    return stops


def missing(project):
    texts = " ".join(lesson["lesson"] for lesson in hotstove(project, "list"))
    return sum(f"--brief{FIRST_MISTAKE + number}" not in texts for number in range(SESSIONS * TURNS))


def main(megabytes=400.0, pause=1.0):
    with throwaway_home() as home:
        project, past, live = new_project(home, "shop"), Path(home, "past"), Path(home, "live")
        for number in range(int(megabytes / 4)):
            Session(past / f"{number}.jsonl", project, seed=number).grow_to(4 * MB)
        hotstove(project, "install")
        later = Session(live / "later.jsonl", project, seed=2000, start=time.time() - 600)
        alone = [(later.turn(mistakes=False), stop(project, later))[1] for _ in range(10)]

        learn = [HOTSTOVE, "learn", "--yes", "--json", "--from", past]
        with (
            subprocess.Popen(learn, cwd=project, stdout=subprocess.DEVNULL) as scan,
            ThreadPoolExecutor(SESSIONS) as pool,
        ):
            runs = pool.map(lambda number: work(project, live, number, pause, scan), range(SESSIONS))
            times, beside = zip(*(each for run in runs for each in run), strict=True)
        assert scan.returncode == 0

        waiting, turns = missing(project), 0
        while hotstove(project, "status")["backlog"] and turns < MOST_LATER_TURNS:
            time.sleep(pause)
            later.turn(mistakes=False)
            stop(project, later)
            turns += 1
        median, idle = statistics.median(times), statistics.median(alone)
        print(f"Stops while `learn` ran: {sum(beside)} of {len(times)}")
        print(f"Stop alone: median {idle:.0f} ms")
        print(f"Under load: median {median:.0f} ms ({median / idle:.1f} times), maximum {max(times):.0f} ms")
        print(f"Lessons left to later hooks: {waiting}, which took {turns} Stops")
        print(f"Lessons lost: {missing(project)} of {len(times)}")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
