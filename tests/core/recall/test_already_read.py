import pytest

from hotstove.core.recall.already_read import Instructions
from hotstove.miner.calls.pitfalls import GLOB

RECIPE = "`just test` is not a target here; use `just verify`."
PYTHON = "`python` is not found here; use `python3`."
LAUNCHER = "`pytest` is not found here; use `uv run pytest`."
FLAG = "`gh pr diff` has no `--stat` here; drop it and use `--name-only`."
TIMEOUT = "`timeout` is not found here; drop it, and limit the run with the tool's own timeout."


@pytest.mark.parametrize(
    ("lesson", "document", "is_said"),
    [
        (RECIPE, f"## Lessons\n\n- {RECIPE}\n", True),
        (RECIPE, "Run `just verify`, not `just test`.", True),
        (RECIPE, "* Tests: use just verify instead of just test", True),
        (RECIPE, "`just test` doesn't exist.\nUse `just verify`.", True),
        (RECIPE, "Use `just verify` (there is no `just test`).", True),
        (RECIPE, "Run `just test`, not `just verify`.", False),
        (RECIPE, "Run `just test` and `just verify` before a commit.", False),
        (RECIPE, "- Never skip `just test`.\n- `just verify` is slow.", False),
        (RECIPE, "Run `just verify-all`, not `just test:unit`.", False),
        (RECIPE, f"<!-- {RECIPE} -->", False),
        (PYTHON, "Always use python3 not python.", True),
        (PYTHON, "This is a Python project. Run `python3 app.py`.", False),
        (PYTHON, "Do not use `python3.9`.", False),
        (LAUNCHER, "Run the tests with `uv run pytest`.", True),
        (LAUNCHER, "Don't use `uv run pytest`; it is slow.", False),
        (FLAG, "Don't use `gh pr diff --stat`; use `--name-only`.", True),
        (FLAG, "`git diff --stat` and `git diff --name-only` are allowed.", False),
        (TIMEOUT, "There is no `timeout` on this Mac.", True),
        (TIMEOUT, "Never make a request without a timeout.", False),
    ],
)
def test_a_mined_lesson(lesson, document, is_said):
    assert Instructions([document]).say(lesson, is_mined=True) == is_said


@pytest.mark.parametrize(
    ("document", "is_said"),
    [("The shell is zsh: always quote globs.", True), ("Completions for zsh are found by a glob.", False)],
)
def test_a_pitfall_in_far_fewer_words(document, is_said):
    assert Instructions([document]).say(GLOB.text, True, GLOB.name) == is_said


@pytest.mark.parametrize(
    ("lesson", "document", "is_said"),
    [
        ("Rebase before merging.", "# Git\n\nBe kind. Always rebase before you merge!", True),
        ("Rebase before merging.", "Never rebase before merging.", False),
        ("Use pnpm, not npm.", "- use **pnpm** instead of npm", True),
        ("Use pnpm, not npm.", "Use npm, not pnpm.", False),
        ("Use tabs.", "Use tabs in Makefiles only.", False),
        (
            "The staging API server listens on port 8081.",
            "The staging API server listens on port 8080.",
            False,
        ),
        ("Run `make docs` after editing the schema.", "Run `make docs`.", False),
        ("コミットの前に必ずテストを実行する。", "- コミットの前に必ずテストを実行する。", True),
    ],
)
def test_a_written_lesson(lesson, document, is_said):
    assert Instructions([document]).say(lesson) == is_said
