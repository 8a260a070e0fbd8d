import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hotstove.base import faults
from hotstove.base.paths import portable
from hotstove.clients.claude.payloads import hook_event
from hotstove.hooks import post_tool_use
from hotstove_installers import launcher
from tests.support import Transcript, mistake


def test_a_mistake_is_learned_at_stop_and_told_to_the_next_session(hook, project):
    assert "python3" in hook.stop(mistake(project)).message
    hook.stop(mistake(project))
    assert "python3" in hook("SessionStart", source="startup").context


def test_learn_finds_the_projects_history_and_passes_over_a_drive_that_is_gone(cli, project):
    mistake(str(project).replace("C:", "c:"))
    Transcript("Q:\\gone\\shop").prompt("go").bash("ls")
    assert [row["sessions"] for row in cli("learn", "--yes", "--json").json["patterns"]] == [1]


def test_learn_sees_a_revert(cli, project):
    transcript = Transcript(project).prompt("go").edit("src\\a.py", "old", "new")
    transcript.bash(f'git restore "{portable(str(project))}/src/a.py"')
    assert [row["subject"] for row in cli("learn", "--json").json["patterns"]] == ["src/a.py"]


def test_text_outside_cp1252_and_a_byte_order_mark(add, hook, project):
    add("先迁移数据库。", "prompt-submit", "--match-terms", "数据库")
    (project / ".hotstove.json").write_text('{\n"learn": {"maxInject": 2}\n}', "utf-8-sig")
    payload = json.dumps(json.loads(hook.payload("UserPromptSubmit", prompt="数据库")), ensure_ascii=False)
    assert hook("UserPromptSubmit", raw=f"{payload}\r\n".encode("utf-8-sig")).lessons == ["先迁移数据库。"]


def test_an_edit_in_place_that_keeps_the_size_applies_at_once(add, hook, store):
    add("Be brief.", "prompt-submit", "--budget", "9")
    assert hook("UserPromptSubmit", prompt="x").lessons == ["Be brief."]
    with open(store.folder.file("lessons.md"), "r+b") as file:
        file.seek(file.read().index(b"Be brief"))
        file.write(b"Be terse")
    assert hook("UserPromptSubmit", prompt="x").lessons == ["Be terse."]


@pytest.mark.parametrize(
    ("tool", "value", "matches"),
    [
        ("Write", "{root}\\Db\\Migrations\\one.sql", True),
        ("Write", "{ROOT}\\DB\\MIGRATIONS\\ONE.SQL", True),
        ("Write", "{forward}/db/migrations/one.sql", True),
        ("Write", "{root} 2\\db\\migrations\\one.sql", False),
        ("Write", "Q:\\db\\migrations\\one.sql", False),
        ("PowerShell", "Get-Content .\\db\\migrations\\one.sql", True),
        ("PowerShell", "Get-Content db\\other\\one.sql", False),
        ("Bash", 'cat "{git_bash}/db/migrations/one.sql"', True),
    ],
)
@pytest.mark.parametrize("glob", ["Db\\Migrations\\*.sql", "{root}\\db\\migrations\\*.SQL", "migrations"])
def test_path_triggers_ignore_separators_and_letter_case(add, store, project, glob, tool, value, matches):
    root = str(project)
    spellings = {
        "root": root,
        "ROOT": root.upper(),
        "forward": project.as_posix(),
        "git_bash": portable(root),
    }
    add("Run make schema.", "post-tool", "--match-paths", glob.format(root=root))
    arguments = {"file_path" if tool == "Write" else "command": value.format(**spellings)}
    payload = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": root, "tool_name": tool}
    event = hook_event(payload | {"tool_input": arguments})
    event.client = "claude"
    reply = post_tool_use.handle(store, event, time.time())
    assert ("Run make schema." in reply.context) == matches


def test_parallel_calls_spend_a_budget_once(add, hook):
    add("Be brief.", "post-tool")
    hook.bash("ls", session_id="builds the index")
    payload = hook.payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
    processes = [hook.start("PostToolUse") for _ in range(3)]
    for process in processes:
        process.stdin.write(payload)
        process.stdin.flush()
    assert sum(len(hook.finish(process).lessons) for process in processes) == 1


@pytest.mark.parametrize("content", [None, "if ("])
def test_a_missing_or_damaged_launcher(hook, content):
    script = Path(launcher.windows_path())
    script.write_text(content) if content else script.unlink()
    assert hook("UserPromptSubmit", prompt="x").output == {}


def test_the_deadline_ends_a_read_that_never_returns(hook):
    with hook.start("UserPromptSubmit") as process:
        process.stdin.write(b'{"prompt": ')
        process.stdin.flush()
        assert (process.wait(timeout=30), process.stdout.read(), process.stderr.read()) == (0, b"", b"")
    assert "ran out of time" in faults.read()[-1]["cause"]


def test_the_deadline_stops_a_runaway_regex(project):
    script = (
        "import re, hotstove.hooks.stop as stop, hotstove.hooks.boundary as boundary\n"
        "stop.handle = lambda *_: (print('matching', flush=True), re.match('(a+)+$', 'a' * 60 + '!'))\n"
        "boundary.run('stop')"
    )
    done = subprocess.run([sys.executable, "-c", script], input=b"{}", capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"matching\r\n", b"")
    assert "ran out of time" in faults.read()[-1]["cause"]


def test_the_projects_own_modules_are_never_imported(add, hook, project):
    add("Be brief.")
    for name in ("json.py", "ctypes.py", "os.py", "sitecustomize.py"):
        (project / name).write_text("open('imported', 'w')")
    assert hook("SessionStart", env={"PYTHONPATH": str(project)}).lessons == ["Be brief."]
    assert not (project / "imported").exists()
