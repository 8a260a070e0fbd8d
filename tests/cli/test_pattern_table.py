import pytest

from tests.features.capture.samples import correction, texts
from tests.support import Transcript, mistake
from tests.terminal import at_terminal


@pytest.fixture(autouse=True)
def history(project):
    """Two mistakes that repeated, eight that did not, and a correction."""
    mistake(project), mistake(project), correction(project)
    for _ in range(2):
        session = Transcript(project).bash("gh pr diff 7 --stat", "unknown flag: --stat", 1).bash("ls")
        session.bash("gh pr diff 7 --name-only")
    for name in ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"]:
        session = Transcript(project).bash(f"{name}ctl build --fast", "unknown flag: --fast", 1)
        session.bash(f"{name}ctl build")


def test_it_leads_with_the_costliest_repeats_and_folds_the_rest(cli):
    lines = cli("learn").stdout.splitlines()
    assert "`--name-only`. (2 times in 2 sessions; cost 4 model requests, 6 s)" in lines[2]
    assert "`python3`. (2 times in 2 sessions; cost 2 model requests, 2 s)" in lines[3]
    assert lines[4] == "And 9 more: 8 mistakes, 1 correction. `--full` lists them."
    assert lines[5] == "From failure to fix, 12 mistakes cost 14 model requests, 16 s."


def test_every_row_can_still_be_seen(cli):
    report = cli("learn", "--json").json
    assert (len(report["patterns"]), report["cost"]["total"]["requests"]) == (11, 14)
    full = cli("learn", "--full").stdout
    assert all(each["lesson"] in full for each in report["patterns"])
    assert "hotelctl" in cli("learn", "--detector", "cli").stdout


def test_a_yes_does_not_approve_what_was_not_shown(cli):
    at_terminal("learn", typed=["y"])
    levels = [each["confidence"] for each in cli("list", "--json").json]
    assert sorted(levels) == ["established"] * 2 + ["tentative"] * 8
    assert [each["detector"] for each in cli("review", "--json").json] == ["correction"]


def test_the_rest_can_be_listed_before_answering(cli):
    printed = at_terminal("learn", typed=["11", "l", "1,11"])
    assert "rows from 1 to 2" in printed and "hotelctl" in printed
    assert len(texts(cli)) == 2 and not any("ctl" in text or "python" in text for text in texts(cli))
