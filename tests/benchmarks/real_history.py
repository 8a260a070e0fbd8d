"""Time `hotstove learn` over real transcripts against a bare json.loads loop.

python -m tests.benchmarks.real_history FOLDER

Published transcripts leave out what files hold, so each tool result is first padded by 10 KB.
"""

import json
import sys
from pathlib import Path

from tests.benchmarks.learn import measure
from tests.benchmarks.workload import SOURCE, new_project, throwaway_home

PADDING = (SOURCE * 5)[: 10 * 1024]


def padded(line):
    if '"tool_result"' not in line:
        return line
    record = json.loads(line)
    result = record.get("toolUseResult")
    if isinstance(result, dict | None):
        record["toolUseResult"] = (result or {}) | {"file": {"content": PADDING}}
    return json.dumps(record, separators=(",", ":")) + "\n"


def main(folder):
    with throwaway_home() as home:
        for path in folder.rglob("*.jsonl"):
            copy = home / "history" / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with path.open(encoding="utf-8") as lines:
                copy.write_text("".join(map(padded, lines)), "utf-8")
        measure(home, new_project(home, "shop"), home / "history")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
