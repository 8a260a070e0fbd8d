"""What follows a delivery, and what that earns a lesson."""

import pytest

from hotstove.core.hook_event import HookEvent
from hotstove.miner import effect, recall
from hotstove.miner.effect import Arm, Counts, compare, counts
from tests.miner.sessions import PYTHON, PYTHON_NOTE, STAT, STAT_NOTE


@pytest.fixture
def taught(sessions):
    for _ in range(2):
        sessions.play(PYTHON, "python3 a.py")
    return sessions


def test_each_delivery_has_an_outcome(taught, cli):
    taught.play("python3 b.py")
    taught.play("ls")
    taught.play("python3 b.py", PYTHON)
    report = cli("why", taught.lessons[0].id, "--json").json
    assert [(each["occasion"], each["outcome"]) for each in report["deliveries"]] == [
        ("ahead", "ignored"),
        ("failure", "unused"),
        ("ahead", "held"),
        ("ahead", "unused"),
        ("ahead", "ignored"),
        ("failure", "unused"),
    ]
    assert counts(taught.store) == {taught.lessons[0].id: Counts(6, 1, 2, 3, 3)}


def test_holding_in_five_sessions_proves_a_lesson_and_being_ignored_undoes_it(taught):
    for _ in range(5):
        assert taught.lessons[0].confidence == "established"
        taught.play("python3 b.py")
    assert taught.lessons[0].confidence == "proven"  # 5 of 6, since the second session ignored it.
    taught.play(PYTHON)
    assert taught.lessons[0].confidence == "established"


def test_an_agent_that_ignores_every_warning_has_held_none(taught, cli):
    taught.repeat(5, PYTHON, "python3 a.py")
    (found,) = counts(taught.store).values()
    assert (found.held, found.ignored, taught.lessons[0].confidence) == (0, 6, "established")
    assert "held 0" in cli("why", taught.lessons[0].id).output


def test_ordinary_use_of_the_tool_is_not_held(sessions):
    sessions.repeat(2, STAT, "gh pr diff 71 --name-only")
    sessions.repeat(6, "gh pr diff 5", "gh pr view 5")
    assert [each.held for each in counts(sessions.store).values()] == [0]
    sessions.play("gh pr diff 5 --name-only")
    assert [each.held for each in counts(sessions.store).values()] == [1]


@pytest.mark.parametrize(("earlier", "held"), [(2, 1), (3, 0)])
def test_a_change_that_the_agent_made_anyway_shows_nothing(sessions, earlier, held):
    sessions.play(*["python3 c.py"] * earlier)
    sessions.play(PYTHON, "python3 a.py")
    sessions.play("python3 b.py")
    assert [each.held for each in counts(sessions.store).values()] == [held]


def test_a_written_lesson_is_judged_by_the_commands_that_it_names(sessions, add):
    id = add("Use `pnpm test`, not `npm test`.")
    for command in ("npm test", "ls", *["cd web && pnpm test -w"] * 5):
        sessions.play(command)
    assert counts(sessions.store)[id] == Counts(delivered=7, held=5, ignored=1)
    assert sessions.lessons[0].confidence == "proven"


def test_the_holdout_withholds_mined_lessons_only_and_compares(taught, cli, add):
    assert effect.holdout(taught.store) is None
    add("Written by a person.")
    cli("config", "set", "learn.holdout", "0.5")
    taught.store.config.learn.holdout = 0.5
    for number in range(56):
        name = f"session-{number}"
        withheld = recall.is_withheld(name, 0.5)
        played = taught.play(*[PYTHON] * withheld, "python3 a.py", session=name)
        assert played.opening == ["Written by a person.", *[PYTHON_NOTE] * (not withheld)]
        assert not any(played.after)
        assert number > 20 or effect.holdout(taught.store).verdict.startswith("Too little data")
    report = effect.holdout(taught.store)
    assert (report.told.repeated, report.withheld.repeated) == (0, report.withheld.sessions)
    assert report.verdict.startswith("Lessons help")


def test_the_holdout_takes_its_share():
    assert 250 < sum(recall.is_withheld(f"s{number}", 0.3) for number in range(1000)) < 350


def test_the_interval_is_newcombes():
    # His worked example (Statistics in Medicine 17, 1998): 56/70 against 48/80.
    assert compare(Arm(80, 48), Arm(70, 56)).interval == (0.0524, 0.3339)
    assert compare(Arm(30, 10), Arm(30, 12)).verdict.startswith("No clear difference")


def test_weeks_count_repeats_and_leave_no_gaps(sessions):
    sessions.play(PYTHON, PYTHON, "python3 a.py")
    sessions.play(PYTHON, STAT, ("pytest", "1 failed", 1), "ls", hours=24 * 14)
    rows = [(each.sessions, each.calls, each.failures, each.repeats) for each in effect.weeks(sessions.store)]
    assert rows == [(1, 3, 2, 0), (0, 0, 0, 0), (1, 4, 2, 1)]


@pytest.mark.parametrize(
    ("command", "attempted"),
    [("cd x && gh pr diff 9 --stat", True), ("gh pr diff 9 --name-only", False), ("git diff --stat", False)],
)
def test_a_mistake_is_seen_before_it_runs(sessions, command, attempted):
    sessions.play(STAT, "gh pr diff 71 --name-only")
    event = HookEvent(tool="Bash", kind="shell", command=command)
    assert recall.RULES.has_failing_form(sessions.lessons[0].trigger.attempts, event, "") == attempted


def test_why_shows_evidence_trigger_and_effect(taught, cli):
    text = cli("why", "python").output
    for part in (
        PYTHON_NOTE,
        "2 times in 2 sessions",
        "fixed:  python3 a.py",
        "when its failure returns",
        "ignored 1",
    ):
        assert part in text


def test_why_says_what_would_fire_and_what_would_not(sessions, cli, add):
    sessions.play(STAT, "gh pr diff 71 --name-only")
    add("Mind the schema.", "prompt-submit", "--match-terms", "migration")
    add("Push with care.", "post-tool", "--match-commands", "git push")

    def verdicts(*arguments):
        return {
            each["lesson"]: (each["fires"], each["reason"]) for each in cli("why", *arguments, "--json").json
        }

    assert verdicts("--command", "gh pr view 3") == {
        STAT_NOTE: (True, "its mistake tends to come after `gh`"),
        "Mind the schema.": (False, "it is shown only on prompt-submit"),
        "Push with care.": (False, "no command begins with git push"),
    }
    assert verdicts("--command", STAT[0], "--error", STAT[1])[STAT_NOTE] == (True, "this is its failure")
    assert verdicts("--command", STAT[0])[STAT_NOTE] == (
        True,
        "this is its mistake, so it is shown as the call fails",
    )
    assert verdicts("--prompt", "Add a Migration")["Mind the schema."] == (True, "its trigger matches")
    assert "Nothing would fire." in cli("why", "--prompt", "hello").output
    assert counts(sessions.store)[sessions.lessons[-1].id].delivered == 0


@pytest.mark.parametrize(("arguments", "code"), [((), 2), (("x", "--prompt", "y"), 2), (("absent",), 1)])
def test_why_refuses_what_it_cannot_explain(cli, arguments, code):
    assert "Error:" in cli("why", *arguments, code=code).output
