import shutil
import time
from contextlib import closing
from pathlib import Path

from hotstove.core.storage.projects import open_store
from hotstove.features.harvest import approval, drafts
from tests.support import git


def texts(cli):
    return sorted(lesson["lesson"] for lesson in cli("list", "--json").json)


def test_lessons_follow_a_remote_that_is_added_and_then_repointed(add, cli, hook, project):
    add("One.")
    cli("forget", add("Gone."))
    git(project, "remote", "add", "origin", "git@example.com:a/shop.git")
    assert hook("SessionStart", source="startup").lessons == ["One."]
    add("Two.")
    git(project, "remote", "set-url", "origin", "https://example.com/b/shop")
    assert texts(cli) == ["One.", "Two."]
    cli("restore", "gone")


def test_they_join_those_of_a_clone_that_has_the_remote_already(add, cli, project, tmp_path, monkeypatch):
    add("Ours.")
    git(tmp_path, "init", "-q", "clone")
    git(tmp_path / "clone", "remote", "add", "origin", "https://example.com/a/shop")
    monkeypatch.chdir(tmp_path / "clone")
    add("Theirs.")
    monkeypatch.chdir(project)
    git(project, "remote", "add", "origin", "git@example.com:a/shop.git")
    assert texts(cli) == ["Ours.", "Theirs."]


def test_a_stray_link_or_folder_does_not_hold_up_the_move(add, cli, store, project, tmp_path):
    add("One.")
    (tmp_path / "outside.md").write_text("Private.")
    (drafts.folder(store) / "old").write("kept.md", b"Mine.")
    Path(drafts.folder(store).file("link.md")).symlink_to(tmp_path / "outside.md")
    git(project, "remote", "add", "origin", "git@example.com:a/shop.git")
    assert texts(cli) == ["One."]
    with closing(open_store(str(project))) as moved:
        assert drafts.folder(moved).names() == ["old"]
        assert (drafts.folder(moved) / "old").read("kept.md") == b"Mine."


def test_the_move_does_not_renew_an_approval(add, store, project):
    add("One.")
    then = time.time() - approval.VALID_SECONDS - 60
    approval.remember(store, ["mark"], then)
    git(project, "remote", "add", "origin", "git@example.com:a/shop.git")
    with closing(open_store(str(project))) as moved:
        assert approval.is_remembered(moved, ["mark"], then + 1)
        assert not approval.is_remembered(moved, ["mark"], time.time())


def test_another_repository_at_the_same_path_starts_afresh(add, cli, project):
    git(project, "remote", "add", "origin", "https://example.com/a/shop")
    add("One.")
    shutil.rmtree(project / ".git")
    git(project, "init", "-q")
    git(project, "remote", "add", "origin", "https://example.com/z/other")
    assert texts(cli) == []
