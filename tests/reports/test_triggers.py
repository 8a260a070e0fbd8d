import pytest

from hotstove.core.lesson import ALWAYS, Lesson, Match, Trigger
from hotstove.reports.triggers import when_shown

CUES = {"returns": ["x"], "precursors": ["run:git", "run:git status", "say:p", "say:statu", "say:test"]}


@pytest.mark.parametrize(
    ("trigger", "fields", "expected"),
    [
        (Trigger(on=["session-start", "prompt-submit"]), {}, ["when a session starts", "on any prompt"]),
        (
            Trigger(
                on=["session-start", "post-tool"], match=Match(tools=["Edit"], paths=["*.py"], errors=True)
            ),
            {},
            ["after a call to Edit that touches `*.py` and fails"],
        ),
        (
            Trigger(on=["session-start"]),
            {"scope": "folder", "folder": "web"},
            ["when a session starts, for work in `web/`", "after any tool call, for work in `web/`"],
        ),
        (Trigger(on=["session-start"]), {"tags": [ALWAYS]}, ["when any session starts"]),
        (Trigger(on=["post-tool"], **CUES), {}, ["after `git`", "when its failure returns"]),
        (
            Trigger(on=["prompt-submit"], **CUES),
            {},
            ['on a prompt with the word "ps" or "status" or "test(s)"'],
        ),
        (
            Trigger(on=["prompt-submit"], match=Match(errors=True)),
            {},
            ["never, since its conditions cannot hold on its events"],
        ),
    ],
)
def test_only_occasions_that_the_hooks_have_are_named(trigger, fields, expected):
    assert when_shown(Lesson(id="x", text="Run `ps` for the status.", trigger=trigger, **fields)) == expected
