"""Mistakes with tools other than Bash."""

import pytest

from tests.miner.sessions import Tool, edit, read

TOO_LARGE = "File content (40210 tokens) exceeds maximum allowed tokens (25000). Use offset and limit."
ABSENT = "<tool_use_error>File does not exist.</tool_use_error>"


def page(error="", **parameters):
    return Tool("mcp__wiki__open_page", parameters, error or "A page.", bool(error))


def test_a_wrong_mcp_parameter_is_told_when_its_server_is_next_used(sessions):
    sessions.play(
        page("Input validation error: 'slug' is a required property", name="q3-plan"), page(slug="q3-plan")
    )
    for _ in range(12):
        sessions.play("ls")
    later = sessions.play("ls", Tool("mcp__wiki__search", {"text": "plan"}))
    (line,) = later.after[1]
    assert line == "`mcp__wiki__open_page` lacks a required argument with `name` here; use `slug`."


def test_a_wrong_mcp_value(sessions):
    sessions.play(
        page("Invalid enum value 'md' for format", slug="a", format="md"), page(slug="a", format="markdown")
    )
    assert sessions.texts == ["`mcp__wiki__open_page` rejects `md` in `format` here; use `markdown`."]


def test_another_item_is_no_fix(sessions):
    sessions.repeat(2, page("Page not found", slug="a"), page(slug="b"))
    assert sessions.texts == []


def test_a_path_that_is_guessed_again(sessions):
    steps = [read("docs/setup.md", ABSENT), Tool("Glob", {"pattern": "docs/*"}), read("docs/setup.mdx")]
    sessions.play(*steps)
    assert sessions.texts == []
    sessions.play(*steps)
    assert sessions.play().opening == ["There is no `docs/setup.md`; use `docs/setup.mdx`."]
    sessions.play(read("docs/setup.md"))
    assert sessions.texts == []


def test_an_unknown_skill(sessions):
    sessions.play(
        Tool("Skill", {"skill": "release"}, "<tool_use_error>Unknown skill: release</tool_use_error>", True),
        "git status",
    )
    assert sessions.play().opening[0].startswith("There is no skill named `release` here")
    sessions.play(Tool("Skill", {"skill": "release"}, "Launching skill: release"))
    assert sessions.texts == []


def test_an_unknown_skill_gets_the_full_name_that_another_session_used(sessions):
    sessions.play(Tool("Skill", {"skill": "ops:release"}, "Launching skill: ops:release"))
    sessions.play(Tool("Skill", {"skill": "release"}, "Unknown skill: release", True), "git status")
    assert sessions.texts == ["There is no skill named `release` here; use `ops:release`."]


def test_a_renamed_parameter_of_the_clients_own_tool(sessions):
    error = "InputValidationError: Skill failed:\nThe required parameter `skill` is missing"
    sessions.play(
        Tool("Skill", {"name": "ship", "note": "now"}, error, True), Tool("Skill", {"skill": "ship"})
    )
    assert (len(sessions.texts), sessions.risky) == (1, [])
    assert "`skill`" in sessions.texts[0]


def test_files_that_are_too_large(sessions):
    sessions.play(read("data/eu.csv", TOO_LARGE), read("data/eu.csv", limit=50))
    assert sessions.texts == []
    sessions.play(read("data/eu.csv", TOO_LARGE), read("data/eu.csv", limit=50))
    assert sessions.texts[0].startswith("`data/eu.csv` is too large to read whole")
    sessions.play(read("data/us.csv", TOO_LARGE), read("data/us.csv", limit=50))
    (text,) = sessions.texts
    assert text.startswith("Some files in `data/` are too large to read whole")


def test_the_powershell_tool_is_apart_from_bash(sessions):
    error = (
        "Exit code 1\ngrep: The term 'grep' is not recognized as a name of a cmdlet, function, script file"
    )
    failed = Tool("PowerShell", {"command": "grep total a.txt"}, error, True)
    sessions.play(failed, Tool("PowerShell", {"command": "Select-String total a.txt"}), "grep total a.txt")
    assert sessions.texts == ["In the PowerShell tool, `grep` is not found; use `Select-String`."]


@pytest.mark.parametrize("error", ["String to replace not found in file.", "File has not been read yet."])
def test_a_failed_edit_is_no_fact_about_the_project(sessions, error):
    failed = Tool("Edit", edit("a.py").input, f"<tool_use_error>{error}</tool_use_error>", True)
    sessions.repeat(3, failed, read("a.py"), edit("a.py"))
    assert sessions.texts == []


def test_a_skill_that_needs_its_plugins_name(sessions):
    failed = Tool("Skill", {"skill": "tidy"}, "<tool_use_error>Unknown skill: tidy</tool_use_error>", True)
    sessions.play(failed, Tool("Skill", {"skill": "chores:tidy"}))
    assert sessions.texts == ["There is no skill named `tidy` here; use `chores:tidy`."]


def test_a_chain_in_an_old_powershell(sessions):
    error = "Exit code 1\nThe token '&&' is not a valid statement separator in this version."
    sessions.play(
        Tool("PowerShell", {"command": "cd a && make"}, error, True),
        Tool("PowerShell", {"command": "cd a; make"}),
    )
    assert sessions.play().opening[0].startswith("This PowerShell has no `&&`")
