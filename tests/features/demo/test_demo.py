import os
import tempfile

from hotstove_installers import launcher


def test_the_demo_learns_a_lesson_says_it_first_thing_and_leaves_nothing(cli, home, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    first, second = cli("demo", env={"HOTSTOVE": "off"}).stdout.split("Session 2")
    assert "to you" in first and "to agent" not in first
    opening = second.partition("And pull request")[0]
    assert "--stat" in opening and "--name-only" in opening
    assert os.listdir(home) == [".gitconfig"] and os.listdir(tmp_path / "scratch") == []


def test_the_demo_fails_when_the_hooks_do(cli, monkeypatch):
    monkeypatch.setattr(launcher, "render", lambda: "exit 0")
    assert "delivered no lesson" in cli("demo", code=1).stderr
