"""Each stored file in turn is corrupted, or swapped for a link to somewhere else."""

import os
import shutil
from pathlib import Path

import pytest

from hotstove.base import paths
from tests.support import mistake

GARBAGE = b'\x00\xff{"garbage": [1,\n' * 40


@pytest.fixture
def state(add, cli, hook, project):
    """The state folder after every hook has run, with a function that puts it back as it was."""
    cli("install")
    add("Be brief.", "session-start,prompt-submit,post-tool")
    cli("forget", add("Gone."))
    run_hooks(hook, project)
    root = Path(paths.state_root())
    saved = shutil.copytree(root, root.with_name("saved"))

    def reset():
        shutil.rmtree(root)
        shutil.copytree(saved, root)

    return root, reset


def run_hooks(hook, project, faulty=False):
    hook("SessionStart", source="startup", faulty=faulty)
    hook.bash("ls", faulty=faulty)
    hook.stop(mistake(project), faulty=faulty)


def recovers(cli, hook, project, name):
    cli("doctor", "--repair", code=None)
    run_hooks(hook, project)
    told = hook("UserPromptSubmit", prompt="go", session_id="later").lessons
    assert told == ["Be brief."] or name == "lessons.md" or name.startswith(("projects", "shop-")), name


def test_a_corrupt_file(cli, hook, project, state):
    root, reset = state
    files = sorted(path for path in root.rglob("*") if path.is_file() and path.stat().st_size)
    assert {"lessons.md", "history.db", "decisions.jsonl"} <= {path.name for path in files}
    for path in files:
        reset()
        path.write_bytes(GARBAGE)
        run_hooks(hook, project, faulty=True)
        if path.name == "lessons.md":
            assert "lessons.md" in cli("doctor", "--repair", code=None).output
        else:
            recovers(cli, hook, project, path.name)
        if path.name in ("lessons.md", "history.db", "decisions.jsonl"):
            assert any(each.read_bytes().startswith(GARBAGE) for each in root.rglob("*") if each.is_file()), (
                path
            )


def test_a_planted_link(cli, hook, project, state, tmp_path):
    root, reset = state
    outside = tmp_path / "outside"
    outside.mkdir()
    secret = outside / "private.md"
    secret.write_text("## x\n- lesson: Private.\n- on: session-start\n")
    before = secret.stat()
    for path in sorted(root.rglob("*")):
        reset()
        is_folder = path.is_dir()
        shutil.rmtree(path) if is_folder else path.unlink()
        path.symlink_to(outside if is_folder else secret)
        assert "Private." not in hook("SessionStart", source="startup", session_id="new", faulty=True).context
        hook.bash("ls", faulty=True)
        hook.stop(mistake(project), faulty=True)
        cli("add", "--lesson", "More.", "--on", "session-start", "--evidence", "pr:1", code=None)
        recovers(cli, hook, project, path.name)
        assert (os.listdir(outside), secret.stat().st_mtime_ns) == (["private.md"], before.st_mtime_ns), path


def test_a_newer_history_is_refused_and_never_rewritten(cli, hook, project, store, state):
    store.history.write("PRAGMA user_version = 99")
    store.close()
    before = store.folder.read("history.db")
    run_hooks(hook, project, faulty=True)
    assert "Upgrade hotstove" in cli("list", code=1).stderr
    assert "Upgrade hotstove" in cli("doctor", "--repair", code=1).output
    assert store.folder.read("history.db") == before
