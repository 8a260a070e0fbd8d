"""Whatever happens, a hook exits 0 in bounded time, silently or with one JSON object."""

import json
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from hotstove.core.storage.session_log import DELIVERIES, SessionLog
from tests.support import EVENTS, Transcript, mistake


def last_fault():
    return "{cause} {remedy}".format(**faults.read()[-1])


@pytest.mark.parametrize("part", ["/bin/python", "/hooks"])
@pytest.mark.posix
def test_a_deleted_interpreter_or_script_is_reported_once(add, hook, part):
    add("Be brief.", "prompt-submit")
    launcher = Path(paths.data_root(), "hook.sh")
    broken = launcher.read_text().replace(part, f"/gone{part}")
    assert broken != launcher.read_text()
    launcher.write_text(broken)
    assert hook("UserPromptSubmit", prompt="x", env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}).output == {}
    assert "has stopped working" in hook("UserPromptSubmit", prompt="x").message
    assert [hook(event).output for event in EVENTS] == [{}] * len(EVENTS)


@pytest.mark.parametrize("content", [None, "if ( ; exit 2"])
@pytest.mark.posix
def test_a_missing_or_damaged_launcher(hook, content):
    launcher = Path(paths.data_root(), "hook.sh")
    launcher.write_text(content) if content else launcher.unlink()
    assert [hook(event).output for event in EVENTS] == [{}] * len(EVENTS)


@pytest.mark.parametrize(
    "raw", [b"", b"[]", b"{", b'{"a": }', b"\xff\xfe", b'{"a":' * 100_000 + b"}", b"x" * 17_000_000], ids=len
)
def test_input_that_is_no_event(hook, raw):
    assert hook("UserPromptSubmit", raw=raw, faulty=True).output == {}
    assert "bug" not in last_fault()


@pytest.mark.parametrize("event", EVENTS)
@pytest.mark.slow_under_wine
def test_fields_of_the_wrong_type(hook, event):
    fields = dict.fromkeys(["session_id", "transcript_path", "prompt", "tool_response", "error", "source"], 7)
    assert hook(event, tool_name="Bash", tool_input={"command": ["x"], "edits": [1]}, **fields).output == {}


def test_stdin_that_stays_open(add, hook):
    add("Be brief.", "prompt-submit")
    with hook.start("UserPromptSubmit") as process:
        process.stdin.write(hook.payload("UserPromptSubmit", prompt="x"))
        process.stdin.flush()
        assert process.wait(timeout=30) == 0
        assert b"Be brief." in process.stdout.read()


@pytest.mark.slow_under_wine
def test_half_a_payload_that_never_ends(hook):
    with hook.start("UserPromptSubmit") as process:
        process.stdin.write(b'{"prompt": ')
        process.stdin.flush()
        assert (process.wait(timeout=30), process.stdout.read(), process.stderr.read()) == (0, b"", b"")
    assert "ran out of time" in last_fault()


@pytest.mark.slow_under_wine
def test_the_deadline_stops_a_runaway_regex(project, monkeypatch):
    script = (
        "import re, hotstove.hooks.stop as stop, hotstove.hooks.boundary as boundary\n"
        "stop.handle = lambda *_: re.match('(a+)+$', 'a' * 60 + '!')\n"
        "boundary.run('stop')"
    )
    monkeypatch.delenv("HOTSTOVE_STOP_SECONDS")
    done = subprocess.run([sys.executable, "-c", script], input=b"{}", capture_output=True, timeout=30)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "ran out of time" in last_fault()


def test_a_megabyte_of_near_secrets(add, hook, project):
    add("Read the error.", "post-tool", "--match-errors", "--match-terms", "token")
    noise = "token-a-" * 131_072
    assert hook.bash(f"echo {noise}", error=noise).lessons == ["Read the error."]
    transcript = (
        Transcript(project).bash("x --bad", f"error: unknown option '--bad' {noise}", code=1).bash("x")
    )
    hook.stop(transcript.reply(noise))


def test_the_projects_own_modules_are_never_imported(add, hook, project):
    add("Be brief.")
    (project / "hotstove").mkdir()
    for name in ("json.py", "msgspec.py", "sitecustomize.py", "hotstove/__init__.py"):
        (project / name).write_text("open('imported', 'w')")
    assert hook("SessionStart", source="startup", env={"PYTHONPATH": str(project)}).lessons == ["Be brief."]
    assert not (project / "imported").exists()


def test_a_non_utf8_locale_and_a_lone_surrogate(add, cli, hook, project):
    add("先迁移数据库。", "prompt-submit", "--match-terms", "数据库")
    env = {"LC_ALL": "POSIX", "PYTHONIOENCODING": "latin-1"}
    raw = hook.payload("UserPromptSubmit", prompt="HERE \ud83d").replace(b"HERE", "数据库".encode())
    assert hook("UserPromptSubmit", raw=raw, env=env).lessons == ["先迁移数据库。"]
    transcript = mistake(project)
    transcript.path.write_text(transcript.path.read_text().replace("hello", "h\\ud83d"))
    hook.stop(transcript, env=env)
    assert len(cli("list", "--json").json) == 2


def test_a_corrupt_history_is_not_overwritten(hook, project, store):
    store.folder.write("history.db", b"not a database" * 100)
    assert hook.stop(mistake(project), faulty=True).output == {}
    assert "doctor --repair" in last_fault()
    assert store.folder.read("history.db") == b"not a database" * 100


def test_a_history_locked_by_a_stopped_process_is_caught_up_later(cli, hook, project, store):
    store.history.put("x", 1)
    holder = sqlite3.connect(store.folder.file("history.db"), isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    transcript = mistake(project)
    assert hook.stop(transcript, faulty=True).output == {}
    assert "is locked" in last_fault()
    holder.close()
    assert "python3" in hook.stop(transcript).message


def test_session_state_locked_by_a_stopped_process(add, hook, store):
    add("Be brief.", "prompt-submit", "--budget", "2")
    hook("UserPromptSubmit", prompt="x")
    with SessionLog(store, "s1", DELIVERIES).lock:
        assert hook("UserPromptSubmit", prompt="x", faulty=True).output == {}
    assert "another process holds" in last_fault()


@pytest.mark.slow_under_wine
def test_ten_stops_never_block_never_add_context_and_tell_the_user_once(hook, project):
    transcript = mistake(project)
    outputs = [hook.stop(transcript, stop_hook_active=bool(count % 2)).output for count in range(10)]
    assert list(outputs[0]) == ["systemMessage"]
    assert outputs[1:] == [{}] * 9


def test_a_transcript_that_is_missing_or_not_yet_flushed(cli, hook, project):
    assert hook("Stop").output == {}
    transcript = mistake(project)
    whole = transcript.path.read_bytes()
    transcript.path.write_bytes(whole[: whole.rindex(b"tool_result")])
    assert hook.stop(transcript).output == {}
    transcript.path.write_bytes(whole)
    hook.stop(transcript, "SessionEnd")
    assert len(cli("list", "--json").json) == 1


@pytest.mark.slow_under_wine
def test_sixteen_hooks_on_a_store_that_does_not_exist_yet(cli, hook, project):
    transcripts = [mistake(project) for _ in range(16)]
    processes = [hook.start("Stop") for _ in transcripts]
    for process, each in zip(processes, transcripts, strict=True):
        process.stdin.write(hook.payload("Stop", session_id=each.session, transcript_path=each.path))
        process.stdin.flush()
    for process in processes:
        hook.finish(process)
    assert faults.read() == []
    [lesson] = cli("list", "--json").json
    assert {item["ref"] for item in lesson["evidence"]} >= {each.session for each in transcripts}


@pytest.mark.slow_under_wine
def test_the_fault_log_is_capped():
    for count in range(1500):
        faults.log("stop", ValueError(f"{count} " + "x" * 300))
    assert len(json.dumps(faults.read())) < 300_000
    assert "1499" in faults.read()[-1]["cause"]


@pytest.mark.parametrize("options", [[], ["-I", "-S"]])
def test_a_script_run_by_hand_from_the_checkout(add, hook, options):
    add("Be brief.", "prompt-submit", "--budget", "2")
    hook("UserPromptSubmit", prompt="x")
    command = [sys.executable, *options, paths.bundled("hooks", "user_prompt_submit.py")]
    done = subprocess.run(command, input=hook.payload("UserPromptSubmit", prompt="x"), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and b"Be brief." in done.stdout
