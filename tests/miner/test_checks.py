"""Lint rules and formatters that the agent's edits keep failing."""

import pytest

from tests.miner.sessions import edit, read

SHELLCHECK = ("shellcheck -f gcc bin/a.sh", "bin/a.sh:3:6: warning: Quote this. [SC2086]", 1)
SHELLCHECK_NOTE = (
    "Edits to `.sh` files have failed checks here on: `SC2086`. Follow these rules as you write."
)
BROKEN_AND_FIXED = [edit("bin/a.sh"), SHELLCHECK, edit("bin/a.sh"), SHELLCHECK[0]]


def ruff(*rules):
    return (
        "ruff check .",
        "".join(f"a.py:1:1: {rule} Bad\n" for rule in rules) + f"Found {len(rules)} errors.",
        1,
    )


@pytest.mark.parametrize("touch", [read, edit])
def test_it_is_shown_once_when_a_file_of_that_kind_is_first_touched(sessions, touch):
    sessions.repeat(2, *BROKEN_AND_FIXED)
    later = sessions.play("ls", touch("a.py"), touch("ci/b.sh"), touch("ci/c.sh"))
    assert (later.opening, later.after) == ([], [[], [], [SHELLCHECK_NOTE], []])


def test_a_session_that_touches_no_such_file_hears_nothing(sessions):
    sessions.repeat(2, *BROKEN_AND_FIXED)
    assert sessions.play(read("README.md"), edit("a.py"), "make test").heard == []


def test_one_line_has_the_commonest_rules_first_and_the_fixing_command(sessions):
    sessions.play(edit("a.py"), ruff("E501", "F401"), "ruff check --fix .", "ruff check .")
    sessions.play(edit("a.py"), ruff("F401", "B006"), edit("a.py"), "ruff check .")
    assert sessions.texts == [
        "Edits to `.py` files have failed checks here on: `F401`, `B006`, `E501`. Follow these "
        "rules as you write, and run `ruff check --fix <files>` before the check."
    ]


def test_it_names_eight_rules_at_most(sessions):
    sessions.play(edit("a.py"), ruff(*[f"E{n}" for n in range(501, 513)]), edit("a.py"), "ruff check .")
    assert sessions.texts[0].count("`E5") == 8


def test_a_formatter(sessions):
    failed = (
        "npx prettier --check .",
        "Checking formatting...\n[warn] a.tsx\n[warn] Code style issues found in the above file.",
        1,
    )
    sessions.play(edit("a.tsx"), failed, "npx prettier --write a.tsx", "npx prettier --check .")
    assert sessions.play(read("b.ts")).heard == [
        "Edits to `.tsx` files have failed checks here on: formatting (`prettier`). Follow these "
        "rules as you write, and run `npx prettier --write <files>` before the check."
    ]


@pytest.mark.parametrize(
    "steps",
    [
        [*BROKEN_AND_FIXED[:3], "shellcheck -f gcc bin/b.sh"],
        [*BROKEN_AND_FIXED[:3], "shellcheck -f gcc --severity=error bin/a.sh"],
        [*BROKEN_AND_FIXED[:2], edit(".shellcheckrc"), SHELLCHECK[0]],
        [edit("bin/other.sh"), SHELLCHECK, edit("bin/other.sh"), SHELLCHECK[0]],
        [edit("bin/a.sh"), SHELLCHECK, edit("bin/a.sh"), SHELLCHECK],
        [edit("bin/a.sh"), SHELLCHECK, SHELLCHECK[0]],
        [*BROKEN_AND_FIXED[:3], (f"{SHELLCHECK[0]} | wc -l", "14", 0)],
        [*BROKEN_AND_FIXED[:3], f"{SHELLCHECK[0]} | grep ':3:'; git commit -am Quote"],
        [
            edit("bin/a.sh"),
            (f"{SHELLCHECK[0]}; git commit -am Add", SHELLCHECK[1], 0),
            edit("bin/a.sh"),
            "git commit -am Quote",
        ],
        [*BROKEN_AND_FIXED[:3], "shellcheck --rcfile ci/shell.rc bin/a.sh", SHELLCHECK[0]],
        [*BROKEN_AND_FIXED[:2], "sed -i s/a/b/ notes.txt", SHELLCHECK[0]],
        [edit("a.py"), ("make lint", *ruff("F401")[1:]), edit("a.py"), "cd web && npm run lint"],
        *[
            [edit("a.py"), (command, *ruff("D103")[1:]), edit("a.py"), command]
            for command in ("ruff check --select D .", "ruff check --isolated .", "flake8 --extend-select=D")
        ],
        [
            edit("a.py"),
            ("mypy .", "a.py:1: error: Bad  [arg-type]\nFound 1 error in 1 file", 1),
            edit("a.py"),
            "mypy .",
        ],
        [edit("a.py"), ("pytest", "FAILED a.py::test_a - E501\n1 failed", 1), edit("a.py"), "pytest"],
        [
            edit("a.js"),
            ("eslint .", "/a.js\n  1:1  warning  Bad  no-console\n\n✖ 1 problem (0 errors, 1 warning)", 0),
            edit("a.js"),
            "eslint .",
        ],
    ],
    ids=[
        "other files",
        "other rules",
        "another file edited",
        "not its edit",
        "never passed",
        "passed unchanged",
        "only counted",
        "only one line looked at",
        "a commit that never needed it",
        "passed with the project's settings",
        "a script changed another file",
        "another folder's check",
        "rules of its own choice",
        "without the project's settings",
        "more rules",
        "a type error",
        "a test",
        "a warning",
    ],
)
def test_what_is_no_check_lesson(sessions, steps):
    sessions.repeat(2, *steps)
    assert sessions.texts == []


@pytest.mark.parametrize("script", ["sed -i s/a/b/ bin/a.sh", "sed -i s/a/b/ bin/*"])
def test_a_script_may_make_the_edit(sessions, script):
    sessions.play(*BROKEN_AND_FIXED[:2], script, SHELLCHECK[0])
    assert sessions.texts == [SHELLCHECK_NOTE]


def test_a_group_of_rules_is_no_rule(sessions):
    report = "┃ [R] → Add a @moduledoc tag.\n┃       lib/a.ex:1:11 #(A)\n9 mods/funs, found 1 issue."
    sessions.play(edit("lib/a.ex"), ("mix credo", report, 4), edit("lib/a.ex"), "mix credo")
    assert sessions.texts == []


def test_a_filtered_run_counts_if_it_shows_that_the_check_passed(sessions):
    clean = ("ruff check . | grep -v '^ '", "All checks passed!", 0)
    sessions.play(edit("a.py"), ruff("F401"), edit("a.py"), clean)
    assert ["`F401`" in text for text in sessions.texts] == [True]


@pytest.mark.parametrize(("between", "texts"), [(24, [SHELLCHECK_NOTE]), (25, [])])
def test_a_failed_check_waits_25_shell_calls(sessions, between, texts):
    sessions.play(*BROKEN_AND_FIXED[:3], *["ls"] * between, SHELLCHECK[0])
    assert sessions.texts == texts


def test_a_formatter_is_not_offered_for_a_lint_rule_and_the_folder_is_named(sessions):
    command, output, code = ruff("F401")
    sessions.play(
        edit("api/a.py"),
        (f"cd api && {command}", output, code),
        edit("api/a.py"),
        "black api",
        f"cd api && {command}",
    )
    assert sessions.texts == [
        "Edits to `.py` files in `api` have failed checks here on: `F401`. Follow these rules as you write."
    ]


def test_a_file_that_an_earlier_session_edited_counts_as_the_agents(sessions):
    sessions.play(*BROKEN_AND_FIXED[1:])
    assert sessions.texts == []
    sessions.play(*BROKEN_AND_FIXED[1:])
    assert sessions.texts == [SHELLCHECK_NOTE]
