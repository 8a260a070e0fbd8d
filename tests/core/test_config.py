import json
import re
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.core import config


@pytest.fixture
def user_file():
    path = Path(paths.user_config())
    path.parent.mkdir(parents=True)
    return path


def test_defaults(cli):
    expected = {"enabled": True, "maxInject": 3, "sources": [], "autoCapture": True, "holdout": 0.0}
    assert cli("config", "get", "learn", "--json").json == expected


@pytest.mark.posix
def test_set_keeps_what_it_does_not_know_and_a_link_into_dotfiles(cli, user_file, home):
    (home / "real.json").write_text('{"later": {"x": 1}, "Learn": {"max_inject": 5}}')
    user_file.symlink_to(home / "real.json")
    cli("config", "set", "learn.maxInject", "1")
    cli("config", "set", "learn.sources", "manual, probe")
    assert user_file.is_symlink()
    assert json.loads(user_file.read_text()) == {
        "later": {"x": 1},
        "Learn": {"max_inject": 1, "sources": ["manual", "probe"]},
    }
    assert cli("config", "get", "learn.maxInject").stdout == "1\n"


def test_a_dry_run_writes_nothing(cli, project):
    cli("config", "set", "learn.maxInject", "1", "--project", "--dry-run")
    assert not (project / ".hotstove.json").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("learn.maxInjct", "1"), "Did you mean learn.maxInject?"),
        (("learn.maxInject", "-1"), "default is 3"),
        (("learn.enabled", "maybe"), "default is true"),
        (("sync.url", "postgresql://x", "--project"), "only in the user's configuration"),
    ],
)
def test_bad_settings_are_refused(cli, arguments, complaint):
    assert complaint in cli("config", "set", *arguments, code=2).stderr


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeff{\r\n\t"learn": {"autoCapture": false}\r\n}',
        '{"LEARN": {" auto_capture ": "False "}}',
        '{"learn.autoCapture": "off"}',
    ],
)
def test_as_people_save_it(user_file, project, saved):
    user_file.write_bytes(saved.encode())
    loaded, warnings = config.load(str(project))
    assert (loaded.learn.auto_capture, warnings) == (False, [])


def test_broken_json_is_refused_with_its_place_and_left_alone(cli, user_file):
    user_file.write_text('{\n"learn": {"enabled": false,}}')
    assert "line 2" in cli("config", "set", "learn.maxInject", "1", code=1).stderr
    assert user_file.read_text().endswith("false,}}")


def test_a_project_overrides_but_cannot_revive_or_point_anywhere(user_file, project):
    user_file.write_text('{"learn": {"autoCapture": false, "maxInject": 2, "sources": ["manual"]}}')
    theirs = {
        "learn": {"autoCapture": True, "maxInject": 1, "sources": []},
        "localModel": {"url": "http://example.com"},
        "harvest": {"checks": ["sh x"]},
    }
    (project / ".hotstove.json").write_text(json.dumps(theirs))
    loaded, warnings = config.load(str(project))
    assert (loaded.learn.auto_capture, loaded.learn.max_inject, loaded.learn.sources) == (
        False,
        1,
        ["manual"],
    )
    assert (loaded.values["localModel.url"], loaded.values["harvest.checks"], len(warnings)) == ("", [], 4)


def test_every_setting_is_documented():
    """If not, add it to tests/cli/setting_meanings.py, and run `python -m tests.cli.reference`."""
    page = (Path(__file__).parents[2] / "docs/cli.md").read_text("utf-8")
    documented = dict(re.findall(r"^\| `(\w+\.\w+)` \| `(.*?)` \| \w", page, re.MULTILINE))
    assert {name: json.loads(default) for name, default in documented.items()} == config.defaults()


def test_set_takes_json(cli):
    assert (
        cli("config", "set", "learn.maxinject", "2", "--json").json.items()
        >= {"name": "learn.maxInject", "value": 2}.items()
    )


def test_a_section_may_be_typed_in_any_case(cli):
    assert cli("config", "get", "localmodel", "--json").json["timeoutSeconds"] == 30
    assert "no setting" in cli("config", "get", "", code=2).stderr
