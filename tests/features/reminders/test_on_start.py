import time

import pytest

from hotstove.base.limits import DAY, OPENING_CHARS
from hotstove.core.hook_event import SESSION_START, HookEvent
from hotstove.features.reminders.on_start import on_start
from tests.features.capture import samples
from tests.support import Transcript

ONE = "hotstove: 1 finding waits for your approval. Run `hotstove review`."


@pytest.fixture
def told(store):
    """`told(3)` is what a session that starts in three days is told."""

    def start(days):
        event = HookEvent(name=SESSION_START, session="s")
        reply = on_start(store, event, time.time() + days * DAY, OPENING_CHARS)
        return reply.message if reply else ""

    return start


def test_the_user_is_told_and_the_model_is_not(hook, project):
    assert hook("SessionStart").output == {}
    hook.stop(samples.correction(project))
    assert hook("SessionStart").output == {"systemMessage": ONE}
    assert hook("SessionStart", session_id="s2").output == {}


def test_news_waits_a_day_and_a_repeat_a_week(told, read, project):
    read(samples.correction(project))
    assert [told(0), told(2), told(6), told(7.5)] == [ONE, "", "", ONE]
    read(samples.correction(project, "use ruff, not flake8"))
    assert told(8) == ""
    assert told(9).startswith("hotstove: 2 findings wait ")


def test_what_was_decided_does_not_wait(told, read, project, cli):
    read(samples.correction(project))
    cli("review", "--dismiss", cli("review", "--json").json[0]["id"])
    assert told(0) == ""


def test_findings_of_another_kind(told, project, cli):
    samples.denial(project)
    cli("learn", "--all-projects", "--yes")
    assert told(0) == ONE


def test_a_risky_fix_counts_too(told, read, project):
    for _ in range(2):
        session = (
            Transcript(project).prompt("go").bash("git push", "! [rejected] a -> a (non-fast-forward)", 1)
        )
        read(session.bash("git push --force", "ok"))
    assert told(0) == ONE


def test_it_is_not_spent_where_nobody_reads_it(hook, read, project):
    read(samples.correction(project))
    assert hook("SessionStart", env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}).output == {}
    assert hook("SubagentStart", agent_id="a1").output == {}
    assert hook("SessionStart", source="compact").output == {}
    assert hook("SessionStart").message == ONE


def test_a_setting_turns_it_off(hook, read, project, cli):
    read(samples.correction(project))
    cli("config", "set", "reminders.enabled", "false")
    assert hook("SessionStart").output == {}
