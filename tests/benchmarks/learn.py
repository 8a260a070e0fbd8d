"""Time `hotstove learn` over full-size transcripts against a bare json.loads loop.

python -m tests.benchmarks.learn [MEGABYTES]
"""

import json
import shutil
import statistics
import subprocess
import sys
import time

from tests.benchmarks.workload import Session, new_project, peak_megabytes, throwaway_home
from tests.support import HOTSTOVE

MEGABYTES = int(sys.argv[1]) if __name__ == "__main__" and sys.argv[1:] else 1000
SESSION_BYTES = 2 * 2**20
LOOP = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open("rb"):
        json.loads(line)
"""


def timed(argv, project):
    began = time.perf_counter()
    done = subprocess.run(argv, cwd=project, check=True, capture_output=True)
    return time.perf_counter() - began, done.stdout


def written(home, project, megabytes):
    folder = home / "history"
    for seed in range(megabytes // 2):
        start = time.time() - 3600 * (MEGABYTES - seed)
        Session(folder / f"{seed}.jsonl", project, seed, start).grow_to(SESSION_BYTES)
    return folder


def measure(home, project, folder):
    megabytes = sum(path.stat().st_size for path in folder.rglob("*.jsonl")) // 2**20
    learn = [HOTSTOVE, "learn", "--from", folder, "--since", "all", "--yes", "--json"]
    shutil.rmtree(home / "state", ignore_errors=True)
    peak = peak_megabytes(learn, cwd=project)
    pairs = []
    for _ in range(3):
        shutil.rmtree(home / "state")
        pairs.append((timed(learn, project)[0], timed([sys.executable, "-c", LOOP, folder], project)[0]))
    again, report = timed(learn, project)
    seconds = statistics.median(ours for ours, _ in pairs)
    ratio = statistics.median(ours / loop for ours, loop in pairs)
    print(
        f"{megabytes:5} MB: {seconds:.1f} s, {ratio:.2f} times the loop, peak {peak:.0f} MB; "
        f"a second run read {json.loads(report)['bytes_read']} bytes in {again:.1f} s"
    )
    return seconds


def main():
    with throwaway_home() as home:
        project = new_project(home, "shop")
        sizes = (MEGABYTES // 10, MEGABYTES)
        small, large = [measure(home, project, written(home, project, size)) for size in sizes]
        print(f"Ten times the history takes {large / small:.1f} times as long.")


if __name__ == "__main__":
    main()
