"""Time the stored tool hook over the calls in a folder of transcripts, with the lessons learned from them.

python -m tests.benchmarks.real_calls FOLDER [MOST_CALLS]

The latest sessions are played whole, each with its start, its prompts and a Stop at the end of each turn.
"""

import json
import re
import statistics
import sys
from collections import Counter
from pathlib import Path

from hotstove.base import faults, paths
from tests.benchmarks.hooks import BARE, hotstove, invocation, timed
from tests.benchmarks.workload import SOURCE, Session, new_project, throwaway_home


def records_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def events_of(records, session):
    """As (name, fields). A transcript keeps what the client gave the hook in `toolUseResult`."""
    uses = {}
    yield "SessionStart", {"session_id": session, "source": "startup"}
    for record in records:
        content = (record.get("message") or {}).get("content")
        if record.get("type") == "user" and isinstance(content, str):
            if uses:
                yield "Stop", {"session_id": session}
            yield "UserPromptSubmit", {"session_id": session, "prompt": content}
        for block in content if isinstance(content, list) else ():
            if block.get("type") == "tool_use":
                uses[block["id"]] = block
            elif use := uses.get(block.get("tool_use_id")):
                yield call_of(use, block, record, session)


def call_of(use, result, record, session):
    text = result.get("content") or ""
    text = text if isinstance(text, str) else "\n".join(each.get("text", "") for each in text)
    text = SOURCE[:6000] if text == "[...]" else text  # The corpus leaves out what files hold.
    name = "PostToolUseFailure" if result.get("is_error") else "PostToolUse"
    fields = {
        "session_id": session,
        "cwd": record["cwd"],
        "tool_name": use["name"],
        "tool_input": use["input"],
    }
    if result.get("is_error"):
        return name, fields | {"tool_use_id": use["id"], "error": text}
    response = record.get("toolUseResult") if isinstance(record.get("toolUseResult"), dict) else {}
    return name, fields | {"tool_response": {"stdout": text} | response, "tool_use_id": use["id"]}


def moved(folder, target, project):
    """A copy of the transcripts, as if they had been made in `project`."""
    files = sorted(folder.rglob("*.jsonl"))
    starts = Counter(next((r["cwd"] for r in records_of(path) if "cwd" in r), "") for path in files)
    root = json.dumps(starts.most_common(1)[0][0])[1:-1]
    for path in files:
        copy = target / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = path.read_text("utf-8").replace(root, str(project))
        below = re.escape(str(project)) + r"(\\\\[\w.-]+)+"  # As Windows writes it.
        copy.write_text(re.sub(below, lambda found: found[0].replace("\\\\", "/"), text), "utf-8")
    return target


def main(folder, most):
    with throwaway_home() as home:
        project = new_project(home, "project")
        history = moved(Path(folder), home / "history", project)
        hotstove(project, "install")
        hotstove(project, "learn", "--from", history, "--since", "all", "--yes")
        sessions = [records_of(path) for path in history.rglob("*.jsonl") if "subagents" not in path.parts]
        sessions.sort(key=lambda records: max(each.get("timestamp", "") for each in records), reverse=True)
        ran, bare, times, counts = Path(paths.state_root(), "runs", "post_tool_use"), [], [], Counter()
        for number, records in enumerate(sessions):
            turns = Session(home / f"again-{number}.jsonl", project, number)
            for name, fields in events_of(records, f"again-{number}") if len(times) < most else ():
                if name == "Stop":  # It has something to store, though not these calls a second time.
                    turns.turn(calls=2, mistakes=False)
                    fields["transcript_path"] = str(turns.path)
                argv, options = invocation(project, name, fields)
                ran.unlink(missing_ok=True)
                seconds, output = timed(argv, **options)
                if "tool_name" in fields:
                    times.append(seconds)
                    bare.append(timed(BARE, **options)[0])
                    counts.update(python=ran.exists(), delivered=bool(output))
        assert faults.read() == [], faults.read()
        print(
            f"{len(times)} calls: mean {sum(times) / sum(bare):.2f} and median "
            f"{statistics.median(times) / statistics.median(bare):.2f} of a bare start. Python started for "
            f"{counts['python'] / len(times):.1%}, and delivered for {counts['delivered'] / len(times):.1%}."
        )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 2000)
