"""Each kind of cure under the real client with a real zsh: its mistake fails, passes, and fails again."""

import shutil

import pytest

from tests.client.driver import bash, tool
from tests.features.cure.histories import program
from tests.support import git

ZSH = shutil.which("zsh")
ID = "3f2c1a9e-5b7d-4c68-9a10-7e4d2b6f8c35"
pytestmark = pytest.mark.skipif(not ZSH, reason="It needs zsh.")


@pytest.fixture
def session(client, project, tmp_path):
    """Its PATH has `python3` and no `python`, whatever this machine has."""
    programs = program(tmp_path / "bin", "python3")
    for name in ("cat", "git", "grep", "sh"):
        (programs / name).symlink_to(shutil.which(name))
    env = {"SHELL": ZSH, "CLAUDE_CODE_SHELL": ZSH, "PATH": str(programs)}
    return lambda steps, **options: client(steps, env=env, **options)


@pytest.mark.parametrize(
    "id, mistake, fix",
    [
        ("zsh-glob", ["git ls-files -o *.js"], "git ls-files -o '*.js'"),
        ("function-python", ["python a.py"], "python3 a.py"),
        ("path-gadget", ["gadget build"], "~/tools/gadget build"),
        ("export-ci", ["./check"], "CI=true ./check"),
        ("return-to-root", ["cd web", "cat web/app.js"], "cd {project} && cat web/app.js"),
    ],
)
def test_it_fails_then_passes_then_fails_again(session, cli, project, home, id, mistake, fix):
    (project / "web").mkdir()
    (project / "web/app.js").write_text("needle\n")
    (project / "check").write_text('#!/bin/sh\n[ "$CI" ] || { echo "stdin is not a tty"; exit 1; }\n')
    (project / "check").chmod(0o755)
    program(home / "tools")
    steps = [bash(command) for command in mistake]

    for _ in range(2):
        first = session([*steps, bash(fix.format(project=project))])
        assert [failed for _, failed in first.results()[-2:]] == [True, False], first.results()
    [lesson] = [each["lesson"] for each in cli("list", "--json").json]
    assert [(each["id"], each["prevented"]) for each in cli("cure", "--json").json] == [(id, 2)]

    cli("cure", id, "--yes")
    cured = session(steps)
    assert not cured.results()[-1][1], cured.results()
    assert lesson not in cured.seen()

    cli("cure", "--undo", id)
    undone = session(steps)
    assert undone.results()[-1][1]
    assert lesson in undone.seen()
    assert not [path.name for path in home.glob(".zsh*")]


def test_a_subagent_and_a_resumed_session_have_it_too(session, cli):
    session([bash("python a.py"), bash("python3 a.py")], args=["--session-id", ID])
    cli("cure", "function-python", "--yes")
    delegate = tool(
        "Agent", description="Run", prompt="CHILD", subagent_type="general-purpose", run_in_background=False
    )
    run = session(
        [bash("python parent"), delegate], branches={"CHILD": [bash("python child")]}, args=["--resume", ID]
    )
    seen = "".join(run.seen(at) for at in range(len(run.requests)))
    assert "built parent" in seen and "built child" in seen


def test_a_worktree_returns_to_its_own_root(session, cli, project, tmp_path):
    (project / "web").mkdir()
    (project / "web/app.js").write_text("needle\n")
    git(project, "add", "."), git(project, "commit", "-qm", "Start")
    git(project, "worktree", "add", "-q", tmp_path / "tree")
    steps = [bash("cd web"), bash("cat web/app.js")]
    session([*steps, bash(f"cd {project} && cat web/app.js")])
    cli("cure", "return-to-root", "--yes")
    assert session([*steps, bash("pwd")], cwd=tmp_path / "tree").results()[-1][0] == str(tmp_path / "tree")
