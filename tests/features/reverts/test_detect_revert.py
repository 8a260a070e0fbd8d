import pytest

from hotstove.core.events import Call, Change
from hotstove.features.reverts import detect_revert
from tests.features.capture import samples
from tests.support import Transcript, stored_text


def edit(old, new, before=None, path="src/a.py"):
    return path, old, new, before


def reverted(*steps, root="/shop", status="ok"):
    """Each step is a command, or an edit."""
    calls = []
    for step in steps:
        fields = (
            {"command": step}
            if isinstance(step, str)
            else {"changes": (Change(f"{root}/{step[0]}", *step[1:]),)}
        )
        calls.append(
            Call(id="c", session="s", time=1.0, cwd=root, tool="T", kind="edit", status=status, **fields)
        )
    return [finding.key for finding in detect_revert.detect(calls, None)[0]]


@pytest.mark.parametrize(
    "steps",
    [
        [edit("a", "b"), edit("b", "a")],
        [edit("a", "b"), edit("x", "y"), edit("b", "a")],
        [edit("a", "b"), edit("b", "c"), edit("c", "a")],
        [edit("top\na", "top\nb"), edit("b\nend", "a\nend")],
        [edit("1", "2", "x = 1"), edit("x = 2", "x = 1", "x = 2")],
        [edit("1", "2", "x = 1"), edit(None, "x = 1")],
        [edit(None, "one"), edit(None, "two"), edit(None, "one")],
        [edit(None, "one"), edit("one", "two"), edit(None, "one")],
    ],
)
def test_content_that_returns_to_an_earlier_state(steps):
    assert reverted(*steps) == ["src/a.py"]


@pytest.mark.parametrize(
    "steps",
    [
        [edit("a", "b"), edit("b", "c")],
        [edit("a", "b"), edit("b", "a", path="other.py")],
        [edit(None, "one"), edit(None, "one")],
        [edit("x = 1", "x = 2"), edit("y = 2", "y = 1")],
        [edit("top", "top\nmoved"), edit("end\nmoved", "end")],
        [edit("a", "b", path="../scratch.py"), edit("b", "a", path="../scratch.py")],
        [edit("a", "b"), "git commit -am x", "git checkout -- ."],
        ["git restore src/a.py", edit("a", "b")],
    ],
)
def test_no_revert(steps):
    assert reverted(*steps) == []


def test_calls_that_did_not_succeed_change_nothing():
    assert reverted(edit("a", "b"), edit("b", "a"), status="rejected") == []


@pytest.mark.parametrize(
    ("command", "undone"),
    [
        ("git checkout -- src/a.py", True),
        ("git checkout HEAD -- ./src/a.py b.py", True),
        ("git checkout src/a.py", True),
        ("git restore 'src/a.py' && make", True),
        ("git restore --staged --worktree /shop/src/a.py", True),
        ("cd src && git restore a.py", True),
        ("git -C src checkout -- .", True),
        ("git restore '*.py'", True),
        ("git reset --hard", True),
        ("git restore --staged src/a.py", False),
        ("git restore a.py", False),
        ("git checkout src", False),
        ("git checkout -b src/a.py", False),
        ("git checkout --theirs -- src/a.py", False),
        ("git -C /other restore .", False),
        ("git commit -m 'git restore src/a.py'", False),
        ("echo git checkout -- src/a.py", False),
    ],
)
def test_git(command, undone):
    assert reverted(edit("a", "b"), command) == ["src/a.py"] * undone


def test_a_transcript_from_windows():
    assert reverted(edit("a", "b", path="src\\a.py"), "git restore src/a.py", root="D:\\shop") == ["src/a.py"]


def test_a_revert_is_seen_across_stops_and_no_content_is_kept(cli, hook, project):
    transcript = Transcript(project).edit("app.py", "classified_one", "classified_two")
    hook.stop(transcript)
    assert hook.stop(transcript.edit("app.py", "classified_two", "classified_one")).output == {}
    assert [row["subject"] for row in samples.found(cli, "revert")] == ["app.py"]
    assert cli("review", "--json").json == []
    assert "classified" not in stored_text()


def test_only_a_file_that_is_reverted_again_is_queued(cli, project):
    samples.revert(project).edit("b.py", "y = 1", "y = 2").edit("b.py", "y = 2", "y = 1")
    outcome = cli("learn", "--yes", "--json").json
    assert (len(outcome["patterns"]), outcome["stored"], outcome["queued"]) == (2, [], [])
    samples.revert(project)
    cli("learn", "--yes")
    assert [item["subject"] for item in cli("review", "--json").json] == ["app.py"]
