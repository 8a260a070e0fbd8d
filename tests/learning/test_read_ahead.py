import os
import select
import signal
import subprocess

import pytest

from hotstove.base import faults
from hotstove.learning import ingest, read_ahead
from hotstove.miner import on_events
from tests.support import Transcript, mistake


@pytest.fixture
def analysed_again(monkeypatch):
    """The sessions of the batches that the first process had to analyse for itself."""
    sessions, analyse = [], on_events.analyse

    def noting(stored, events, root_of):
        sessions.append(events[0].session)
        return analyse(stored, events, root_of)

    monkeypatch.setattr(on_events, "analyse", noting)
    monkeypatch.setattr(read_ahead, "WORTH_A_PROCESS", 0)
    return sessions


def failing(transcript):
    return transcript.prompt("Run it.").bash("python a.py", "sh: python: not found", code=127)


def lessons(cli):
    return [(each["lesson"], each["confidence"]) for each in cli("list", "--json").json]


def test_a_scan_that_reads_in_a_second_process_finds_the_same(cli, project, monkeypatch):
    for _ in range(3):
        mistake(project).edit("a.py", "one", "two").edit("a.py", "two", "one")
    alone = cli("learn", "--dry-run", "--json").json
    monkeypatch.setattr(read_ahead, "WORTH_A_PROCESS", 0)
    (project / "msgspec.py").write_text("raise SystemExit('imported from the project')")
    assert cli("learn", "--dry-run", "--json").json == alone
    assert {row["detector"] for row in alone["patterns"]} == {"cli", "revert"}


def test_that_process_follows_a_failure_from_one_batch_to_the_next(cli, project, analysed_again):
    session = Transcript(project).prompt("Look around.")
    for _ in range(ingest._EVENTS_AT_ONCE - 3):
        session.bash("ls")
    failing(session).bash("python3 a.py")
    cli("learn", "--yes")
    [(text, _)] = lessons(cli)
    assert "python3" in text and analysed_again == [] and faults.read() == []


def test_a_failure_that_a_stop_has_stored_still_meets_its_fix(cli, hook, project, analysed_again):
    hook.stop(session := failing(Transcript(project)))
    session.bash("python3 a.py")
    cli("learn", "--yes")
    [(text, _)] = lessons(cli)
    assert "python3" in text and analysed_again == [session.session]


def test_what_a_fork_has_copied_counts_once(cli, project, analysed_again):
    original = mistake(project)
    fork = Transcript(project, start=original.time)
    fork.path.write_text(original.path.read_text().replace(original.session, fork.session))
    fork.prompt("Go on.").bash("ls")
    cli("learn", "--yes")
    assert [confidence for _, confidence in lessons(cli)] == ["tentative"]
    assert analysed_again == [fork.session]


def test_a_checkout_that_a_hook_finds_meanwhile_is_not_missed(
    cli, hook, project, analysed_again, monkeypatch
):
    session = mistake("/srv/shop/web")
    start = read_ahead._from_a_process

    def after_a_stop(jobs, roots):
        hook.stop(Transcript("/srv/shop").prompt("Look.").bash("ls"))
        return start(jobs, roots)

    monkeypatch.setattr(read_ahead, "_from_a_process", after_a_stop)
    cli("learn", "--yes", "--from", session.path.parent)
    assert analysed_again == [session.session]


@pytest.mark.posix
def test_it_may_be_paused_in_the_middle_of_a_write(cli, project, analysed_again, monkeypatch):
    session = mistake(project)
    for number in range(40):  # More than a pipe holds.
        session.edit(f"{number}.py", "a" * 40_000, "b" * 40_000)

    class Paused(subprocess.Popen):
        def __enter__(self):
            self.stdout = Slow(self.stdout, self.pid)
            return self

    class Slow:
        def __init__(self, pipe, pid):
            self.pipe, self.pid, self.fileno, self.close = pipe, pid, pipe.fileno, pipe.close

        def read(self, size):
            if size < 2**20:
                return self.pipe.read(size)
            start = self.pipe.read(1)
            select.select([self.pipe], [], [])
            os.kill(self.pid, signal.SIGSTOP)
            os.waitpid(self.pid, os.WUNTRACED)
            os.kill(self.pid, signal.SIGCONT)
            return start + self.pipe.read(size - 1)

    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    monkeypatch.setattr(read_ahead, "Popen", Paused)
    assert cli("learn", "--yes", "--json").json["bytes_read"] == session.path.stat().st_size
    assert len(lessons(cli)) == 1
