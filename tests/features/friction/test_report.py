import json
import subprocess
import time
from pathlib import Path

import pytest

from hotstove.base.folder import Folder
from hotstove.features.friction import report
from tests.support import HOTSTOVE, Transcript


@pytest.fixture
def file(store):
    return Path(report.path(store))


@pytest.fixture
def note(publish):
    return lambda title, **more: publish(
        "learning", "a", category="other", title=title, body={"n": title}, **more
    )


def test_when_off_nothing_is_recorded_or_said(project, store, cli, hook, file):
    cli("config", "set", "friction.enabled", "false")
    assert hook("SessionStart").output == {}
    hook("PermissionRequest", tool_name="Bash", tool_input={"command": "git push"})
    hook.stop(
        Transcript(project).bash("pytest", "1 failed", 1).edit("a", "1", "2").bash("pytest"), "SessionEnd"
    )
    refused = cli("signal", "intent", "a", "--json")
    assert "friction.enabled true" in refused.stderr and refused.json["recorded"] is False
    assert cli("friction").stdout == "" and not file.exists()
    for table in ("friction_entries", "friction_state", "friction_edits", "friction_log", "approvals"):
        assert store.history.rows(f"SELECT * FROM {table}") == []


def test_session_start_tells_the_person_and_not_the_model(cli, hook):
    answer = hook("SessionStart")
    assert cli("friction", "--path").stdout.strip() in answer.message
    assert "nothing leaves this machine" in answer.message and "\n" not in answer.message
    assert answer.context == "" and hook("SubagentStart", agent_id="a1").output == {}


def test_it_is_flushed_after_the_interval_and_at_session_end(store, cli, start, note, hook, file):
    cli("config", "set", "friction.flushIntervalSeconds", "600")
    note("first", ago=601)
    report.catch_up(store, start - 600)
    assert not file.exists()
    hook("Stop")
    note("second")
    hook("Stop")
    before = file.read_text()
    assert "first" in before and "second" not in before
    hook("SessionEnd")
    assert file.read_text() == before + '- second\n  {"n": "second"}\n'


def test_a_heading_is_repeated_only_after_another_session_has_written(store, note):
    now = time.time()
    for title, session, ago in (("one", "s1", 9), ("two", "s1", 8), ("three", "s2", 7), ("four", "s1", 6)):
        note(title, session=session, ago=ago)
        text = report.text(store, now)
    first, other, again = [line for line in text.splitlines() if line.startswith("## ")]
    assert first == again != other and first.startswith("## Session Learnings — 20") and first.endswith("Z")
    assert [line for line in text.splitlines() if line.startswith("###")] == ["### Other learnings"] * 3


@pytest.mark.parametrize("share", [0, 0.99, 1])
def test_a_crash_while_flushing_loses_and_repeats_nothing(store, note, monkeypatch, share):
    def dies(folder, name, lines, durable):
        Path(folder.file(name)).write_bytes(lines[: int(len(lines) * share)])
        raise KeyboardInterrupt

    note("one")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Folder, "append", dies)
        report.flush(store, time.time())
    note("two")
    assert report.text(store, time.time()).partition("Z\n")[2] == (
        '\n### Other learnings\n\n- one\n  {"n": "one"}\n- two\n  {"n": "two"}\n'
    )


def test_a_large_report_is_renamed_and_a_new_one_begun(store, note, file):
    old = "x" * report.REPORT_BYTES + "\n"
    for title in ("one", "two"):
        note(title)
        file.write_text(old)
        assert report.text(store, time.time()).startswith("## Session Learnings")
    assert [each.read_text() == old for each in file.parent.glob("session-learnings-20*.md")] == [True, True]


@pytest.mark.parametrize("options", [["--json", "--follow"], ["--follow"]])
def test_follow_streams_records_as_they_are_flushed(cli, note, options):
    cli("config", "set", "friction.flushIntervalSeconds", "0")
    note("one")
    with subprocess.Popen([HOTSTOVE, "friction", *options], stdout=subprocess.PIPE) as process:
        try:
            first = json.loads(process.stdout.readline())
            note("two")
            second = json.loads(process.stdout.readline())
        finally:
            process.terminate()
    assert [(each["type"], each["payload"]["title"]) for each in (first, second)] == [
        ("agent.learning", "one"),
        ("agent.learning", "two"),
    ]
