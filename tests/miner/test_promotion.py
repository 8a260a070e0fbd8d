"""Mined lessons that come to hold in every project of the machine."""

import shutil
from pathlib import Path

import pytest

from hotstove.base import faults
from hotstove.core import repository
from hotstove.core.storage.files import machine_folder
from hotstove.core.storage.projects import open_store
from hotstove.miner import effect
from tests.miner.sessions import PYTHON, PYTHON_NOTE, STAT, Sessions, missing
from tests.support import Transcript, git

PYTHON3 = [PYTHON, "python3 a.py"]
GLOB = [("ls src/*.kt", "(eval):1: no matches found: src/*.kt", 1), "find src -name '*.kt'"]
GREP = [("grep -P 'a+' x.txt", "grep: invalid option -- P", 2), "grep -E 'a+' x.txt"]


def flag(command):
    return [(f"{command} --tiny", "error: unknown flag: --tiny", 1), f"{command} --small"]


AT_ONCE = {
    "zsh": GLOB,
    "BSD sed": [
        ("sed -i 's/a/b/' notes.txt", 'sed: 1: "notes.txt": extra characters at the end of n command', 1),
        "sed -i '' 's/a/b/' notes.txt",
    ],
    "grep": GREP,
    "cat": [("cat -A x.txt", "cat: illegal option -- A", 1), "cat -v x.txt"],
    "no timeout": [("timeout 9 make all", missing("timeout"), 127), "make all"],
    "gtimeout": [("timeout 9 make all", missing("timeout"), 127), "gtimeout 9 make all"],
}
AFTER_TWO = {
    "pip": [("pip list", missing("pip"), 127), "pip3 list"],
    "compose": [("docker-compose up -d", missing("docker-compose"), 127), "docker compose up -d"],
    "gh": [STAT, "gh pr diff 71 --name-only"],
    "kubectl": flag("kubectl version"),
    "jq": [("jq --tiny . a.json", "jq: Unknown option: --tiny", 2), "jq --small . a.json"],
    "a subcommand": [
        ("helm upgrades a", 'Error: unknown command "upgrades" for "helm"', 1),
        "helm upgrade a",
    ],
}
NEVER = {
    "a recipe": [("just test", "error: Justfile does not contain recipe `test`.", 1), "just tests"],
    "a script": [("yarn tests", 'error Command "tests" not found.', 1), "yarn test"],
    "a script's flag": flag("npm run build"),
    "a launcher's tool": flag("npx wrangler deploy"),
    "an environment's tool": flag(".venv/bin/alembic upgrade"),
    "an activated tool": flag("source .venv/bin/activate && alembic upgrade"),
    "a test runner's plugin": flag("pytest"),
    "a project's own tests": flag("go test ./..."),
    "a fix through a launcher": [("black .", missing("black"), 127), "uv run black ."],
    "a fix through a path": [("alembic heads", missing("alembic"), 127), ".venv/bin/alembic heads"],
    "a package manager": [("npm run build", missing("npm"), 127), "pnpm build"],
    "another host": [("ssh box python a.py", missing("python"), 127), "ssh box python3 a.py"],
    "a language's rule": [
        ("go test a_test.go", "# command-line-arguments [command-line-arguments.test]", 1),
        "go test .",
    ],
}


@pytest.fixture
def repo(enter):
    """`repo("a")` goes there, and returns its `Sessions`. All share one clock."""
    opened = {}

    def go(name):
        root, clocks = enter(name), [each.clock for each in opened.values()]
        sessions = opened.setdefault(name, Sessions(open_store(str(root))))
        sessions.clock = max(clocks, default=sessions.clock)
        return sessions

    yield go
    for each in opened.values():
        each.store.close()
    assert faults.read() == []


@pytest.fixture
def promoted(repo):
    for name in "ab":
        repo(name).play(*PYTHON3)
    [lesson] = repo("c").lessons
    return lesson.id


@pytest.mark.parametrize("name", AT_ONCE)
def test_what_cannot_depend_on_the_project_holds_everywhere_at_once(repo, name):
    repo("a").play(*AT_ONCE[name])
    [lesson] = repo("a").lessons
    assert lesson.scope == "machine"
    new = repo("b").play(AT_ONCE[name][0])
    assert (new.opening, new.after) == ([lesson.text], [[lesson.text]])


@pytest.mark.parametrize("name", AFTER_TWO)
def test_a_public_tool_or_a_missing_program_takes_two_projects(repo, name):
    repo("a").repeat(2, *AFTER_TWO[name])
    [lesson] = repo("a").lessons
    assert lesson.scope == "project" and repo("b").play(*AFTER_TWO[name]).heard == []
    assert repo("c").play().opening == [lesson.text]
    assert [(each.id, each.scope) for each in repo("a").lessons] == [(lesson.id, "machine")]


@pytest.mark.parametrize("name", NEVER)
def test_what_may_depend_on_the_project_stays_there(repo, name):
    for each in "ab":
        repo(each).repeat(2, *NEVER[name])
        assert len(repo(each).lessons) == 1
    assert repo("c").lessons == []


def test_two_different_fixes_are_not_one_fact(repo):
    repo("a").play(*PYTHON3)
    repo("b").play(PYTHON, "py a.py")
    assert len(repo("b").lessons) == 1 and repo("c").lessons == []


def test_a_project_with_a_fix_of_its_own_keeps_it(repo, promoted):
    repo("c").repeat(2, PYTHON, "uv run python a.py")
    [lesson] = repo("c").lessons
    assert lesson.scope == "project" and "uv run python" in lesson.text
    assert repo("c").play().opening == [lesson.text]


def test_one_project_under_two_names_is_one_witness(repo, cli, enter):
    played = repo("a").play(*PYTHON3)
    enter("b")
    cli("learn", "--from", played.path.parent, "--since", "all", "--yes")
    assert repo("b").texts == [PYTHON_NOTE] and repo("c").lessons == []


def test_a_project_that_gains_a_remote_is_one_witness(repo, hook, enter):
    repo("a").play(*PYTHON3)
    git(enter("a"), "remote", "add", "origin", "https://example.com/x/a")
    moved = Sessions(open_store(str(hook.project)))
    moved.play(*PYTHON3)
    moved.store.close()
    assert repo("c").lessons == []


def test_a_scan_promotes_too_and_a_dry_run_or_a_replay_does_not(repo, cli):
    played = Transcript(repo("a").store.project.root).bash(*GLOB[0]).bash(GLOB[1])
    assert "zsh" in cli("learn", "--since", "all", "--dry-run").stdout
    assert "zsh" in cli("replay", played.path.parent, "--json").stdout
    assert machine_folder().names() == []
    cli("learn", "--since", "all", "--yes")
    assert len(repo("b").lessons) == 1
    assert cli("replay", played.path.parent, "--json").json["deliveries"] == []


def test_accepting_it_in_learn_leaves_it_ranked(repo, cli):
    cli("config", "set", "learn.autoCapture", "false")
    repo("a").play(*GLOB)
    assert repo("b").lessons == []
    repo("a")
    [row] = cli("learn", "--since", "all", "--json").json["patterns"]
    cli("learn", "--since", "all", "--accept", row["id"])
    assert repo("b").texts == [row["lesson"]] and machine_folder().read("lessons.md") is None


@pytest.mark.parametrize("passes", ["before", "after", "after a failure with no clear fix"])
def test_a_pass_excuses_only_that_project_until_it_fails_there(repo, passes):
    if passes == "before":
        repo("c").play("python a.py")
    for name in "ab":
        repo(name).play(*PYTHON3)
    if passes.endswith("fix"):
        repo("c").play(PYTHON, "node a.py")
    if passes != "before":
        repo("c").play("python a.py")
    assert repo("c").play().opening == [] and repo("d").play().opening == [PYTHON_NOTE]
    repo("c").play(PYTHON)
    assert repo("c").play(PYTHON).after == [[PYTHON_NOTE]]


def test_it_ends_when_it_passes_in_every_project_that_showed_it(repo, promoted):
    repo("a").play("python a.py")
    assert (repo("a").texts, repo("c").texts) == ([], [PYTHON_NOTE])
    repo("b").play("python a.py")
    assert repo("c").texts == []


def test_it_takes_an_opening_line_from_a_rarer_lesson_and_adds_none(repo):
    own = [[(f"{name} .", missing(name), 127), f"uv run {name} ."] for name in ("ruff", "mypy", "black")]
    repo("a").repeat(3, *GLOB)
    repo("b").store.config.learn.max_inject = 9
    repo("b").play(*own[0], *own[1], *own[2])
    opening = repo("b").play().opening
    assert len(repo("b").lessons) == 4 and len(opening) == 3 and "zsh" in " ".join(opening)


def test_a_project_that_never_makes_the_mistake_stops_hearing_it_ahead(repo):
    for name in "ab":
        repo(name).play(*AFTER_TWO["gh"])
    [lesson] = repo("c").lessons
    openings = [each.opening for each in repo("c").repeat(9, "make")]
    assert (openings[0], openings[-1]) == ([lesson.text], [])
    assert repo("c").play("gh pr list", STAT).after == [[lesson.text], [lesson.text]]


def test_its_effect_is_counted_in_each_project_and_in_all(repo, cli, promoted):
    repo("c").play("python3 b.py")
    repo("d").play(PYTHON)
    counts = {name: effect.counts(repo(name).store)[promoted] for name in "cd"}
    assert (counts["c"].held, counts["c"].ignored, counts["d"].held, counts["d"].ignored) == (1, 0, 0, 1)
    found = cli("why", promoted, "--json").json
    assert (found["counts"]["held"], found["counts"]["ignored"], len(found["examples"])) == (1, 1, 2)


def test_ordinary_work_does_not_count_as_following_it(repo):
    repo("c").repeat(3, "python3 b.py")
    for name in "ab":
        repo(name).play(*PYTHON3, *GLOB)
    played = repo("c").play("python3 b.py", "find . -name x")
    assert len(played.opening) == 2
    assert [each.held for each in effect.counts(repo("c").store).values()] == [0, 0]


def test_forgetting_a_projects_copy_forgets_it_everywhere_for_good(repo, cli, promoted):
    repo("a")
    cli("forget", promoted)
    again = repo("d").play(*PYTHON3)
    assert (again.heard, again.message) == ([], "")
    assert [repo(name).texts for name in "abcd"] == [[]] * 4
    cli("restore", promoted)
    assert [repo(name).texts for name in "abcd"] == [[PYTHON_NOTE]] * 4


def test_forgetting_it_in_the_only_project_that_showed_it_can_spare_the_others(repo, cli):
    repo("a").play(*GLOB)
    cli("forget", "--here", repo("a").lessons[0].id)
    assert repo("a").play(*GLOB).heard == [] and len(repo("b").lessons) == 1


def test_an_edit_replaces_every_projects_copy(repo, cli, promoted):
    cli("edit", promoted, "--lesson", "Always type python3.")
    assert [repo(name).play(PYTHON).after for name in "ad"] == [[["Always type python3."]]] * 2


def test_narrowing_it_leaves_other_projects_their_own_copies(repo, cli, promoted):
    repo("a")
    cli("edit", promoted, "--scope", "project")
    assert [[each.scope for each in repo(name).lessons] for name in "abc"] == [["project"], ["project"], []]


def test_a_copy_with_an_older_id_is_not_doubled_or_revived(repo, cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("hotstove.miner.claims.compose.mined_id", lambda key: "older-id")
        repo("a").play(PYTHON, "py a.py")
    for name in "bc":
        repo(name).play(*PYTHON3)
    assert [each.id for each in repo("a").lessons] == ["older-id"]
    cli("forget", "older-id")
    assert repo("a").lessons == [] and repo("d").texts == [PYTHON_NOTE]


@pytest.mark.parametrize("has_machine_store", [True, False])
def test_it_is_never_written_into_the_checkout(repo, cli, add, has_machine_store):
    repo("a").repeat(2, *GLOB, *GREP, *NEVER["a recipe"])
    cli("add", "--global", "--lesson", "I like tabs.", "--on", "session-start")
    if not has_machine_store:
        shutil.rmtree(machine_folder().path)
    for format in ("lessons", "agents-md", "echoes"):
        text = cli("export", "--format", format, "-o", "-").stdout
        assert "just tests" in text and not any(word in text for word in ("zsh", "grep", "tabs"))
    cli("learn", "--since", "all", "--yes", "--echoes")
    echoed = Path(".rune/echoes/workers/MEMORY.md").read_text()
    assert "just tests" in echoed and "zsh" not in echoed


def test_it_leaves_the_teams_file_once_it_is_the_machines(repo, cli):
    repo("a").play(*PYTHON3)
    [id] = cli("export", "--json").json["added"]
    repo("b").play(*PYTHON3)
    repo("a")
    assert cli("export", "--json").json["removed"] == [id]
    assert "--scope project" in cli("export", id, code=1).stderr
    cli("edit", id, "--scope", "project")
    assert cli("export", id, "--json").json["added"] == [id]


def test_one_that_an_earlier_version_exported_is_not_imported(cli, store, project):
    entry = "## zsh\n- lesson: The shell here is zsh.\n- on: session-start\n- returns: UnmatchedGlob\n"
    (project / "team.md").write_text(
        entry + "\n## all\n- lesson: Hi.\n- on: session-start\n- scope: machine\n"
    )
    assert cli("import", "team.md", "--yes", "--json").json["of_machine"] == ["zsh", "all"]
    assert repository.all_lessons(store) == []
