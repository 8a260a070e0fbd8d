"""Stop has a budget on the clock, and what it does not reach is read by a later hook of any session."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from hotstove.base import faults
from hotstove.learning import backlog
from tests.support import HookRunner, Transcript, git, mistake, stored_text

REAL_BUDGET = {"HOTSTOVE_STOP_SECONDS": ""}
NO_TIME = {"HOTSTOVE_STOP_SECONDS": "0.001"}
SLOW_DETECTOR = """
def detect(events, memo):
    while any(getattr(event, "text", "") == "too slow" for event in events):
        pass
    return [], None
"""
# A scan that never ends, and holds the write lock except where it gives way.
ENDLESS_SCAN = """
import time
from hotstove.core.storage.projects import open_store

history = open_store(".").history
with history.transaction():
    print(flush=True)
    while True:
        history.put("step", time.time())
        time.sleep(0.02)
        history.give_way()
"""
# msgspec's C module imports datetime, and does not look whether that failed.
ENDS_IN_AN_IMPORT = """
import signal, sys, time
from hotstove.base.budget import Budget, Interrupted

def ring(event, arguments):
    if event == "import" and arguments[0] == "datetime":
        signal.raise_signal(signal.SIGALRM)

sys.modules["typing_extensions"] = None
sys.modules.pop("datetime", None)
sys.addaudithook(ring)
try:
    with Budget(600):
        import msgspec
        time.sleep(20)
except Interrupted:
    import msgspec
    print(msgspec.json.decode(b'{"a": 1}', type=dict[str, int]))
"""


@contextmanager
def locked(store):
    store.history.put("x", 1)
    with closing(sqlite3.connect(store.folder.file("history.db"), isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        yield


def lessons(cli):
    return [lesson["lesson"] for lesson in cli("list", "--json").json]


def until_read(store, run_hook):
    """How many hooks that takes depends on the machine."""
    for _ in range(80):
        run_hook()
        if not backlog.notes(store):
            return
        for note in backlog.notes(store):  # As if a real turn had passed.
            note.since -= 120
            note.save(note.tries)
    pytest.fail("The backlog is never read.")


def test_a_last_stop_that_meets_a_busy_database_is_made_up_by_another_session(cli, hook, project, store):
    with locked(store):
        assert hook.stop(mistake(project), "SessionEnd", faulty=True).output == {}
    assert "python3" in hook.stop(Transcript(project).prompt("hello")).message
    assert len(lessons(cli)) == 1 and backlog.notes(store) == []


def test_a_new_session_is_shown_what_the_last_stop_did_not_reach(hook, opening, project, store):
    hook.stop(mistake(project))
    last = Transcript(project).bash("gh pr diff 7 --stat", "unknown flag: --stat", 1).bash("gh pr diff 7")
    with locked(store):
        hook.stop(last, "SessionEnd", faulty=True)
    until_read(store, opening)
    assert "--stat" in hook.bash("gh pr diff 8 --stat", error="unknown flag: --stat").context


def test_a_rule_that_its_own_stop_did_not_reach_holds_after_another_sessions(cli, hook, project, store):
    with locked(store):
        hook.stop(Transcript(project).prompt("From now on, always use pnpm, never npm."), faulty=True)
    hook.stop(Transcript(project).prompt("hello"))
    assert any("pnpm" in lesson for lesson in lessons(cli))


@pytest.fixture
def elsewhere(home):
    git(home, "init", "-q", "elsewhere")
    return HookRunner(home / "elsewhere")


@pytest.mark.parametrize("event", ["Stop", "SessionStart"])
def test_a_hook_of_another_project_makes_up_for_it(cli, hook, project, store, elsewhere, event):
    with locked(store):
        hook.stop(mistake(project), "SessionEnd", faulty=True)
    path, said = Transcript(elsewhere.project).prompt("hello").path, []
    until_read(store, lambda: said.append(elsewhere(event, transcript_path=str(path)).message))
    assert len(lessons(cli)) == 1
    assert any(each.startswith(f"In the project {store.project.label}: ") for each in said)


def test_a_locked_store_does_not_disturb_other_projects(hook, project, store, elsewhere):
    with locked(store):
        hook.stop(mistake(project), "SessionEnd", faulty=True)
        before = faults.read()
        assert "python3" in elsewhere.stop(mistake(elsewhere.project)).message
        for _ in range(3):
            assert elsewhere.stop(Transcript(elsewhere.project).prompt("hello")).output == {}
    assert faults.read() == before and [note.tries for note in backlog.notes(store)] == [2]
    assert "python3" in hook.stop(Transcript(project).prompt("hello")).message


@pytest.mark.posix
def test_the_time_may_end_while_a_c_module_is_loading():
    done = subprocess.run([sys.executable, "-c", ENDS_IN_AN_IMPORT], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "{'a': 1}\n", "")


@pytest.mark.posix
def test_a_stop_without_time_is_no_fault_and_status_says_what_waits(cli, hook, project, home):
    cli("install")
    transcript = mistake(project)
    assert hook.stop(transcript, env=NO_TIME).output == {}
    assert cli("status", "--json").json["backlog"] == 1 and str(home) not in stored_text()
    cli("add", "--lesson", "Be brief.", "--on", "session-start", "--evidence", "pr:1")
    screen = cli("status").stdout
    assert "1 session not fully read" in screen and "healthy" not in screen
    cli("learn", "--yes")
    assert cli("status", "--json").json["backlog"] == 0 and "healthy" in cli("status").stdout


def test_a_machine_too_slow_to_start_within_the_budget_still_learns(cli, hook, project, store):
    transcript = mistake(project)
    mistake(project, session=transcript.session, agent="a1")
    until_read(store, lambda: hook.stop(transcript, env=NO_TIME))
    assert cli("learn", "--json").json["bytes_read"] == 0
    assert cli("learn", "--json").json["patterns"][0]["count"] == 2


def test_sessions_that_need_their_whole_budget_still_get_to_an_ended_one(cli, hook, project, store):
    with locked(store):
        hook.stop(mistake(project), "SessionEnd", faulty=True)
    busy = Transcript(project)
    until_read(store, lambda: hook.stop(busy.prompt("go on"), env=NO_TIME))
    assert len(lessons(cli)) == 1


@pytest.mark.parametrize("lines", [b"\n" * 600_000, b"{x\n" * 100_000], ids=["blank", "broken"])
@pytest.mark.slow_under_wine
def test_a_slow_stretch_does_not_block_its_transcript(cli, hook, project, store, lines):
    Transcript(project, session="slow").path.write_bytes(lines)
    transcript = mistake(project, session="slow")
    until_read(store, lambda: hook.stop(transcript, env=REAL_BUDGET))
    assert len(lessons(cli)) == 1


@pytest.mark.posix
def test_a_record_that_no_hook_can_finish_is_skipped(cli, hook, library, project, store):
    library.add({"features/slow/__init__.py": "", "features/slow/detect_slow.py": SLOW_DETECTOR})
    library.python("-m", "compileall", "-q", library.root)
    Transcript(project, session="slow").prompt("too slow")
    transcript = mistake(project, session="slow")
    until_read(store, lambda: hook.stop(transcript, env=REAL_BUDGET))
    assert len(lessons(cli)) == 1 and store.history.get("skipped-lines", int) >= 1


def test_a_scan_lets_a_stop_in(hook, project):
    with subprocess.Popen([sys.executable, "-c", ENDLESS_SCAN], stdout=subprocess.PIPE) as scan:
        try:
            scan.stdout.readline()
            # On a crowded machine, the scan can pass for a stopped process.
            said = (hook.stop(mistake(project), faulty=True).message for _ in range(10))
            assert any("python3" in message for message in said)
        finally:
            scan.kill()


def test_a_damaged_note_or_a_deleted_transcript_stops_nothing(hook, project, store):
    gone = mistake(project)
    with locked(store):
        hook.stop(gone, faulty=True)
    gone.path.unlink()
    backlog.folder().write(f"{store.project.key}.x.y", b'{"client": 7}')
    before = faults.read()
    assert "python3" in hook.stop(mistake(project)).message
    assert backlog.notes(store) == [] and faults.read() == before
