import json

import pytest

from tests.features.capture.samples import SAVED_AS, checkpoint, found, write


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("indent", [None, 2])
def test_failed_and_timed_out_phases_with_their_reason(cli, project, saved_as, indent):
    phases = {
        "plan": {"status": "completed", "error": "recovered"},
        "тест": {"Status": " FAILED", "error": {"message": "нет базы"}},
        "ship": {"status": "timeout", "error": None},
        "odd": None,
    }
    text = json.dumps({"phases": phases}, indent=indent, ensure_ascii=False)
    write(project, ".rune/arc/a/checkpoint.json", SAVED_AS[saved_as](text))
    rows = found(cli, "arc")
    assert {row["pattern"] for row in rows} == {"тест failed: нет базы", "ship timed out"}
    assert {row["role"] for row in rows} == {"orchestrator"}


def test_a_failure_that_recurs_scores_higher(cli, project):
    checkpoint(project, "3 tests still fail", "a"), checkpoint(project, "12 tests still fail", "b")
    checkpoint(project, "disk full", "c")
    recurring, single = found(cli, "arc")
    assert (recurring["count"], single["count"]) == (2, 1)
    assert recurring["score"] > single["score"]


@pytest.mark.parametrize(("text", "problem"), [('{"phases": {', "line 1"), ("[]", "no `phases`")])
def test_a_broken_checkpoint_is_named_and_the_rest_are_read(cli, project, text, problem):
    checkpoint(project), write(project, ".rune/arc/z/checkpoint.json", text)
    result = cli("learn", "--detector", "arc")
    assert problem in result.stderr
    assert "3 tests still fail" in result.stdout


def test_colour_codes_are_left_out(cli, project):
    checkpoint(project, "\x1b[31mlint failed\x1b[0m")
    assert found(cli, "arc")[0]["pattern"] == "mend failed: lint failed"
