import shutil

from hotstove.learning import transcripts
from tests.support import git, mistake


def test_a_subagent_belongs_to_its_parents_project_wherever_it_began(project, store, tmp_path):
    parent = mistake(project)
    path = parent.path.with_suffix("") / "subagents/agent-a1.jsonl"
    mistake(tmp_path, session=parent.session, agent="a1", path=path)
    assert {each.address for each in transcripts.of_project(store.project)} == {str(parent.path), str(path)}


def test_a_deleted_worktree_that_git_knows_by_a_relative_path_still_counts(project, store, tmp_path):
    git(project, "commit", "--allow-empty", "-m", "one")
    git(project, "worktree", "add", "-b", "side", tmp_path / "side")
    (project / ".git/worktrees/side/gitdir").write_text("../../../../side/.git\n")
    transcript = mistake(tmp_path / "side")
    shutil.rmtree(tmp_path / "side")
    assert [each.session for each in transcripts.of_project(store.project)] == [transcript.session]
