"""Lessons for one folder of a project, and paths in its other worktrees."""

import time

import pytest

from tests.support import Transcript, git

NO_RECIPE = "error: Justfile does not contain recipe `test`."


@pytest.fixture(autouse=True)
def packages(project):
    for name in ("apps/site/src", "apps/site-admin", "server"):
        (project / name).mkdir(parents=True)


@pytest.fixture
def read(hook):
    return lambda path, **fields: hook(
        "PostToolUse", tool_name="Read", tool_input={"file_path": path}, **fields
    )


def test_a_mined_lesson_is_for_its_package_and_a_pass_in_another_leaves_it(cli, hook, project, opening):
    for age in (900, 800):
        played = Transcript(project / "apps/site", start=time.time() - age)
        hook.stop(played.bash("just test", NO_RECIPE, 1).bash("just tests"))
    hook.stop(Transcript(project / "server", start=time.time() - 700).bash("just test", "ok"))
    [lesson] = cli("list", "--json").json
    text = [lesson["lesson"]]
    assert lesson["folder"] == "apps/site" and "apps/site" in text[0]
    places = {"": text, "apps": text, "apps/site/src": text, "apps/site-admin": [], "server": []}
    assert {name: opening(cwd=project / name).lessons for name in places} == places
    calls = {"just lint": text, "cd apps/site && just lint": text, "cd server && just lint": []}
    assert {each: hook.bash(each, session_id=each).lessons for each in calls} == calls
    assert hook.bash("just lint", cwd=project / "server").lessons == []
    assert hook.bash("cd ../apps/site && just test", error=NO_RECIPE, cwd=project / "server").lessons == text


@pytest.mark.parametrize(
    ("cwd", "command", "is_shown"),
    [
        ("apps/site", "make all", True),
        ("apps/site/src", "make all", True),
        ("", "cd apps/site && make all", True),
        ("", "make -C apps/site", True),
        ("", "make all", False),
        ("apps/site-admin", "make all", False),
        ("apps/site", "(cd ../../server && make all)", False),
    ],
)
def test_a_written_lesson_applies_to_work_in_its_folder(add, hook, project, cwd, command, is_shown):
    add("Build twice.", "post-tool", "--match-commands", "make", "--in", "apps/site")
    assert hook.bash(command, cwd=project / cwd).lessons == ["In `apps/site/`: Build twice."] * is_shown


def test_an_opening_lesson_waits_for_the_first_work_in_its_folder(add, project, opening, read):
    add("Code in `server/` is typed.", "session-start", "--in", "server")
    text = ["Code in `server/` is typed."]
    assert (opening().lessons, opening(cwd=project / "server").lessons) == ([], text)
    assert [read(project / name).lessons for name in ("a.py", "server/a.py", "server/b.py")] == [[], text, []]


def test_a_prompt_may_name_the_folder(add, hook):
    add("Ask first.", "prompt-submit", "--match-terms", "deploy", "--in", "server")
    assert hook("UserPromptSubmit", prompt="Deploy the docs").lessons == []
    assert len(hook("UserPromptSubmit", prompt="Deploy the server").lessons) == 1


@pytest.mark.parametrize("typed", ["site", "./site/", "apps/site", "apps\\site", "{root}/apps/site"])
def test_a_folder_is_taken_as_people_type_it(cli, add, project, monkeypatch, typed):
    monkeypatch.chdir(project / "apps")
    id = add("Hurry.", "session-start", "--in", typed.format(root=project))
    assert cli("show", id).json["folder"] == "apps/site"


def test_the_same_words_for_two_folders_are_two_lessons_for_a_teammate_too(cli, add, project, enter):
    ids = {add("Hurry.", "session-start", "--in", name) for name in ("server", "apps/site", "server")}
    assert len(ids) == 2
    assert "In `server/`: Hurry." in cli("export", "--format", "agents-md", "-o", "-").stdout
    cli("export")
    enter("clone")
    cli("import", project / ".hotstove/lessons.md", "--yes")
    assert sorted(each["folder"] for each in cli("list", "--json").json) == ["apps/site", "server"]


def test_a_guard_keeps_to_the_folder_and_follows_an_edit(cli, add, hook):
    cli("guard", id := add("Never by hand.", "post-tool", "--match-commands", "make", "--in", "server"))

    def is_denied(command):
        return bool(
            hook("PreToolUse", tool_name="Bash", tool_input={"command": command}, session_id=command).output
        )

    assert not is_denied("make one") and is_denied("cd server && make one")
    assert "for work in server/" in cli("why", "--command", "make").stdout
    cli("edit", id, "--scope", "project")
    assert is_denied("make two")


@pytest.mark.parametrize("place", ["shop/.claude/worktrees/side", "shop/.trees/side", "beside"])
@pytest.mark.parametrize("has_entered", [True, False])
def test_a_path_counts_from_the_top_of_its_own_worktree(
    cli, add, hook, project, tmp_path, read, place, has_entered
):
    git(project, "commit", "--allow-empty", "-m", "one")
    git(project, "worktree", "add", "-b", "side", side := tmp_path / place)
    (side / "server").mkdir()
    add("Typed.", "post-tool", "--match-paths", "server/*.py")
    add("Slow.", "post-tool", "--match-commands", "make", "--in", "server")
    where = {"cwd": side if has_entered else project, "env": {"CLAUDE_PROJECT_DIR": str(project)}}
    assert read(side / "other/server/a.py", **where).lessons == []
    assert read(side / "server/a.py", **where).lessons == ["Typed."]
    assert len(hook.bash("make", **where | {"cwd": side / "server"}).lessons) == 1
