"""Many machines sync at once, some are killed on the way, and every record is then looked for.

    HOTSTOVE_TEST_POSTGRES=postgresql://... python -m tests.benchmarks.sync

Each client is the installed command with a store of its own. It works in a new database, which it drops.
Exits 1 if anything was lost or doubled. The server ends with a few records fewer than the clients began
with: one lesson is on every client, and its wording is not sent by those that find it there.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from hotstove.core import editing, repository
from hotstove.core.lesson import Evidence, Trigger
from hotstove.features.memory import observation, observations
from hotstove.features.memory.observation import Observation
from tests.features.sync.team import NO_SERVER, SERVER, Machine, new_database, sql
from tests.support import HOTSTOVE

SHARED = "Every machine has seen this."
WORDS = [
    a + b + c for a in "bdfgklmnprstv" for b in ("a", "e", "io", "u") for c in ("ck", "ld", "mp", "nt", "sh")
]
KILL_EVERY = 5


def fill(machine, number, lesson_count, record_count):
    """Returns what each of its teammates must end up with."""
    chance, now = random.Random(number), time.time()

    def sentence(count):
        return f"Client {number} item {count}: {' '.join(chance.sample(WORDS, 9))}."

    texts = [SHARED, *map(sentence, range(lesson_count - 1))]
    trigger, evidence = Trigger(on=["session-start"]), [Evidence("pr", str(number))]
    # A lesson is two records: its wording and its evidence.
    said = map(sentence, range(record_count - 2 * lesson_count))
    seen = [Observation(id=observation.id_of(text), summary=text, conclusion=text, time=now) for text in said]
    with machine.store() as store:
        editing.add_many(store, [editing.new_lesson(text, trigger, evidence=evidence) for text in texts], now)
        observations.save(store, *seen)
    return {*texts, *(each.summary for each in seen)}


def start(machine):
    command = [HOTSTOVE, "sync", "--observations", "--json"]
    return subprocess.Popen(
        command, cwd=machine.project, env=os.environ | machine.env, stdout=subprocess.PIPE
    )


def together(name, machines, meanwhile=None):
    """All at once. Returns the processor time that the clients used, and how many records they moved."""
    began, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    processes = [start(machine) for machine in machines]
    killed = meanwhile(processes) if meanwhile else []
    outputs = [process.communicate()[0] for process in processes]
    reports = [
        json.loads(output) for output, each in zip(outputs, processes, strict=True) if each not in killed
    ]
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    sent, received = (sum(sum(report[way].values()) for report in reports) for way in ("sent", "received"))
    print(
        f"{name}: {time.monotonic() - began:.0f} s, {used:.0f} s of client processor time;"
        f" {len(reports)} finished, {len(killed)} killed; sent {sent:,}, received {received:,}",
        flush=True,
    )
    return used, sent + received


def kill_some(database, processes, machines):
    """Every fifth client, as soon as the server has a first batch from it."""
    doomed = dict(list(zip(processes, machines, strict=True))[::KILL_EVERY])
    killed = []
    while doomed := {process: each for process, each in doomed.items() if process.poll() is None}:
        time.sleep(0.5)
        if not sql(database, "SELECT to_regclass('hotstove.machines')")[0][0]:
            continue
        senders = {name for (name,) in sql(database, "SELECT machine FROM hotstove.machines")}
        for process, machine in doomed.items():
            with machine.store() as store:
                if (store.history.get("sync", dict) or {}).get("machine") in senders:
                    process.kill()
                    process.wait()
                    killed += [process] * (process.returncode < 0)
    return killed


def faults(machine, expected, teammates):
    with machine.store() as store:
        held = repository.all_lessons(store)
        found = Counter(
            [each.text for each in held] + [each.summary for each in observations.select(store, "1")]
        )
    [shared] = [each for each in held if each.text == SHARED]
    wrong = Counter(lost=len(expected - found.keys()), doubled=found.total() - len(expected & found.keys()))
    return wrong + Counter(lost=min(teammates, 50) - len(shared.evidence))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--lessons", type=int, default=50, help="for each client")
    parser.add_argument("--projects", type=int, default=10, help="a client receives all of its project")
    options = parser.parse_args()
    if not SERVER:
        sys.exit(NO_SERVER)
    with tempfile.TemporaryDirectory() as folder, new_database() as database:
        teams = [number % options.projects for number in range(options.clients)]
        machines = [
            Machine(Path(folder, str(number)), database, f"https://git.example.com/acme/project{team}")
            for number, team in enumerate(teams)
        ]
        expected = {team: set() for team in teams}
        for number, (machine, team) in enumerate(zip(machines, teams, strict=True)):
            expected[team] |= fill(machine, number, options.lessons, options.records // options.clients)

        first, _ = together("First round", machines, lambda started: kill_some(database, started, machines))
        second, _ = together("Second round", machines)
        third, _ = together("Third round", machines)
        idle, moved = together("With nothing new", machines)

        [(stored,)] = sql(database, "SELECT count(*) FROM hotstove.records")
        pairs = zip(machines, teams, strict=True)
        wrong = sum((faults(each, expected[team], teams.count(team)) for each, team in pairs), Counter())
        print(f"{stored:,} records on the server. Clients: {wrong['lost']} lost, {wrong['doubled']} doubled.")
        print(f"A round with nothing new costs {idle / (first + second + third):.2f} of the exchange.")
        sys.exit(bool(wrong or moved))


if __name__ == "__main__":
    main()
