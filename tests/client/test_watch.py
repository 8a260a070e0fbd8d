"""The watch and the /learn skill under the real client."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

from tests.client.driver import bash, tool
from tests.features.capture import samples
from tests.support import git

STREAM = ["--output-format", "stream-json", "--verbose"]


def meet(folder, own, other):
    """A step that returns only once the other session has reached its own."""
    return bash(f"touch {folder}/{own}; while [ ! -e {folder}/{other} ]; do sleep 0.1; done")


def change(file):
    return [
        tool("Read", file_path=str(file)),
        tool("Edit", file_path=str(file), old_string="1", new_string="2"),
    ]


def told(run):
    """What the client showed its user on a hook's behalf."""
    events = [json.loads(line) for line in run.stdout.splitlines()]
    notices = [json.dumps(e) for e in events if e["type"] == "system" and "hook_" not in e["subtype"]]
    return [notice for notice in notices if "Worth a lesson" in notice]


def test_a_watched_session_is_told_once_and_a_parallel_one_is_not(client, cli, project, tmp_path):
    ours, second, theirs = (samples.write(project, name, "x = 1\n") for name in ("a.py", "b.py", "theirs.py"))
    git(project, "add", ".")
    git(project, "commit", "-qm", "Start")
    session = str(uuid.uuid4())
    watched = [
        bash("hotstove learn --watch"),
        meet(tmp_path, "watching", "started"),
        *change(ours),
        tool("Edit", file_path=str(ours), old_string="x = 2", new_string="x = 1"),
        meet(tmp_path, "reverted", "theirs-reverted"),
    ]
    parallel = [
        meet(tmp_path, "started", "watching"),
        *change(theirs),
        bash("git restore theirs.py"),
        meet(tmp_path, "theirs-reverted", "reverted"),
    ]
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client, watched, args=[*STREAM, "--session-id", session])
        other = pool.submit(client, parallel, args=STREAM)
    assert not any(error for run in (first, other) for _, error in run.result().results())
    [notice] = told(first.result())
    assert "an edit to a.py was reverted" in notice
    assert "Worth a lesson" not in first.result().seen()
    assert told(other.result()) == []
    later = [*change(second), bash("git checkout -- b.py")]
    assert told(client(later, args=[*STREAM, "--resume", session])) == []
    assert sorted(item["subject"] for item in cli("review", "--json").json) == ["a.py", "b.py"]


def test_the_learn_skill_gets_its_arguments_and_its_commands_work(client, cli, project):
    samples.correction(project)
    [row] = samples.found(cli, "correction")
    steps = [
        bash("hotstove learn --since 3 --dry-run --json"),
        bash(f"hotstove learn --since 3 --reword {row['id']} 'Install with `pnpm`.'"),
    ]
    run = client(steps, prompt="/learn --since 3")
    assert "hotstove learn --since 3 --dry-run --json" in run.seen(0)
    assert row["id"] in run.results()[0][0]
    assert "Install with `pnpm`." in client([]).seen(0)


def test_a_real_hook_s_denial_is_found(bare_client, cli, project):
    denying = {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo 'Use make' >&2; exit 2"}]}
    settings = {"hooks": {"PreToolUse": [denying]}, "permissions": {"deny": ["Write"]}}
    bare_client(
        [bash("touch x"), tool("Write", file_path="y", content="")], args=["--settings", json.dumps(settings)]
    )
    assert [(row["subject"], row["pattern"]) for row in samples.found(cli, "hook")] == [("Bash", "Use make")]
