import pytest

from hotstove.core import tables
from hotstove.core.finding import Finding, pattern_id
from tests.features.capture import samples
from tests.features.capture.samples import texts
from tests.terminal import at_terminal


@pytest.fixture
def queued(cli, project):
    """The ids of a correction and a revert, in the order of the queue."""
    samples.correction(project), samples.revert(project), samples.revert(project)
    cli("learn", "--yes")
    return [item["id"] for item in cli("review", "--json").json]


@pytest.fixture
def contradiction(store, add):
    sides = [add("Rebase before merging."), add("Never rebase before merging.")]
    names = dict.fromkeys(["detector", "id", "key", "type", "subject", "pattern", "lesson"], "contradiction")
    finding = Finding(**names, score=0.5, detail={"lessons": sides})
    tables.add_findings(store, [finding])
    tables.mark_patterns(store, [pattern_id(finding)], "queued")
    return pattern_id(finding), *sides


def test_without_a_terminal_it_lists(cli, queued):
    assert all(id in cli("review").stdout for id in queued)
    assert texts(cli) == []


def test_an_accepted_finding_is_delivered_and_leaves_the_queue(cli, hook, queued):
    assert hook("SessionStart", source="startup").lessons == []
    [lesson] = cli("review", "--accept", queued[0], "--json").json["accepted"]
    assert (lesson["source"], lesson["confidence"]) == ("learn:correction", "established")
    assert hook("SessionStart", source="startup", session_id="s2").lessons == ["Use pnpm not npm."]
    cli("learn", "--yes")
    assert [item["id"] for item in cli("review", "--json").json] == queued[1:]


def test_accepting_in_other_words_on_another_trigger(cli, hook, queued):
    cli(
        "review",
        "--accept",
        queued[1],
        "--lesson",
        "Keep x.",
        "--on",
        "post-tool",
        "--match-commands",
        "make",
    )
    assert hook.bash("make all").lessons == ["Keep x."]


def test_an_accepted_revert_speaks_when_its_file_is_touched(cli, hook, project, queued):
    cli("review", "--accept", queued[1])
    assert not hook.bash("cat docs/app.py").lessons
    assert hook("PostToolUse", tool_name="Read", tool_input={"file_path": project / "app.py"}).lessons


def test_a_dismissal_outlasts_new_occurrences(cli, project, queued):
    cli("review", "--dismiss", queued[0], "--dismiss", queued[1])
    samples.correction(project, "No! Use pnpm, not npm."), samples.revert(project)
    assert cli("learn", "--yes", "--json").json["patterns"] == []
    assert cli("review").stdout == "Nothing awaits review.\n"


def test_a_mistake_in_the_options_decides_nothing(cli, queued):
    assert "not in the review queue" in cli("review", "--accept", queued[0], "--dismiss", "x", code=1).stderr
    cli("review", "--accept", queued[0], "--dismiss", queued[0], code=2)
    cli("review", "--accept", queued[0], "--lesson", "x" * 301, code=2)
    cli("review", "--accept", queued[0], "--lesson", " ", code=2)
    cli("review", "--lesson", "Orphan.", code=2)
    assert len(cli("review", "--json").json) == 2


def test_walking_the_queue(cli, queued):
    answers = ["x", "r", "Install with pnpm.", "t", "--on never", "t", "--on prompt-submit --match-terms npm"]
    printed = at_terminal("review", typed=[*answers, "a", "d"])
    assert "There is no event 'never'" in printed
    assert printed.endswith("Nothing awaits review.\n")
    [lesson] = cli("list", "--json").json
    assert (lesson["lesson"], lesson["trigger"]["match"]["terms"]) == ("Install with pnpm.", ["npm"])


def test_skipping_and_quitting_decide_nothing(queued):
    assert "2 findings left" in at_terminal("review", typed=["", "q"])


def test_a_contradiction_shows_both_sides_and_never_becomes_a_lesson(cli, contradiction):
    id, first, second = contradiction
    assert [each["id"] for each in cli("review", "--json").json[0]["rivals"]] == [first, second]
    assert "--keep" in cli("review", "--accept", id, code=2).stderr
    cli("review", "--accept", id, "--keep", "neither", code=2)
    cli("review", "--accept", id, "--keep", second)
    assert texts(cli) == ["Never rebase before merging."]
    assert cli("review", "--json").json == []


@pytest.mark.parametrize(("answer", "left"), [("1", 1), ("b", 2)])
def test_settling_a_contradiction_at_a_terminal(cli, contradiction, answer, left):
    assert "2. Never rebase" in at_terminal("review", typed=[answer])
    assert texts(cli) == ["Rebase before merging.", "Never rebase before merging."][:left]
    assert cli("review", "--json").json == []


def test_a_contradiction_ends_when_a_side_is_forgotten(cli, contradiction):
    cli("forget", contradiction[1])
    assert cli("review", "--json").json == []


def test_a_dismissal_can_be_undone(cli, queued):
    assert f"hotstove restore {queued[0]}" in cli("review", "--dismiss", queued[0]).stdout
    assert [item["id"] for item in cli("review", "--dismissed", "--json").json] == queued[:1]
    cli("restore", queued[0])
    assert [item["id"] for item in cli("review", "--json").json] == queued
    assert cli("review", "--dismissed", "--json").json == []
    cli("restore", queued[0], code=1)
    cli("review", "--dismiss", queued[0])
    assert [item["id"] for item in cli("review", "--json").json] == queued[1:]
