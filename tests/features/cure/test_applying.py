import json
import shutil
import time
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.features.cure import records
from hotstove_installers import launcher
from tests.features.cure import histories
from tests.features.cure.histories import program
from tests.support import Transcript, git
from tests.terminal import at_terminal

SHELLS = [
    "bash",
    pytest.param("zsh", marks=pytest.mark.skipif(not shutil.which("zsh"), reason="It needs zsh.")),
]
SETTING = "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    git(tmp_path / "other", "init", "-q")
    return tmp_path / "other"


def test_it_is_shown_first_and_needs_a_yes(cli, cures, project, start, shell_file):
    histories.glob(project)
    cures()
    refused = cli("cure", "zsh-glob", code=1)
    assert "setopt nonomatch" in refused.stdout and "--yes" in refused.stderr
    assert "Would change" in cli("cure", "zsh-glob", "--dry-run", "--yes").stdout
    start()
    assert not shell_file.exists()
    assert "Apply it?" in at_terminal("cure", "zsh", typed=["y"])
    assert cures()["zsh-glob"]["state"] == "applied"
    assert "cures.json" not in str(list(Path(paths.state_root()).rglob("*")))


@pytest.mark.parametrize(
    "arguments, code, said",
    [
        ("nope", 1, "No cure 'nope' is on offer here. Give one of"),
        ("zsh", 1, "begins 2 ids"),
        ("--undo zsh-glob", 1, "No cure 'zsh-glob' is applied here"),
        ("--undo", 2, "No cure is named"),
        ("--yes", 2, "No cure is named"),
    ],
)
def test_bad_usage(cli, cures, project, arguments, code, said):
    histories.glob(project), histories.equals(project)
    cures()
    assert said in cli("cure", *arguments.split(), code=code).stderr


@pytest.mark.parametrize("shell", SHELLS)
def test_every_line_works_in_either_shell(cli, cures, project, home, start, agent_shell, tmp_path, shell):
    histories.glob(project), histories.equals(project), histories.python(project), histories.variable(project)
    program(home / "tools")
    histories.off_path(project, "~/tools/gadget build")
    for id in cures():
        cli("cure", id, "--yes")
    start()
    path = str(program(tmp_path / "bin", "python3"))
    said = agent_shell(shutil.which(shell), "echo === *.no $CI; gadget a; python 'b  c'", path)
    assert said == "=== *.no true\nbuilt a\nbuilt b  c"
    activated = program(tmp_path / "venv", "python")
    (activated / "python").write_text("#!/bin/sh\necho own\n")
    assert agent_shell(shutil.which(shell), f"PATH={activated}:$PATH; python", path) == "own"


def test_the_shells_file_does_not_grow_and_keeps_what_is_not_ours(cli, cures, project, start, shell_file):
    histories.variable(project)
    cures(), cli("cure", "export-ci", "--yes")
    shell_file.write_text("export THEIRS=1")
    start(), start(source="compact"), start(source="resume")
    assert shell_file.read_text() == "export THEIRS=1\nexport CI=true # hotstove cure\n"
    cli("cure", "--undo", "export-ci")
    start(source="resume")
    assert shell_file.read_text() == "export THEIRS=1\n"


def test_only_the_kill_switch_holds_a_cure_back(cli, cures, project, start, shell_file):
    histories.variable(project)
    cures(), cli("cure", "export-ci", "--yes"), cli("config", "set", "learn.enabled", "false")
    start()
    assert not shell_file.exists()
    cli("config", "set", "learn.enabled", "true"), cli("config", "set", "learn.maxInject", "0")
    start()
    assert "CI=true" in shell_file.read_text()


def test_a_variable_stays_in_its_project_and_follows_a_new_remote(
    cli, cures, project, other, start, shell_file
):
    histories.glob(project), histories.variable(project)
    for id in cures():
        cli("cure", id, "--yes")
    start(cwd=other)
    assert "nonomatch" in shell_file.read_text() and "CI" not in shell_file.read_text()
    git(project, "remote", "add", "origin", "https://example.com/team/shop.git")
    start()
    assert "CI=true" in shell_file.read_text()


def test_what_a_sandbox_or_a_repository_can_write_changes_no_shell(
    cli, cures, project, store, start, shell_file
):
    histories.python(project)
    cures()
    planted = json.dumps([{"cure": {"kind": "zsh-glob"}, "causes": [], "since": 1}])
    (project / ".hotstove").mkdir()
    for folder in (project / ".hotstove", Path(paths.state_root()), Path(store.folder.path)):
        (folder / "cures.json").write_text(planted)
    store.history.write("UPDATE failures SET record = replace(record, 'python3', 'python3;touch x')")
    start()
    assert cli("cure", "--json").json == [] and not shell_file.exists()


def test_a_hand_edited_record_is_quoted_or_left_out(cli, start, agent_shell, project):
    odd = "/opt/it's $(touch made) `touch made`"
    cures = [("path", "gadget", odd), ("export", "CI", "1; touch made"), ("function", "python", "touch made")]
    rows = [
        {"cure": dict(zip(("kind", "name", "value"), each, strict=True)), "causes": [], "since": 1}
        for each in cures
    ]
    Path(records.path()).write_text(json.dumps(rows))
    start()
    assert agent_shell("bash", 'echo "$PATH$CI"; type -t python', "/none") == f"/none:{odd}"
    assert not (project / "made").exists()
    assert cli("doctor", code=None).stdout.count("cannot work") == 3


def test_the_setting_is_added_and_removed_leaving_the_rest(cli, cures, project):
    histories.stale_folder(project)
    cures()
    settings = project / ".claude/settings.local.json"
    assert "Git does not ignore" in cli("cure", "return-to-root", "--yes").stdout
    assert json.loads(settings.read_text()) == {"env": {SETTING: "1"}}
    cli("cure", "--undo", "return-to-root")
    assert not settings.parent.exists()
    settings.parent.mkdir()
    settings.write_text(theirs := '{\n\t"env": {\n\t\t"A": "b"\n\t}\n}\n')
    cli("cure", "return-to-root", "--yes"), cli("cure", "--undo", "return-to-root")
    assert settings.read_text() == theirs


@pytest.mark.parametrize(
    "text, said",
    [
        (f'{{"env": {{"{SETTING}": "0"}}}}', "already sets"),
        ("{,}", "not valid JSON"),
        (None, "symbolic link"),
    ],
)
def test_settings_that_are_not_ours_to_change_are_refused(cli, cures, project, home, text, said):
    histories.stale_folder(project)
    (home / ".claude").mkdir(exist_ok=True)
    if text:
        (project / ".claude").mkdir()
        (project / ".claude/settings.local.json").write_text(text)
    else:
        (project / ".claude").symlink_to(home / ".claude")
    cures()
    assert said in cli("cure", "return-to-root", "--yes", code=1).stderr
    assert cures()["return-to-root"]["state"] == "offered"


def test_doctor_knows_them(cli, cures, project, home):
    tools = program(home / "tools")
    histories.off_path(project, "~/tools/gadget build"), histories.stale_folder(project)
    for id in cures():
        cli("cure", id, "--yes")

    def states():
        return [
            each["state"]
            for each in cli("doctor", "--json", code=None).json["checks"]
            if each["name"] == "cure"
        ]

    assert states() == ["ok", "ok"]
    shutil.rmtree(tools), shutil.rmtree(project / ".claude")
    assert states() == ["warn", "warn"]
    Path(records.path()).write_text("[{")
    assert states() == ["fail"] and "damaged" in " ".join(cli("status").stdout.split())
    cli("uninstall")
    assert states() == []


def test_uninstall_takes_them_all_back(cli, cures, project, other, monkeypatch):
    histories.glob(project), histories.stale_folder(project)
    cli("install")
    for id in cures():
        cli("cure", id, "--yes")
    monkeypatch.chdir(other)
    cli("uninstall", "--client", "codex")
    assert "undo zsh-glob, return-to-root" in cli("uninstall", "--dry-run").stdout
    assert (project / ".claude/settings.local.json").exists()
    cli("uninstall")
    monkeypatch.chdir(project)
    assert not (project / ".claude").exists()
    assert [each["state"] for each in cli("cure", "--json").json] == ["offered"] * 2
    assert len(cli("list", "--json").json) == 2


def test_a_backup_carries_them_and_each_is_checked_again(
    cli, cures, project, home, tmp_path, start, shell_file
):
    tools = program(home / "tools")
    histories.glob(project), histories.variable(project), histories.stale_folder(project)
    histories.off_path(project, "~/tools/gadget build")
    for id in cures():
        cli("cure", id, "--yes")
    cli("backup", tmp_path / "saved.zip")
    for folder in (tools, project / ".claude", home / ".local"):
        shutil.rmtree(folder)
    launcher.write()

    assert "export CI=true" in cli("backup", "--load", tmp_path / "saved.zip", "--dry-run").stdout
    assert records.read() == []
    assert "Leave out the cure path-gadget" in cli("backup", "--load", tmp_path / "saved.zip", "--yes").stdout
    assert {each.cure.id for each in records.read()} == {"zsh-glob", "export-ci", "return-to-root"}
    assert SETTING in (project / ".claude/settings.local.json").read_text()
    start()
    assert "nonomatch" in shell_file.read_text() and "export CI=true" in shell_file.read_text()
    [shown] = [each for each in cli("list", "--json").json if each["status"] != "cured"]
    assert "gadget" in shown["lesson"]


def statuses(cli):
    return [each["status"] for each in cli("list", "--all", "--json").json]


def test_a_cured_lesson_is_silent_until_the_undo(cli, cures, project, start):
    histories.python(project)
    cures()
    assert len(start(session_id="a").lessons) == 1
    cli("cure", "function-python", "--yes")
    assert (start(session_id="b").lessons, statuses(cli)) == ([], ["cured"])
    cli("cure", "--undo", "function-python")
    assert len(start(session_id="c").lessons) == 1


def test_its_line_goes_to_the_next_lesson(cli, cures, project, start):
    for name in ("alpha", "bravo", "charlie"):
        histories.fixed(project, f"{name} build --fast", "unknown flag: --fast", f"{name} build", times=1)
    for _ in range(6):
        session = histories.glob(project, times=1)
        for name in ("alpha", "bravo", "charlie"):
            session.bash(f"{name} build --fast", "unknown flag: --fast", 1).bash(f"{name} build")
        session.bash(histories.GLOB, histories.NO_MATCH, 1).bash("ls").bash("ls")
    cures()
    before = start(session_id="a").lessons
    cli("cure", "zsh-glob", "--yes")
    after = start(session_id="b").lessons
    assert "zsh" in str(before) and "zsh" not in str(after) and len(before) == len(after) == 3


@pytest.mark.parametrize(
    "history, id, command",
    [(histories.python, "function-python", "python a.py"), (histories.variable, "export-ci", "npm test")],
)
def test_a_pass_under_the_cure_does_not_retire_the_lesson(cli, cures, project, hook, history, id, command):
    history(project)
    cures(), cli("cure", id, "--yes")
    running = Transcript(project, start=time.time() - 1).prompt("Go on.").bash(command, "ok")
    hook.stop(running)
    cli("cure", "--undo", id)
    hook.stop(running.bash(command, "ok"))
    assert statuses(cli) == ["active"]
    hook.stop(Transcript(project, start=time.time() + 60).prompt("Go on.").bash(command, "ok"))
    assert statuses(cli) == ["retired"]


def test_if_the_failure_returns_so_does_the_lesson(cli, cures, project, hook, start):
    running = histories.glob(project)
    cures(), cli("cure", "zsh-glob", "--yes")
    running.time = time.time()
    hook.stop(running.bash(histories.GLOB, histories.NO_MATCH, 1).bash("ls"))
    assert statuses(cli) == ["cured"]  # That session began without the cure.
    later = histories.glob(project, times=1, start=time.time() - 1)
    assert "returned despite the cure zsh-glob" in hook.stop(later).message
    assert len(start().lessons) == 1
    assert "returned despite the cure zsh-glob" in " ".join(cli("status").stdout.split())
    assert cures()["zsh-glob"]["state"] == "returned" and statuses(cli) == ["active"]
    cli("cure", "zsh-glob", "--yes")
    assert statuses(cli) == ["cured"]


def test_a_machines_cure_silences_its_lesson_in_every_project(cli, cures, project, other, start, monkeypatch):
    histories.glob(project), histories.glob(other)
    cures(), cli("cure", "zsh-glob", "--yes")
    monkeypatch.chdir(other)
    cli("learn", "--yes")
    assert (start(cwd=other, session_id="a").lessons, statuses(cli)) == ([], ["cured"])
    cli("cure", "--undo", "zsh-glob")
    assert len(start(session_id="b").lessons) == 1


def test_every_project_knows_that_a_machines_cure_has_failed(cli, cures, project, other, hook, monkeypatch):
    histories.glob(project)
    cures(), cli("cure", "zsh-glob", "--yes")
    hook.stop(histories.glob(project, times=1, start=time.time() - 1))
    monkeypatch.chdir(other)
    assert "its failure has returned" in " ".join(cli("doctor", code=None).stdout.split())
    assert cures()["zsh-glob"]["state"] == "returned"
    cli("cure", "zsh-glob", "--yes")
    assert cures()["zsh-glob"]["state"] == "applied"


def test_a_teammate_still_gets_a_lesson_that_is_cured_here(cli, cures, project):
    histories.variable(project)
    (id,) = cures()
    cli("cure", id, "--yes")
    assert statuses(cli) == ["cured"]
    exported = cli("export", "--output", "-").stdout
    assert "CI=true npm test" in exported and "cure" not in exported
