"""Time `hotstove learn` over real transcripts against a bare json.loads loop.

python -m tests.benchmarks.real_history FOLDER

Published transcripts leave out what files hold, so each tool result is first padded by 10 KB. Five copies
are read, each with its own ids and years, so that none is dropped as a fork.
"""

import json
import re
import sys
from pathlib import Path

from tests.benchmarks.learn import measure
from tests.benchmarks.workload import SOURCE, new_project, throwaway_home

PADDING = (SOURCE * 5)[: 10 * 1024]
COPIES = 5


def padded(line):
    if '"tool_result"' not in line:
        return line
    record = json.loads(line)
    result = record.get("toolUseResult")
    if isinstance(result, dict | None):
        record["toolUseResult"] = (result or {}) | {"file": {"content": PADDING}}
    return json.dumps(record, separators=(",", ":")) + "\n"


def copied(text, number):
    text = re.sub(r'("(?:uuid|parentUuid|sessionId|agentId|id|tool_use_id)":"[^"]*)', rf"\g<1>{number}", text)
    return re.sub(r'(?<="timestamp":")\d{4}', lambda year: str(int(year[0]) - 2 * number), text)


def main(folder):
    with throwaway_home() as home:
        for path in folder.rglob("*.jsonl"):
            with path.open(encoding="utf-8") as lines:
                text = "".join(map(padded, lines))
            for number in range(COPIES):
                copy = home / f"history/{number}" / path.relative_to(folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(copied(text, number), "utf-8")
        measure(home, new_project(home, "shop"), home / "history")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
