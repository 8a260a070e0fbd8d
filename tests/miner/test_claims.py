"""A claim is tested against the calls that passed."""

import pytest

from hotstove.miner import tables
from tests.miner.sessions import PYTHON, PYTHON_NOTE, STAT, STAT_NOTE, Tool, missing

NO_TARGET = ("cd site && just verify", "error: Justfile does not contain recipe `verify`.", 1)
UNKNOWN = [("shop sync", "Das hat nicht geklappt.", 1), "shop sync --depth 1"]
UNKNOWN_NOTE = "`shop sync` fails here; use `shop sync --depth 1`."
CONDITIONAL_NOTE = "If `shop sync` fails like this, use `shop sync --depth 1`."


def test_a_claim_is_about_its_folder_and_a_pass_elsewhere_leaves_it(sessions):
    sessions.play(NO_TARGET, "cd site && just check")
    sessions.play("cd server && just verify")
    (lesson,) = sessions.lessons
    assert (lesson.text, lesson.scope, lesson.folder) == (
        "`just verify` is not a target in `site`; use `just check`.",
        "folder",
        "site",
    )
    sessions.play("cd site && just verify")
    assert sessions.texts == []


def no_project(place, folder):
    return (f"{place}mix compile", "Could not find a Mix.Project", 1), f"cd $ROOT/{folder} && mix compile"


@pytest.mark.parametrize(
    ("folders", "advice"),
    [
        (["shop"], "`shop` or whichever package you work on"),
        (["shop", "shop"], "`shop`"),
        (["shop", "shop", "mail"], "`shop`, `mail` or whichever package you work on"),
    ],
)
def test_a_folder_is_only_an_example_unless_sessions_agree_on_it(sessions, folders, advice):
    for folder in folders:
        sessions.play(*no_project("", folder))
    assert sessions.texts == [f"`mix compile` finds no project at the repo root; run it from {advice}."]


def test_the_folder_that_is_named_is_the_one_where_most_sessions_failed(sessions):
    sessions.repeat(2, *no_project("", "shop"))
    sessions.play(*no_project("cd docs && ", "shop"))
    assert sessions.texts == ["`mix compile` finds no project at the repo root; run it from `shop`."]


@pytest.mark.parametrize(
    ("wrapper", "error", "text"),
    [
        ("", "error: unexpected argument '--short' found\n\nUsage: slim kubectl [OPTIONS]", None),
        ("", "error: unknown flag: --short\nUsage: kubectl get [flags]", "`kubectl get` has no"),
        ("slim ", "error: unexpected argument '--short' found", "`slim kubectl get` has no"),
        ("slim ", "kubectl: unknown flag: --short", "`kubectl get` has no"),
        ("timeout 9 ", "error: unknown flag: --short", "`kubectl get` has no"),
    ],
    ids=["hidden", "none", "written", "signed by the tool", "one that passes its arguments on"],
)
def test_a_tool_is_not_blamed_for_what_its_wrapper_may_have_rejected(sessions, wrapper, error, text):
    sessions.play((f"{wrapper}kubectl get pods --short", error, 2), f"{wrapper}kubectl get pods")
    assert sessions.texts == ([f"{text} `--short` here; drop it."] if text else [])


def test_a_flag_before_a_subcommand_is_not_blamed_on_that_subcommand(sessions):
    sessions.play(("helm --atomic upgrade shop", "Error: unknown flag: --atomic", 1), "helm upgrade shop")
    assert sessions.texts == ["`helm` has no `--atomic` here; drop it."]


def test_a_name_that_one_query_got_wrong_takes_a_second_session(sessions):
    failed = ('turso db shell shop "SELECT title FROM sales LIMIT 9"', "Error: no such column: title", 1)
    steps = failed, 'turso db shell shop "SELECT price, day FROM sales LIMIT 9"'
    sessions.play(*steps)
    assert sessions.texts == []
    sessions.play(*steps)
    assert ["`title`" in text for text in sessions.texts] == [True]


def test_a_worktree_that_is_named_after_its_branch_is_no_part_of_a_folder(sessions):
    sessions.play("ls")
    root = f"{sessions.store.project.root}/.worktrees/fix/login"
    sessions.play(NO_TARGET, "cd site && just check", root=root, branch="fix/login")
    assert [lesson.folder for lesson in sessions.lessons] == ["site"]


def test_a_claim_is_about_its_package(sessions):
    failed = (
        "pnpm --filter docs run e2e",
        'ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT None of the selected packages has a "e2e" script',
        1,
    )
    sessions.play("pnpm --filter app run e2e", failed, "pnpm --filter docs run test:e2e")
    (text,) = sessions.texts
    assert "for `--filter docs`" in text


def test_a_claim_is_narrowed_to_the_argument_that_only_failures_have(sessions):
    sessions.repeat(2, "shop pack a.ini", ("shop pack b.ini", "Zu breit.", 1), "shop pack b.ini --wide")
    assert sessions.texts == ["`shop pack b.ini` fails here; use `shop pack --wide`."]


def test_a_claim_that_cannot_be_narrowed_is_shown_only_with_its_own_error(sessions):
    sessions.repeat(2, "shop sync", *UNKNOWN)
    later = sessions.play("shop status", ("shop sync", "Der Speicher ist voll.", 1), UNKNOWN[0])
    assert (later.opening, later.after) == ([], [[], [], [CONDITIONAL_NOTE]])


def test_two_causes_are_two_lessons(sessions):
    sessions.play(
        ("pytest .", missing("pytest"), 127),
        "uv run pytest .",
        ("ruff .", missing("ruff"), 127),
        "uv run ruff .",
    )
    sessions.play("ruff .")
    assert sessions.texts == ["`pytest` is not found here; use `uv run pytest`."]


def test_a_lesson_is_retired_when_its_failing_form_passes(sessions):
    sessions.repeat(2, *UNKNOWN)
    assert sessions.texts == [UNKNOWN_NOTE]
    sessions.play("shop sync")
    assert (sessions.texts, sessions.play().opening) == ([], [])


def test_after_a_pass_one_failure_brings_back_the_answer_and_it_takes_more_to_warn(sessions):
    sessions.play(PYTHON, "python3 a.py")
    sessions.play("python b.py")
    for _ in range(3):
        sessions.play(PYTHON, "python3 a.py")
        assert (sessions.texts, sessions.play().opening) == (["If `python` is not found, use `python3`."], [])
    sessions.play(PYTHON, "python3 a.py")  # Five failures to one pass.
    assert sessions.play().opening == [PYTHON_NOTE]


def test_a_form_that_used_to_pass_takes_two_sessions_to_be_believed_broken(sessions):
    sessions.play("python b.py")
    sessions.play(PYTHON, "python3 a.py")
    assert sessions.texts == ["If `python` is not found, use `python3`."]
    sessions.play(PYTHON, "python3 a.py")
    assert sessions.texts == [PYTHON_NOTE]


def test_a_flag_is_retired_only_by_its_own_command(sessions):
    sessions.play(STAT, "gh pr diff 71 --name-only")
    sessions.play("git diff --stat", "gh pr view 3 --stat")
    assert sessions.texts == [STAT_NOTE]
    sessions.play("cd web && gh pr diff 5 --stat 2>&1 | head")
    assert sessions.texts == []


@pytest.mark.parametrize(
    "step",
    [
        "python3 b.py || python b.py",
        "python b.py 2>/dev/null | wc -l",
        "source .venv/bin/activate && python b.py",
        "uv run python b.py",
        "ssh build python b.py",
        "echo python",
        "command -v python && python b.py; ls",
        "if test -f b.py; then python b.py; fi",
        Tool(
            "Bash",
            {"command": "python b.py", "run_in_background": True},
            "Command running in background with ID: b1",
        ),
    ],
)
def test_a_success_that_proves_nothing_retires_nothing(sessions, step):
    sessions.play(PYTHON, "python3 a.py")
    sessions.play(step)
    assert sessions.texts == [PYTHON_NOTE]


def test_a_step_that_every_new_checkout_needs_is_told_ahead(sessions):
    steps = [
        ("bundle exec rspec", "cannot load such file -- rspec", 1),
        "bundle install",
        "bundle exec rspec",
    ]
    sessions.play(*steps, root="/srv/one")
    assert sessions.texts[0].startswith("If ")
    sessions.play(*steps, root="/srv/two")
    assert (
        sessions.play(root="/srv/three")
        .opening[0]
        .startswith("In a new checkout, run `bundle install` first")
    )


def test_passes_are_kept_as_checksums_and_only_for_the_latest_150_sessions(sessions):
    def kept():
        tables.prune(sessions.store, sessions.clock)
        return bool(tables.passes_with(sessions.store, ["^oldtool", "--oldflag"]))

    sessions.play("oldtool --oldflag")
    assert b"oldflag" not in b"".join(
        marks for (marks,) in sessions.store.history.rows("SELECT marks FROM passes")
    )
    sessions.repeat(150, "ls")
    assert kept()
    sessions.play("ls")
    assert not kept()


def test_a_run_of_no_tests_is_a_failure_and_is_narrowed_to_the_module(sessions):
    none, some = (f"test result: ok. {count} passed; 0 failed; 9 filtered out" for count in (0, 4))
    for name in ("one", "two"):
        failed, fixed = (f"cargo test {where} app::ui::{name}" for where in ("--doc", "--bins"))
        sessions.play(("cargo test --doc app::db", some, 0), (failed, none, 0), (fixed, some, 0))
    assert sessions.texts == ["`cargo test app::ui` runs no tests with `--doc` here; use `--bins`."]
