"""Repositories that take turns at one path."""

import shutil
import time

import pytest

from tests.support import Transcript, git


@pytest.fixture(params=["remotes", "no remotes", "one remote"])
def mount(request, hook, tmp_path, monkeypatch):
    """`mount("api")` puts that repository at the one path."""
    path, current = tmp_path / "workspace", []
    for name in ("api", "site"):
        git(tmp_path, "init", "-q", name)
        git(tmp_path / name, "commit", "--allow-empty", "-m", name)
        if request.param == "remotes" or (request.param, name) == ("one remote", "api"):
            git(tmp_path / name, "remote", "add", "origin", f"https://example.com/acme/{name}")

    def swap(name):
        monkeypatch.chdir(tmp_path)
        if current:
            path.rename(tmp_path / current.pop())
        (tmp_path / name).rename(path)
        current.append(name)
        monkeypatch.chdir(path)
        hook.project = path
        time.sleep(0.02)  # File times are coarse.
        return path

    return swap


def session(path, target):
    time.sleep(0.02)
    played = Transcript(path).bash(
        f"make {target}s", f"make: *** No rule to make target '{target}s'.  Stop.", 2
    )
    return played.bash(f"make {target}")


def learned(cli, *options):
    cli("learn", "--since", "all", "--yes", *options)
    return [each["lesson"].split("`")[-2] for each in cli("list", "--json").json]


@pytest.mark.parametrize("options", [(), ("--all-projects",)])
@pytest.mark.parametrize("has_hooks", [True, False])
def test_each_learns_from_its_own_sessions_only(cli, hook, mount, has_hooks, options):
    for name, target in (("api", "check"), ("site", "bundle")):
        played = session(mount(name), target)
        if has_hooks:
            hook.stop(played)
        assert learned(cli, *options) == [f"make {target}"]
    mount("api")
    assert learned(cli, *options) == ["make check"]


def test_a_session_that_was_never_read_waits_for_its_own_repository(cli, add, mount, opening):
    session(mount("api"), "check")
    cli("forget", add("Later."))
    session(mount("site"), "bundle")
    assert learned(cli) == ["make bundle"]
    mount("api")
    assert learned(cli) == ["make check"]


def test_the_idle_tool_hook_notices_the_other_repository(add, hook, mount, opening):
    mount("api")
    add("Page it.", "post-tool", "--match-commands", "ls")
    mount("site")
    for _ in range(3):
        assert hook.bash("ls").lessons == []
        time.sleep(0.05)
    mount("api")
    opening()
    assert hook.bash("ls").lessons == ["Page it."]


def test_a_copy_of_a_repository_keeps_its_lessons(cli, add, mount, tmp_path, monkeypatch):
    mount("api")
    add("For the api.")
    path = mount("site")
    add("For the site.")
    shutil.copytree(path, tmp_path / "copy", copy_function=shutil.copy)
    shutil.rmtree(path)
    monkeypatch.chdir((tmp_path / "copy").rename(path))
    assert [each["lesson"] for each in cli("list", "--json").json] == ["For the site."]


def test_a_new_remote_keeps_the_earlier_sessions(cli, add, mount):
    mount("api")
    add("For the api.")
    session(path := mount("site"), "bundle")
    cli("forget", add("For the site."))
    git(path, "config", "remote.origin.url", "https://example.com/new/site")
    assert learned(cli) == ["make bundle"]
