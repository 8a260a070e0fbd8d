"""Lessons that a person writes for every project on the machine."""

import time
from pathlib import Path

import pytest

from hotstove.base import faults, paths
from hotstove.core import repository
from hotstove.core.storage.files import machine_folder
from hotstove.hooks.idle import IDLE
from tests.support import git, mistake

TEXT = "Use `gsed`, not `sed`."


def texts(cli, *options):
    return [lesson["lesson"] for lesson in cli("list", "--json", *options).json]


@pytest.fixture
def shared(cli):
    return cli("add", "--global", "--lesson", TEXT, "--on", "session-start", "--json").json["id"]


def test_it_reaches_every_project_and_is_listed_with_its_scope(cli, add, shared, enter, opening):
    add("Only for the shop.")
    assert texts(cli) == ["Only for the shop.", TEXT] and texts(cli, "--global") == [TEXT]
    assert "machine" in cli("list").stdout
    enter("blog")
    assert opening().lessons == [TEXT]
    assert cli("show", shared).json["scope"] == "machine"


@pytest.mark.parametrize("has_dotfiles_repository", [False, True])
def test_a_session_in_the_home_folder_gets_it(
    cli, home, shared, opening, monkeypatch, has_dotfiles_repository
):
    if has_dotfiles_repository:
        git(home, "init", "-q")
    monkeypatch.chdir(home)
    cli("remember", "--global", "The VPN is always on.")
    said = opening(cwd=home)
    assert said.lessons == [TEXT] and "- The VPN is always on." in said.context


def test_a_store_inside_any_other_project_is_still_refused(cli, project):
    refused = cli("list", code=1, env={"XDG_STATE_HOME": str(project / "state")})
    assert "inside the project" in refused.stderr


def test_the_idle_tool_hook_notices_it(cli, hook, enter, shared):
    hook.bash("ls")
    time.sleep(0.05)
    hook.bash("ls")
    assert list(Path(paths.state_root(), IDLE).rglob(".marker"))
    enter("blog")
    cli("add", "--global", "--lesson", "Page with less.", "--on", "post-tool", "--match-commands", "ls")
    enter("shop")
    assert hook.bash("ls").lessons == ["Page with less."]


def test_the_same_words_in_a_project_are_shown_once(cli, add, shared, opening):
    add(TEXT)
    assert opening().lessons == [TEXT]
    assert [each["scope"] for each in cli("list", "--json").json] == ["project"]
    cli("forget", shared)
    assert opening().lessons == [] and texts(cli, "--global") == [TEXT]


def test_it_is_forgotten_and_restored_everywhere(cli, shared, enter, opening):
    enter("blog")
    assert "in every project" in cli("forget", shared).stdout
    enter("shop")
    assert opening().lessons == [] and texts(cli, "--forgotten") == [TEXT]
    cli("restore", shared)
    enter("blog")
    assert opening().lessons == [TEXT]


def test_one_project_can_do_without_it(cli, store, shared, enter, opening):
    cli("forget", "--here", shared)
    assert opening().lessons == []
    enter("blog")
    assert opening().lessons == [TEXT]
    enter("shop")
    cli("restore", shared)
    assert opening().lessons == [TEXT] and store.folder.read("lessons.md") is None


def test_an_edit_holds_everywhere_and_so_does_its_guard(cli, shared, enter, opening):
    cli("edit", shared, "--on", "post-tool", "--match-commands", "sed")
    assert "this project only" in cli("guard", shared).stdout
    enter("blog")
    cli("edit", shared, "--lesson", "Prefer `gsed`.")
    enter("shop")
    assert cli("guard", "--json").json == [{"id": shared, "lesson": "Prefer `gsed`."}]
    enter("blog")
    cli("forget", shared)
    enter("shop")
    assert cli("guard", "--json").json == []


def test_a_scope_can_be_widened_and_narrowed_with_the_notes(cli, store, enter, opening):
    entry = "## brief\n- lesson: Be brief.\n- on: session-start\n\nAgreed in March.\n"
    store.folder.write("lessons.md", entry.encode())
    cli("edit", "brief", "--global")
    assert b"Be brief." not in store.folder.read("lessons.md")
    enter("blog")
    assert opening().lessons == ["Be brief."]
    cli("edit", "brief", "--scope", "project")
    assert opening().lessons == ["Be brief."] and texts(cli, "--global") == []
    enter("shop")
    assert opening().lessons == []
    enter("blog")
    cli("edit", "brief", "--scope", "machine")
    assert b"Agreed in March." in machine_folder().read("lessons.md")
    enter("shop")
    assert opening().lessons == ["Be brief."]


def test_the_scope_typed_into_a_projects_file_is_explained(cli, store):
    store.folder.write("lessons.md", b"## a\n- lesson: Hurry.\n- on: session-start\n- Scope: Machine\n")
    assert "hotstove edit a --global" in cli("list").stderr
    cli("edit", "a", "--global")
    assert cli("list").stderr == "" and texts(cli, "--global") == ["Hurry."]


def test_the_machines_file_can_be_edited_by_hand(opening):
    assert opening().lessons == []
    machine_folder().write("lessons.md", b"## a\n- lesson: Hurry.\n- on: session-start\n")
    assert opening().lessons == ["Hurry."]


def test_a_fact_must_fit_beside_the_facts_of_every_project(cli, enter):
    for letter in "ab":
        cli("remember", f"{letter} " * 130)
    enter("blog")
    assert "in shop" in cli("remember", "--global", "c " * 40, code=1).stderr
    cli("remember", "--global", "Short.")
    assert [each["scope"] for each in cli("remember", "--list", "--json").json] == ["machine"]


def test_a_status_recorded_for_the_machine_holds_for_a_projects_own_copy(cli, hook, project, store, opening):
    hook.stop(mistake(project))
    [lesson] = cli("list", "--json").json
    assert opening().lessons == [lesson["lesson"]]
    repository.set_status(store.machine, lesson["id"], "cured", "A cure is applied.")
    assert opening().lessons == []


@pytest.mark.parametrize(("name", "left"), [("history.db", [TEXT]), ("lessons.md", [])])
def test_damage_to_the_machines_store_spares_the_project_and_is_repaired(
    cli, add, shared, opening, name, left
):
    add("Ours.")
    machine_folder().write(name, b"\xff\xfe broken" * 100)
    assert sorted(opening(faulty=True).lessons) == ["Ours.", *left]
    assert f"machine/{name}" in faults.read()[-1]["cause"]
    assert machine_folder().file(name) in cli("doctor", code=1).stdout
    cli("doctor", "--repair", code=None)
    assert cli("list").stderr == ""


def test_two_projects_with_one_name_are_told_apart(cli, add, enter):
    add("For the shop.")
    enter("elsewhere/shop")
    add("For the other shop.")
    rows = cli("status", "--all-projects").stdout.splitlines()[1:]
    assert len({row.split()[0] for row in rows}) == 2


def test_all_projects_lists_each_lesson_once(cli, add, shared, enter):
    add("For the shop.")
    enter("blog")
    add("For the blog.")
    listed = {each["lesson"]: each["project"] for each in cli("list", "--all-projects", "--json").json}
    assert listed == {TEXT: "this machine", "For the shop.": "shop", "For the blog.": "blog"}
    assert cli("list", "--all-projects").stdout.count(TEXT) == 1
    rows = cli("status", "--all-projects", "--json").json
    assert [(each["project"], each["lessons"]["total"]) for each in rows] == [("blog", 2), ("shop", 2)]
    assert cli("status", "--all-projects").stdout.splitlines()[2].split()[:2] == ["shop", "2"]
