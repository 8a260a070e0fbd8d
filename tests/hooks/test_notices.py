"""A lasting problem is told to the user once."""

import json
from pathlib import Path

import pytest

from hotstove.base import paths

BROKEN_FILES = {
    "cut short": b"{",
    "a list": b"[]",
    "not UTF-8": b"\xff\xfe{",
    "too deep": b'{"a":' * 40_000,
    "too long": b" " * 300_000,
    "a wrong value": b'{"learn": {"maxInject": -1}}',
    "a lone surrogate": b'{"learn": {"sources": "\\ud83d"}}',
    "thousands of keys": json.dumps({f"learn.key{number}": 1 for number in range(10_000)}).encode(),
}


@pytest.mark.parametrize("content", BROKEN_FILES.values(), ids=BROKEN_FILES)
def test_a_broken_project_file_is_ignored_and_reported_once(add, cli, opening, project, content):
    add("Be brief.")
    (project / ".hotstove.json").write_bytes(content)
    assert opening(env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}).message == ""
    first, second = opening(), opening()
    assert first.lessons == second.lessons == ["Be brief."]
    assert ".hotstove.json is broken" in first.message and second.message == ""
    assert ".hotstove.json" in cli("status", "--json").json["notices"][0]


def test_a_project_file_that_breaks_again_is_reported_again(cli, opening, project):
    said = []
    for content in ("{", "{}", "{"):
        (project / ".hotstove.json").write_text(content)
        said.append(bool(opening().message))
    assert said == [True, False, True]
    checks = cli("doctor", code=1).stdout
    assert checks.count("The whole file is ignored") == 1


def test_a_python_that_cannot_load_the_packages(add, hook, library, opening):
    """After a change of Python's minor version, msgspec's compiled part no longer fits."""
    add("Be brief.")
    stand_in = library.root.parent / "msgspec.py"
    for _ in range(2):
        stand_in.write_text("import msgspec._core")
        assert hook("SubagentStart", agent_id="a1", faulty=True).output == {}
        assert "has stopped working" in opening(faulty=True).message
        assert opening(faulty=True).output == {}
        stand_in.unlink()
        assert opening().lessons == ["Be brief."]


def test_a_broken_file_of_the_users_own(opening):
    Path(paths.user_config()).parent.mkdir(parents=True)
    Path(paths.user_config()).write_text("{")
    assert "config.json is not valid" in opening(faulty=True).message
    assert opening(faulty=True).output == {}
