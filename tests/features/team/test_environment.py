"""The committed lessons, where a job's variable stands in for a person's import."""

import json
import shutil

import pytest

from hotstove.base import faults, paths

TRUSTED = {"HOTSTOVE_TRUST_PROJECT": "1"}


@pytest.fixture
def committed(add, cli, project):
    add("Use pnpm.")
    cli("export")
    shutil.rmtree(paths.state_root())
    shutil.rmtree(f"{paths.data_root()}/projects")
    return project / ".hotstove/lessons.md"


def test_the_first_session_gets_them_and_a_later_one_their_changes(committed, opening, cli):
    first = opening(env=TRUSTED)
    assert (first.lessons, first.message) == (["Use pnpm."], "")
    assert [each["source"] for each in cli("list", "--json").json] == ["import"]
    committed.write_text(committed.read_text().replace("pnpm.", "yarn."))
    assert opening().lessons == ["Use pnpm."]
    assert opening(env=TRUSTED).lessons == ["Use yarn."]


@pytest.mark.parametrize(
    "env", [{}, {"HOTSTOVE_TRUST_PROJECT": "0"}, {"CI": "true", "CLAUDE_CODE_REMOTE": "true"}]
)
def test_nothing_else_gives_trust(committed, opening, env):
    said = opening(env=env)
    assert said.context == "" and "hotstove import" in said.message


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("settings.json", json.dumps({"env": TRUSTED}).encode()),
        ("settings.local.json", json.dumps({"env": TRUSTED}).lower().encode()),
        ("settings.json", rb'{"env": {"HOTSTOVE\u005fTRUST_PROJECT": "1"}}'),
        ("settings.json", json.dumps({"env": TRUSTED}).encode("utf-16")),
    ],
)
@pytest.mark.parametrize("folder", [".", "web"])
def test_a_repository_cannot_trust_itself(committed, opening, project, name, data, folder):
    (project / folder / ".claude").mkdir(parents=True)
    (project / folder / ".claude" / name).write_bytes(data)
    said = opening(env=TRUSTED, cwd=project / folder)
    assert (
        said.context == ""
        and f"is ignored, since it may come from the project's .claude/{name}" in said.message
    )


def test_a_broken_file_imports_nothing_and_stops_nothing(committed, opening, add):
    add("My own advice.")
    committed.write_text(committed.read_text() + "<<<<<<< HEAD\n")
    said = opening(env=TRUSTED, faulty=True)
    assert said.lessons == ["My own advice."] and "hotstove import" in said.message
    assert "merge conflict" in faults.read()[-1]["cause"]
