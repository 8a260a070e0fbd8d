import pytest

from hotstove.base.project import canonical_remote, find_project
from tests.support import git


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/Acme/shop",
        "https://ann:secret@GitHub.com:443/Acme/shop.git/",
        "git@github.com:Acme/shop.git",
        "ssh://git@github.com:2222/Acme/shop.git",
    ],
)
def test_clones_agree(url):
    assert canonical_remote(url) == "github.com/Acme/shop"


def test_worktrees_and_subfolders_share_a_key(project, tmp_path):
    git(project, "commit", "--allow-empty", "-m", "one")
    git(project, "worktree", "add", "-b", "side", tmp_path / "side")
    (project / "src").mkdir()
    side = find_project(str(tmp_path / "side"))
    assert side.key == find_project(str(project / "src")).key
    assert (side.branch, side.label, side.main_root) == ("side", "shop", str(project))


def test_origin_wins_and_else_the_first_by_name(project):
    git(project, "remote", "add", "zeta", "https://example.com/z.git")
    git(project, "remote", "add", "beta", "https://example.com/b.git")
    assert find_project(str(project)).label == "b"
    git(project, "remote", "add", "origin", "https://example.com/o.git")
    assert find_project(str(project)).label == "o"


def test_folders_that_share_a_name_stay_apart(tmp_path):
    assert find_project(str(tmp_path / "a/店")).key != find_project(str(tmp_path / "b/店")).key
