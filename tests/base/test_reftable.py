"""Against a real git that has reftable: the one that HOTSTOVE_TEST_GIT names, or else that on PATH."""

import os
import shutil
import subprocess

import pytest

from hotstove.base.project import find_project
from tests.support import git

GIT = os.environ.get("HOTSTOVE_TEST_GIT") or shutil.which("git")


@pytest.fixture(params=["sha1", "sha256"])
def project(request, home, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(GIT)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    try:
        git(tmp_path, "init", "--ref-format=reftable", f"--object-format={request.param}", "shop")
    except subprocess.CalledProcessError:
        pytest.skip("HOTSTOVE_TEST_GIT does not name a git with reftable (2.45 or later).")
    monkeypatch.chdir(tmp_path / "shop")
    return tmp_path / "shop"


def branch(root):
    return find_project(str(root)).branch


@pytest.mark.parametrize("compacting", ["true", "false"])
def test_the_branch_is_what_git_says_after_each_step(project, monkeypatch, compacting):
    monkeypatch.setenv("GIT_TEST_REFTABLE_AUTOCOMPACTION", compacting)
    assert branch(project) == "main"
    seen = set()
    for step in (
        "commit --allow-empty -m one",
        "switch -c fix/税",
        "update-ref AUTO_MERGE HEAD",
        "symbolic-ref CHERRY_HEAD refs/heads/main",
        "update-ref HEAD_OF_MINE HEAD",
        "tag -am note v1",
        "branch -m " + "long/" * 40 + "name",
        "update-ref -d AUTO_MERGE",
        "reflog expire --expire=now --all",
        "switch --detach",
        "branch other",
        "pack-refs --all",
        "switch other",
        "gc",
    ):
        git(project, *step.split())
        assert branch(project) == git(project, "branch", "--show-current").strip(), step
        seen.add(branch(project))
    assert len(seen) == 5


def test_among_many_refs_and_in_a_worktree(project, tmp_path):
    git(project, "commit", "--allow-empty", "-m", "one")
    refs = "".join(f"create refs/heads/b{number} HEAD\n" for number in range(3000))
    subprocess.run(["git", "update-ref", "--stdin"], input=refs, text=True, check=True)
    git(project, "worktree", "add", tmp_path / "side", "b7")
    git(project, "pack-refs", "--all")
    assert (branch(project), branch(tmp_path / "side")) == ("main", "b7")


def test_a_table_that_is_cut_short_or_gone_names_no_wrong_branch(project):
    [table] = (project / ".git/reftable").glob("*.ref")
    whole = table.read_bytes()
    for length in range(len(whole)):
        table.write_bytes(whole[:length])
        assert branch(project) in ("", "main")
    table.unlink()
    assert branch(project) == ""


def test_session_start_matches_the_branch(project, add, hook):
    add("Mind the release.", "session-start", "--match-terms", "release")
    add("Mind nothing.", "session-start", "--match-terms", "invalid")
    git(project, "switch", "-c", "release/2")
    told = hook("SessionStart", source="startup").context
    assert "Mind the release." in told and "Mind nothing." not in told
