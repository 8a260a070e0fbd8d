"""`install --bootstrap`, short of a real build: tests/client/test_bootstrap.py has that."""

import json
import os
import shlex
import shutil
import subprocess

import pytest

from hotstove.base import paths

pytestmark = [pytest.mark.posix, pytest.mark.usefixtures("unproved")]
SOURCE = "git+https://example.com/hotstove.git@v1.0"
TRUSTED = {"HOTSTOVE_TRUST_PROJECT": "1"}


@pytest.fixture
def install(cli):
    return lambda source, *more, **options: cli(
        "install", "--scope", "project", "--bootstrap", source, *more, **options
    )


@pytest.fixture
def script(project):
    return project / ".claude/hotstove-bootstrap.sh"


@pytest.fixture
def start(install, project, monkeypatch):
    """Runs the committed entry in a home without hotstove, and returns its message."""
    install(SOURCE)
    shutil.rmtree(paths.data_root())
    monkeypatch.delenv("CI", raising=False)
    groups = json.loads((project / ".claude/settings.json").read_text())["hooks"]["SessionStart"]

    def run(**env):
        env = os.environ | {"CLAUDE_PROJECT_DIR": str(project)} | env
        command = ["/bin/sh", "-c", groups[-1]["hooks"][0]["command"]]
        done = subprocess.run(command, env=env, input=b"{}", capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout or "{}").get("systemMessage", "")

    return run


def test_it_is_added_once_kept_changed_and_removed(install, cli, project, script):
    settings = project / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_text(theirs := '{"hooks": {"SessionStart": [{"hooks": [{"command": "date"}]}]}}\n')
    assert "--bootstrap SOURCE" in cli("install", "--scope", "project").output
    install(SOURCE, "--dry-run")
    assert not script.exists()
    install(SOURCE)
    written = settings.read_text()
    assert install(SOURCE, "--json").json["files"] == []
    assert "--bootstrap SOURCE" not in cli("install", "--scope", "project").output
    install(SOURCE.replace("v1.0", "v2.0"))
    assert settings.read_text() == written and "@v2.0\n" in script.read_text()
    cli("uninstall")
    assert settings.read_text() == theirs and not script.exists()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("hotstove", "not a wheel or a checkout"),
        ("hotstove==0.1.0", "not a wheel or a checkout"),
        ("", "not a wheel or a checkout"),
        ("git+https://example.com/hotstove.git", "one version"),
        ("git+ssh://git@example.com/hotstove.git", "one version"),
        ("https://example.com/hotstove.git", "one version"),
        ("git+https://ann:hunter2@example.com/hotstove.git@v1", "would be committed"),
        ("https://example.com/hotstove-1-py3-none-any.whl?token=hunter2", "would be committed"),
        ("https://[example/hotstove.whl", "not a URL"),
    ],
)
def test_a_source_needs_a_version_and_holds_no_secret(install, project, source, cause):
    said = install(source, code=2).output
    assert cause in said and "hunter2" not in said and not (project / ".claude").exists()


def test_it_is_for_the_project_scope(cli):
    assert "--scope project" in cli("install", "--bootstrap", SOURCE, code=2).output


def test_a_wheel_in_the_project_is_named_from_its_root(install, project, script, monkeypatch):
    wheel = project / "Jo's $(wheels)/hotstove-1.0-py3-none-any.whl"
    wheel.parent.mkdir()
    wheel.touch()
    monkeypatch.chdir(wheel.parent)
    install(wheel.name)
    assert f"source=./{wheel.parent.name}/{wheel.name}" in shlex.split(script.read_text(), comments=True)


def test_doctor_notices_a_script_that_was_not_committed(install, cli, script):
    install(SOURCE)
    script.unlink()
    assert "no job installs hotstove" in cli("doctor").output


def test_without_trust_it_installs_nothing_and_warns_only_a_job(start, project):
    assert start() == ""
    assert "HOTSTOVE_TRUST_PROJECT=1" in start(CI="true")
    assert "HOTSTOVE_TRUST_PROJECT=1" in start(CLAUDE_CODE_REMOTE="true")
    assert start(HOTSTOVE="off", **TRUSTED) == ""
    (project / ".claude/settings.local.json").write_text(json.dumps({"env": TRUSTED}))
    assert start(**TRUSTED) == ""
    assert not os.path.exists(paths.data_root())


def test_it_says_why_it_could_not_install(start, tmp_path):
    python = tmp_path / "python"
    python.write_text('#!/bin/sh\n[ "$2" = -c ]\n')
    python.chmod(0o755)
    assert "Check the network" in start(PYTHON=str(python), **TRUSTED)
    assert os.listdir(f"{paths.data_root()}/envs") == []
    (tmp_path / "tools").mkdir()
    for name in ("sh", "dirname", "grep", "cksum", "cut"):
        (tmp_path / "tools" / name).symlink_to(shutil.which(name))
    assert "Python 3.11 or newer" in start(PATH=str(tmp_path / "tools"), PYTHON="", **TRUSTED)


def test_a_persons_installation_is_left_alone(start, cli):
    cli("install")
    assert start(**TRUSTED) == "" and not os.path.exists(f"{paths.data_root()}/envs")
