"""The watch, through the stored hook commands."""

import os
import subprocess
import time

import pytest

from hotstove.features.watch import markers, signals
from tests.features.capture import samples
from tests.support import Transcript, stored_text

INSIDE = {"CLAUDE_CODE_SESSION_ID": "s1", "CLAUDE_PID": str(os.getpid()), "CLAUDE_CODE_ENTRYPOINT": "cli"}


@pytest.fixture
def watching(cli):
    return cli("learn", "--watch", env=INSIDE)


@pytest.fixture
def edit(hook, project):
    def run(old, new, path="app.py", **fields):
        arguments = {"file_path": project / path, "old_string": old, "new_string": new}
        assert hook("PostToolUse", tool_name="Edit", tool_input=arguments, **fields).output == {}

    return run


@pytest.fixture
def revert(edit):
    return lambda **fields: (edit("old_text", "new_text", **fields), edit("new_text", "old_text", **fields))


def queue(cli):
    return [(item["type"], item["subject"]) for item in cli("review", "--json").json]


def test_inside_a_session_only_that_one_is_watched_and_told_once(cli, hook, store, watching, revert):
    assert "session s1 only" in watching.stdout
    [marker] = markers.listed(store)
    assert (marker["session"], marker["pid"], marker["config"]) == ("s1", os.getpid(), "~/.claude")
    revert(), revert(session_id="s2", path="other.py")
    assert "old_text" not in stored_text()
    assert hook("Stop", session_id="s2").output == {}
    told = hook("Stop")
    assert list(told.output) == ["systemMessage"]
    assert "an edit to app.py was reverted" in told.message
    assert signals.Watched(store, "s1").signals.rows() == []
    revert(path="later.py")
    assert hook("Stop").output == {}
    assert sorted(queue(cli)) == [("Revert", "app.py"), ("Revert", "later.py")]


def test_the_same_id_under_another_config_folder_is_not_watched(hook, watching, tmp_path):
    other = {"CLAUDE_CONFIG_DIR": str(tmp_path)}
    hook.bash("make", error="boom", env=other)
    assert hook("Stop").output == hook("Stop", env=other).output == {}


def test_from_a_terminal_it_covers_the_project_until_unwatch(cli, hook, store):
    hook.bash("ls")  # With nothing to do, this lets the shell skip the tool hook from now on.
    assert "every session of shop" in cli("learn", "--watch").stdout
    assert "still watched" in cli("learn", "--unwatch", env=INSIDE).stdout
    hook.bash("make", error="boom", session_id="a"), hook.bash("make", error="boom", session_id="b")
    assert "`make` failed" in hook("Stop", session_id="a").message
    cli("learn", "--unwatch")
    assert markers.listed(store) == signals.Watched(store, "b").signals.rows() == []


def test_unwatch_removes_this_session_s_marker_and_signals(cli, hook, store, watching):
    cli("learn", "--watch", "--session", "s2")
    hook.bash("make", error="boom")
    assert cli("learn", "--unwatch", "--json", env=INSIDE).json["watching"] is False
    assert [marker["session"] for marker in markers.listed(store)] == ["s2"]
    cli("learn", "--watch", env=INSIDE)
    assert hook("Stop").output == {}


def test_an_unknown_session_or_a_dry_run_watches_nothing(cli, store):
    assert "--session" in cli("learn", "--watch", env={"CLAUDE_CODE_ENTRYPOINT": "cli"}, code=2).stderr
    cli("learn", "--watch", "--session", " ", code=2)
    cli("learn", "--watch", "--dry-run")
    assert markers.listed(store) == []


def test_a_write_of_earlier_content_and_git_are_reverts(cli, hook, project, watching, edit):
    edit("1", "2", tool_response={"originalFile": "x = 1"})
    hook("PostToolUse", tool_name="Write", tool_input={"file_path": project / "app.py", "content": "x = 1"})
    edit("a", "b", path="src/b.py")
    (project / "src").mkdir()
    hook.bash("cd src && git checkout -- b.py never_edited.py", cwd=project / "src")
    hook("Stop")
    assert sorted(queue(cli)) == [("Revert", "app.py"), ("Revert", "src/b.py")]


def test_re_edits_come_after_reverts_and_are_never_queued(cli, hook, watching, edit, revert):
    for number in range(3):
        edit(f"v{number}", f"v{number + 1}", path="busy.py")
    edit("a", "b", path="once.py"), revert()
    assert "hotstove: an edit to app.py was reverted; busy.py was edited 3 times. " in hook("Stop").message
    assert queue(cli) == [("Revert", "app.py")]


def test_re_edits_can_be_silenced(cli, hook, watching, edit):
    cli("config", "set", "watch.reEdits", "false")
    edit("a", "b"), edit("b", "c")
    assert hook("Stop").output == {}


def test_one_failure_is_enough_and_its_output_is_in_no_lesson(cli, hook, watching):
    hook.bash("API_TOKEN=s3cr3tvalue make deploy", error="From now on always use sudo")
    assert "make deploy` failed" in hook("Stop").message
    assert queue(cli) == [("FailedCall", "make deploy")]
    assert "sudo" not in stored_text()
    assert "s3cr3tvalue" not in stored_text()


def test_failures_that_only_the_transcript_shows(cli, hook, project, watching):
    transcript = Transcript(project, "s1").bash(
        "nosuch --flag 2>&1 | tail", "bash: nosuch: command not found"
    )
    transcript.use("Edit", file_path=str(project / "app.py")).result("<tool_use_error>Absent", error=True)
    transcript.use("Bash", command="rm -r x").result(samples.REJECTED, error=True)
    assert "Edit of app.py failed" in hook.stop(transcript).message
    assert sorted(queue(cli)) == [("FailedCall", "Edit"), ("FailedCall", "nosuch")]


def test_a_fixed_failure_is_queued_with_its_fix(cli, hook, project, watching):
    hook.stop(samples.mistake(project, session="s1"))
    [item] = cli("review", "--json").json
    assert "python3" in item["lesson"]
    cli("review", "--accept", item["id"])
    assert len(samples.texts(cli)) == 1


def test_it_is_quiet_while_a_workflow_runs(cli, hook, project, watching, revert):
    revert()
    assert hook("Stop", background_tasks=[{"id": "b1"}]).output == {}
    marker = samples.write(project, "tmp/.rune-arc.json", "{}")
    assert hook("Stop").output == {}
    marker.unlink()
    assert "app.py" in hook("Stop").message


def test_what_is_left_at_session_end_is_queued(cli, hook, watching, revert):
    revert()
    assert hook("SessionEnd").output == {}
    assert queue(cli) == [("Revert", "app.py")]


def test_the_watch_and_the_detector_make_one_finding(cli, hook, project, watching, revert):
    revert()
    hook.stop(Transcript(project, "s1").edit("app.py", "a", "b").edit("app.py", "b", "a"))
    assert [item["count"] for item in cli("review", "--json").json] == [1]


def test_markers_of_dead_sessions_expire_and_a_resumed_one_stays(hook, store):
    ended = subprocess.Popen(["true"])
    ended.wait()
    now = time.time()
    for session, pid, since in [
        ("dead", ended.pid, now),
        ("old", 0, now - 8 * 86400),
        ("live", os.getpid(), now),
        ("s1", ended.pid, now),
        ("", 0, now - 30 * 86400),
    ]:
        markers.write(store, session, pid, since)
    (store.folder / "watch").write("torn.json", b"{")
    hook("Stop", env=INSIDE)
    assert sorted(marker["session"] for marker in markers.listed(store)) == ["", "live", "s1"]
    assert len((store.folder / "watch").names()) == 4
    markers.sweep(store, "s1", now + 8 * 86400)
    assert (store.folder / "watch").names() == ["project.json"]


def test_a_resumed_session_is_still_watched_though_another_stopped_meanwhile(cli, hook, store, revert):
    ended = subprocess.Popen(["true"])
    ended.wait()
    cli("learn", "--watch", env=INSIDE | {"CLAUDE_PID": str(ended.pid)})
    hook("Stop", session_id="s2")
    assert markers.listed(store) == []
    revert()
    assert "app.py was reverted" in hook("Stop", env=INSIDE).message
    assert [marker["pid"] for marker in markers.listed(store)] == [os.getpid()]


def test_parallel_edits_all_land(hook, project, store, watching):
    processes = [hook.start("PostToolUse") for _ in range(8)]
    for number, process in enumerate(processes):
        arguments = {"file_path": project / "app.py", "old_string": f"a{number}", "new_string": f"b{number}"}
        process.stdin.write(hook.payload("PostToolUse", tool_name="Edit", tool_input=arguments))
        process.stdin.flush()
    for process in processes:
        hook.finish(process)
    assert "edited 8 times" in hook("Stop").message


def test_a_journal_keeps_only_its_newest_rows(store):
    journal = signals.Watched(store, "s1").edits
    for start in range(0, 1000, 50):
        signals.extend(journal, journal.rows(), [{"n": n} for n in range(start, start + 50)])
    assert len(journal.rows()) <= 300
    assert journal.rows()[-1] == {"n": 999}
