"""Session memory at scale. Run `python -m tests.benchmarks.memory`; it exits 1 if a target is missed.

Search over 100,000 observations must take under 300 ms beyond start-up, and consolidating 10,000 under 10 s.
Every figure is of the installed command or the stored hook command, in a throwaway home.
"""

import itertools
import json
import random
import resource
import statistics
import subprocess
import sys
import time

from hotstove.base.limits import DAY
from hotstove.core.storage.projects import open_store
from hotstove.features.memory import observation, observations
from hotstove.features.memory.observation import Observation
from tests.benchmarks.workload import throwaway_home
from tests.support import HOTSTOVE, HookRunner, Transcript

RUNS = 7
SEARCH_SECONDS, CONSOLIDATE_SECONDS = 0.3, 10.0


def word(rank):
    return "".join("bcdfghjklm"[int(digit)] + "o" for digit in str(rank))


def filled(root, name, count, vocabulary):
    """Words follow Zipf's law. One record in twenty restates a recent one, and as many negate one."""
    project = root / name
    project.mkdir()
    chance, now, texts = random.Random(7), time.time(), []
    words = [word(rank) for rank in range(1, vocabulary + 1)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, vocabulary + 1)))
    for number in range(count):
        if number > 50 and number % 10 == 0:
            texts.append(chance.choice(texts[-50:]) + (" never" if number % 20 else ""))
        else:
            texts.append(" ".join(chance.choices(words, cum_weights=weights, k=chance.randint(8, 30))))
    records = [
        Observation(
            id=observation.id_of(str(number)),
            session=str(number),
            summary=text,
            conclusion=text,
            salience=chance.choice([0.4, 0.7, 0.75, 0.85]),
            time=now - 90 * DAY * (1 - number / count),
            branch=f"topic-{number % 40}",
            changed=[f"src/{chance.choice(words)}.py" for _ in range(3)],
            profile="release" if number % 4 == 0 else "",
        )
        for number, text in enumerate(texts)
    ]
    store = open_store(str(project))
    observations.save(store, *records)
    store.close()
    command(project, "profile", "create", "release")
    return project


def timed(action):
    """Seconds on the clock, and of processor time."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    action()
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compared(action, empty, full):
    """Median times in the empty project and the full one. They take turns, so that load falls on both."""
    runs = [(*timed(lambda: action(empty)), *timed(lambda: action(full))) for _ in range(RUNS)]
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def command(project, *arguments):
    done = subprocess.run([HOTSTOVE, *arguments, "--json"], cwd=project, capture_output=True, text=True)
    assert not done.stderr, done.stderr
    return json.loads(done.stdout)


def report(name, base_wall, base_cpu, wall, cpu):
    extra = f"{(wall - base_wall) * 1000:+5.0f} ms (CPU {(cpu - base_cpu) * 1000:+5.0f} ms)"
    print(f"  {name:28}{extra}, {cpu / base_cpu:.2f} times the empty store's {base_cpu * 1000:.0f} ms of CPU")
    return wall - base_wall


def searches(empty, full):
    queries = {
        "a rare word": [word(3000)],
        "three ordinary words": [word(40), word(200), word(900)],
        "the commonest word": [word(1)],
        "the 3 commonest": [word(1), word(2), word(3)],
        "the 30 commonest": [word(rank) for rank in range(1, 31)],
        "the commonest, by profile": [word(1), word(2), "--profile", "release"],
    }
    print("Search over 100,000 observations, beyond the same search of an empty store:")
    for name, query in queries.items():
        assert len(command(full, "search", *query)) == 10
        times = compared(lambda project, query=query: command(project, "search", *query), empty, full)
        yield report(name, *times) < SEARCH_SECONDS


def hooks(empty, full):
    runners = {project: HookRunner(project) for project in (empty, full)}

    def stop(project):
        runners[project].stop(Transcript(project).prompt("go").bash("ls").reply("Counted the invoices."))

    print("Hooks with 100,000 observations:")
    command(full, "reflect", "--summary", "Staging shares the queue.")
    assert "Prior observations" in runners[full]("SessionStart", source="startup").context
    report("session start", *compared(lambda project: runners[project]("SessionStart"), empty, full))
    report("Stop, with a backlog to age", *compared(stop, empty, full))


def consolidations(root):
    print("Consolidating 10,000 observations, start-up included:")
    for vocabulary in (20_000, 60):
        project, found = filled(root, f"words-{vocabulary}", 10_000, vocabulary), {}
        wall, cpu = timed(lambda at=project, into=found: into.update(command(at, "memory", "consolidate")))
        counts = {name: found[name] for name in ("archived", "superseded", "contradictions")}
        assert all(counts.values()), counts
        print(f"  a vocabulary of {vocabulary:<12,}{wall:.1f} s (CPU {cpu:.1f} s), {counts}")
        yield wall < CONSOLIDATE_SECONDS


def main():
    with throwaway_home() as root:
        empty, full = filled(root, "empty", 0, 1), filled(root, "full", 100_000, 20_000)
        met = list(searches(empty, full))
        hooks(empty, full)
        met += consolidations(root)
    print("Every target is met." if all(met) else "A target was missed.")
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
