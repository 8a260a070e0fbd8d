import time

import pytest

from tests.support import Transcript, git

HEADING = "Conflict events"


@pytest.fixture
def worktree(project):
    git(project, "commit", "-q", "--allow-empty", "-m", "Start")
    git(project, "worktree", "add", "-q", "-b", "feat-b", ".claude/worktrees/b")
    return project / ".claude/worktrees/b"


def test_two_worktrees_editing_the_same_files_are_one_bullet(project, worktree, hook, bullets):
    one = Transcript(project, branch="feat-a").edit("app.py", "1", "2").edit("db.py", "1", "2")
    other = (
        Transcript(worktree, branch="feat-b", start=one.time).edit("app.py", "1", "3").edit("db.py", "1", "3")
    )
    hook.stop(other, cwd=worktree)
    hook.stop(one)
    assert bullets(HEADING) == ["in-flight-conflict: feat-a and feat-b (`app.py`)"]


def test_sessions_on_one_branch_are_told_apart(project, learn, bullets):
    one = Transcript(project, session="aaaaaaaa-1").edit("app.py", "1", "2")
    Transcript(project, session="bbbbbbbb-1", start=one.time).edit("app.py", "2", "3")
    one.time += 60
    one.reply("Done.")
    learn()
    assert bullets(HEADING) == ["in-flight-conflict: main@aaaaaaaa and main@bbbbbbbb (`app.py`)"]


def test_a_session_that_has_ended_conflicts_with_nobody(project, hook, bullets):
    hook.stop(Transcript(project, start=time.time() - 10).edit("app.py", "1", "2"), "SessionEnd")
    hook.stop(Transcript(project, start=time.time()).edit("app.py", "2", "3"))
    assert bullets(HEADING) == []


@pytest.mark.parametrize("path, gap", [("app.py", 30), ("/tmp/plan.md", 0)])
def test_history_in_turn_or_outside_the_project_is_no_conflict(project, learn, bullets, path, gap):
    one = Transcript(project).edit(path, "1", "2").reply("Done.")
    Transcript(project, start=one.time - 3 + gap).edit(path, "2", "3").reply("Done.")
    learn()
    assert bullets(HEADING) == []


@pytest.mark.parametrize("meanwhile, conflicts", [(False, 0), (True, 1)])
def test_a_parent_conflicts_with_its_subagent_only_while_that_runs(
    project, learn, bullets, meanwhile, conflicts
):
    parent = Transcript(project).edit("app.py", "1", "2")
    child = (
        Transcript(project, parent.session, "a1", start=parent.time).prompt("Fix").edit("app.py", "2", "3")
    )
    child.time += 20
    child.reply("Done.")
    parent.time = child.time - 10 * meanwhile
    parent.edit("app.py", "3", "4")
    learn()
    assert len(bullets(HEADING)) == conflicts


@pytest.mark.parametrize(
    "specs, kind",
    [(("s1", "s1"), "intra"), (("s1", "s2"), "cross"), (("s1", ""), "cross"), (("", ""), "cross")],
)
def test_overlapping_intents(cli, bullets, specs, kind):
    for _ in range(2):
        cli("signal", "intent", "src/api/", "--agent", "b", "--spec", specs[0])
        cli("signal", "intent", "--files", "README.md, ./src/api/x.py", "--agent", "a", "--spec", specs[1])
    assert bullets(HEADING) == [f"forward-conflict-{kind}-spec: a and b (`src/api/x.py`)"]


def test_intents_that_are_apart_expired_or_replaced_do_not_conflict(publish, bullets):
    publish("intent", "a", ago=1000, files=["x.py"])
    publish("intent", "b", ago=50, files=["x.py", "README.md"])
    publish("intent", "b", ago=40, files=[{"path": "README.md", "regions": []}])
    publish("intent", "c", files=["x.py", "docs/README.md"])
    assert bullets(HEADING) == []


def test_an_edit_inside_an_intent_is_judged_as_of_when_it_was_made(project, publish, learn, bullets):
    publish("intent", "feat-a", ago=3700, files=["src/*.py"])
    Transcript(project, branch="feat/a").edit("src/own.py", "1", "2")
    Transcript(project, branch="feat-b").edit("src/x.py", "1", "2").edit("docs/x.py", "1", "2")
    Transcript(project, branch="feat-c", start=time.time() - 2000).edit("src/late.py", "1", "2")
    learn()
    assert bullets(HEADING) == ["ownership-violation: feat-b edited `src/x.py` owned by feat-a"]


def test_a_session_and_its_subagents_may_edit_what_it_claimed(project, cli, learn, bullets):
    cli("signal", "intent", "app.py", "db.py", env={"CLAUDE_CODE_SESSION_ID": "s1"})
    Transcript(project, "s1", start=time.time()).edit("app.py", "1", "2")
    Transcript(project, "s1", "a1", start=time.time()).edit("db.py", "1", "2")
    Transcript(project, "s2", start=time.time() + 60).edit("db.py", "2", "3")
    learn()
    assert bullets(HEADING) == [
        "in-flight-conflict: main/agent-a1@s1 and main@s2 (`db.py`)",
        "ownership-violation: main@s2 edited `db.py` owned by main@s1",
    ]


def test_declared_modifications_conflict_until_the_work_is_verified(publish, bullets):
    publish("status", "a", ago=30, modified_files=["x.py"])
    publish("artifact", "b", ago=20, modified_files=["x.py"])
    publish("verified", "a", ago=10)
    publish("status", "c", modified_files=["x.py"])
    assert [each.partition(" (")[0] for each in bullets(HEADING)] == [
        "in-flight-conflict: a and b",
        "in-flight-conflict: b and c",
    ]


def test_what_git_paws_detector_says_is_a_conflict_and_no_cycle(publish, bullets):
    tag = "[conflict-detector]"
    publish("feedback", "feat-x", errors=[f"{tag} in-flight conflict with feat-y on src/a.rs"])
    publish("question", "feat-y", question=f"{tag} in-flight conflict: src/a.rs, by both feat-x and feat-y")
    publish(
        "feedback", "feat-x", errors=[f"{tag} ownership violation: you edited b.rs but agent feat-y has it"]
    )
    publish("feedback", "feat-x", errors=["[conflict-ack] go on"])
    publish("verified", "feat-x")
    assert bullets(HEADING) == [
        "in-flight-conflict: feat-x and feat-y (`src/a.rs`)",
        "ownership-violation: feat-x edited `b.rs` owned by feat-y",
    ]
    assert bullets("Recovery cycles") == []
