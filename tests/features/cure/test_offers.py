import json
import os
import shutil
import subprocess
import sysconfig

import pytest

from tests.features.cure import histories
from tests.features.cure.histories import Shell, fixed, missing, off_path, program
from tests.support import Transcript


def figures(offer):
    return offer["prevented"], offer["broken"], offer["recommended"]


def test_with_no_history_there_is_none(cli, home):
    assert cli("cure", "--json").json == []
    assert "supports no cure" in cli("cure").stdout
    assert not (home / ".local").exists()


def test_each_is_listed_with_its_exact_change_and_the_best_first(cli, cures, project):
    histories.glob(project, times=3), histories.equals(project), histories.variable(project)
    histories.python(project, times=1)
    found = cures()
    assert [(id, each["scope"], *figures(each)) for id, each in found.items()] == [
        ("zsh-glob", "machine", 3, 0, True),
        ("export-ci", "project", 2, 0, True),
        ("zsh-equals", "machine", 2, 0, True),
        ("function-python", "machine", 1, 0, True),
    ]
    assert found["export-ci"]["change"] == "export CI=true"
    assert all(each["change"] in cli("cure").stdout for each in found.values())


def test_the_first_scan_and_status_point_to_the_best(cli, project):
    histories.glob(project, times=3), histories.python(project)
    pointer = "`hotstove cure zsh-glob` would have prevented 3 failures."
    assert f"{pointer} It is offered once this scan is stored." in cli("learn").stdout
    assert f"{pointer}\n" in cli("learn", "--yes").stdout
    assert pointer in cli("status").stdout
    cli("cure", "zsh-glob", "--yes")
    assert "`hotstove cure function-python`" in cli("status").stdout


def test_returning_to_the_root_wins_where_nothing_relies_on_an_earlier_cd(cures, project):
    anywhere = ["git status", "gh pr list | head -3", f"cat {project}/a.txt", f"(cd {project} && make)"]
    histories.stale_folder(project, *anywhere)
    histories.stale_folder(project, "git commit -m 'Fix a.js'", f"git -C {project} add web")
    assert figures(cures()["return-to-root"]) == (2, 0, True)


def test_it_loses_where_calls_rely_on_one(cli, cures, project):
    histories.stale_folder(project, "npm run lint", "git add app.js", "ls", "echo a > b.txt")
    assert figures(cures()["return-to-root"]) == (1, 4, False)
    assert "not recommended" in cli("cure").stdout
    assert "hotstove cure" not in cli("status").stdout + cli("learn").stdout


def test_reliance_is_counted_across_stops_and_where_the_client_records_no_move(cures, project, hook):
    histories.stale_folder(project)
    session = Transcript(project).prompt("Go on.").bash("cd web && npm test")
    hook.stop(session)
    hook.stop(session.bash("npm run lint").bash(f"cd {project}").bash("make"))
    assert figures(cures()["return-to-root"]) == (1, 1, False)


@pytest.mark.parametrize("records_moves", [True, False])
@pytest.mark.parametrize("root", ["/Users/ann/shop", "/home/ann/shop", "/srv/shop"])
def test_the_shells_place_outlasts_a_stop_though_no_home_folder_is_stored(
    cures, project, hook, root, records_moves
):
    histories.stale_folder(project)
    session = Transcript(root).prompt("Go on.").use("Bash", command=f"cd {root}/web")
    session.cwd += "/web" * records_moves
    hook.stop(session.result(), cwd=project)
    hook.stop(session.prompt("Lint it.").bash("npm run lint"), cwd=project)
    assert figures(cures()["return-to-root"]) == (1, 1, False)


def test_a_session_that_begins_in_a_folder_or_enters_a_worktree_relies_on_no_cd(cures, project):
    histories.stale_folder(project)
    (project / "web").mkdir()
    Shell(project / "web").prompt("Go on.").bash("npm test")
    session = Shell(project).prompt("Go on.").bash("make").use("EnterWorktree")
    session.cwd = f"{project}/.claude/worktrees/fix"
    session.result("Entered.").bash("make")
    assert figures(cures()["return-to-root"]) == (1, 0, True)


def test_a_glob_that_would_be_written_is_broken_and_a_qualifier_is_not_prevented(cures, project):
    histories.glob(project)
    fixed(project, "touch *.log", "(eval):1: no matches found: *.log", "ls", times=1)
    fixed(project, "ls app/(auth)", "(eval):1: unknown file attribute: u", "ls", times=1)
    assert figures(cures()["zsh-glob"]) == (2, 1, True)


@pytest.mark.parametrize(
    "command, prevented",
    [("ls -l ~/a/*.kt 2>/dev/null", 2), ("grep -n x ~/a/*.kt", 2), ("ls b.md ~/a/*.kt", 3)],
)
def test_a_look_that_finds_nothing_in_bash_either_is_not_prevented(cures, project, command, prevented):
    histories.glob(project)
    fixed(project, command, "(eval):1: no matches found: /home/dev/a/*.kt", "ls", times=1)
    assert cures()["zsh-glob"]["prevented"] == prevented


@pytest.mark.parametrize(
    "history, id, steps",
    [
        (histories.equals, "zsh-equals", ["ls -l =python3", "echo 'a =b'", "[ a = b ]"]),
        (
            histories.python,
            "function-python",
            ["uv venv -p $(which python || which python3)", "which python"],
        ),
        (histories.variable, "export-ci", [("npx jest", " › 2 snapshots written."), "pnpm install"]),
        (
            histories.variable,
            "export-ci",
            [("CI=true npm run build", "Failed to compile.", 1), "npm run build"],
        ),
    ],
)
def test_a_call_that_worked_only_without_the_cure_counts_against_it(cures, project, history, id, steps):
    history(project)
    session = Transcript(project).prompt("Go on.")
    for step in steps:
        session.bash(*([step] if isinstance(step, str) else step))
    assert cures()[id]["broken"] == 1


def test_ci_would_have_frozen_the_lock_file(cures, project):
    histories.variable(project)
    session = Transcript(project).edit("package.json", "1", "2").bash("pnpm install").bash("pnpm install")
    session.edit("package.json", "2", "3").bash("pnpm install --no-frozen-lockfile")
    assert cures()["export-ci"]["broken"] == 1


@pytest.mark.parametrize(
    "assignment, ids",
    [
        ("TZ=UTC", ["export-tz"]),
        ("NODE_OPTIONS=--max-old-space-size=4096", ["export-node_options"]),
        ("NODE_OPTIONS=--require=./hook.js", []),
        ("LD_PRELOAD=./a.so", []),
        ("PYTHONPATH=.", []),
        ("PAGER=./show", []),
        ("CI=true TZ=UTC", []),
    ],
)
def test_only_a_listed_variable_with_a_listed_value_is_offered(cli, cures, project, assignment, ids):
    histories.variable(project, assignment)
    assert list(cures()) == ids
    assert len(cli("learn", "--json").json["patterns"]) == 1


@pytest.mark.parametrize(
    "fix",
    [
        "~/tools/gadget build",
        "$HOME/tools/gadget build",
        "{home}/tools/gadget build",
        "PATH=$HOME/tools:$PATH gadget build",
        'export PATH="$PATH:$HOME/tools" && gadget build',
    ],
)
def test_a_program_off_path_gets_its_folder(cures, project, home, fix):
    program(home / "tools")
    off_path(project, fix.format(home=home))
    assert cures()["path-gadget"]["change"] == f'export PATH="$PATH":{home}/tools'


@pytest.mark.parametrize(
    "place", ["absent", "empty", "project", "link", "file link", "temporary", "open", "state"]
)
def test_no_folder_goes_on_path_that_lacks_the_program_or_that_others_can_write(
    cli, cures, home, tmp_path, place
):
    project, tools = home / "shop", home / "tools"
    project.mkdir()
    os.chdir(project)
    inside = program(project / "bin")
    if place == "empty":
        tools.mkdir()
    elif place == "link":
        tools.symlink_to(inside)
    elif place == "file link":
        tools.mkdir()
        (tools / "gadget").symlink_to(inside / "gadget")
    elif place == "open":
        program(tools).chmod(0o777)
    elif place == "temporary":
        tools.symlink_to(program(tmp_path / "bin"))
    elif place == "state":
        tools.symlink_to(program(home / ".local/state/hotstove/bin"))
    off_path(project, "~/shop/bin/gadget build" if place == "project" else "~/tools/gadget build")
    assert cures() == {}
    assert len(cli("list", "--json").json) == 1


def test_another_program_is_not_another_name(cures, project):
    fixed(project, "tree src", missing("tree"), "find src", 127)
    fixed(project, "python a.py", missing("python"), "uv run python a.py", 127)
    fixed(project, "ssh box fd x", "bash: fd: command not found", "ssh box fdfind x", 127)
    assert cures() == {}


def test_a_lesson_that_is_unconfirmed_risky_retired_or_forgotten_offers_none(cli, cures, project):
    fixed(project, "make docs", "make: *** [docs] Error 1", "TZ=UTC make docs", times=1)
    fixed(project, "make site", "certificate verify failed", "GIT_SSL_NO_VERIFY=1 make site")
    histories.python(project).bash("python a.py", "ok")
    histories.glob(project)
    [lesson] = cures().pop("zsh-glob")["lessons"]
    assert list(cures()) == ["zsh-glob"] and len(cli("review", "--json").json) == 1
    cli("forget", lesson)
    assert cures() == {}


@pytest.mark.parametrize(
    "failing, error, fix, id, change",
    [
        (
            "npm run check",
            'npm error Missing script: "check"',
            "npm run check:all",
            "script-check",
            '"check": "npm run check:all"',
        ),
        (
            "make test",
            "make: *** No rule to make target 'test'.  Stop.",
            "make tests",
            "script-test",
            "test: tests",
        ),
    ],
)
def test_a_name_that_keeps_being_guessed_gets_advice_only(
    cli, cures, project, home, failing, error, fix, id, change
):
    fixed(project, failing, error, fix, times=1)
    assert cures() == {}
    fixed(project, failing, error, fix, times=1)
    assert (cures()[id]["state"], cures()[id]["change"]) == ("advice", change)
    assert change in cli("cure", id, "--yes").stdout
    assert not (home / ".local/share").exists() and len(cli("list", "--json").json) == 1


@pytest.mark.skipif(not shutil.which("jq"), reason="The printed hook needs jq.")
def test_the_printed_hook_formats_the_edited_file(cures, project):
    for _ in range(2):
        session = Transcript(project).prompt("Go on.").edit("a.py", "1", "2")
        session.bash("ruff format --check .", "Would reformat: a.py\n1 file would be reformatted", 1)
        session.bash("ruff format a.py", "1 file reformatted").bash(
            "ruff format --check .", "1 file already formatted"
        )
    offer = cures()["format-py"]
    assert figures(offer) == (2, 0, True)
    path = {"PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    for name, after in (("my file.py", "a = 1\n"), ("notes.txt", "a=1\n")):
        (project / name).write_text("a=1\n")
        payload = json.dumps({"tool_input": {"file_path": str(project / name)}})
        command = json.loads(offer["change"])["hooks"][0]["command"]
        subprocess.run(["sh", "-c", command], input=payload, text=True, env=os.environ | path, check=True)
        assert (project / name).read_text() == after
