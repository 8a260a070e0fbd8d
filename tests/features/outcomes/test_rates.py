import time

import pytest

from hotstove.features.outcomes import rates, runs, tables
from tests.support import Transcript

DAY = 86400


def test_rate_and_trend_leave_out_the_unknown(store, cli):
    for success in (False, True):
        runs.record(store, "Fixer", success, time.time() - 45 * DAY)
    for arguments in (
        ["success"],
        ["--success", "--duration", "3"],
        ["SUCCESS"],
        ["failure"],
        ["--escalated"],
    ):
        cli("outcomes", "record", " fixer", *arguments)
    [row] = cli("outcomes", "--json").json
    assert (row["runs"], row["unknown"], row["escalated"], row["success_rate"]) == (7, 1, 1, 4 / 6)
    assert (row["recent_rate"], row["previous_rate"], row["trend"], row["boost"]) == (0.75, 0.5, "up", 0.025)
    assert "up from 50%" in cli("outcomes").stdout


@pytest.mark.parametrize(
    "results, days, boost",
    [([True] * 3, 1, 0.05), ([False] * 9, 1, -0.05), ([True, True, None], 1, 0), ([True] * 3, 31, 0)],
)
def test_the_boost_needs_three_recent_results_and_is_capped(store, results, days, boost):
    for success in results:
        runs.record(store, "Fixer", success, 100 * DAY)
    assert rates.boosts(store, (100 + days) * DAY).get("fixer", 0) == boost


def test_a_record_can_be_given_in_options(cli):
    run = cli(
        "outcomes", "record", "--role", "fixer", "failure", "--session-id", "s1", "--profile", "web", "--json"
    ).json
    assert (run["role"], run["success"], run["session"], run["profile"]) == ("fixer", False, "s1", "web")


def test_a_record_joins_the_codex_session_that_it_runs_in(cli):
    assert (
        cli("outcomes", "record", "fixer", "--json", env={"CODEX_SESSION_ID": "c1"}).json["session"] == "c1"
    )


def test_rates_by_profile(store):
    runs.record(store, "fixer", True, 1, profile="web")
    runs.record(store, "fixer", False, 1)
    assert [each.success_rate for each in rates.by_role(store, 2, "web")] == [1]


def test_each_role_keeps_its_newest_rows(store, monkeypatch):
    monkeypatch.setattr(tables, "ROWS_PER_ROLE", 3)
    runs.record(store, "rare", True, 0)
    for second in range(1, 6):
        runs.record(store, "busy", True, second)
    assert [run.time for run in tables.latest_runs(store)] == [5, 4, 3, 0]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["a", "--role", "b"],
        [" "],
        ["x" * 200],
        ["a", "--duration", "nan"],
        ["a", "--duration=-1"],
        ["a", "success", "--failure"],
    ],
)
def test_a_bad_record_is_refused(cli, arguments):
    cli("outcomes", "record", *arguments, code=2)
    assert cli("outcomes", "--json").json == []


def use_skills(project):
    session = Transcript(project, "s1").use("Skill", skill="tdd").result("Launching")
    session.use("Skill", skill="absent").result("<tool_use_error>Unknown skill", error=True)
    return session.prompt("<command-name>/deploy</command-name>").prompt(
        "<command-name>/clear</command-name>"
    )


def test_outcomes_join_the_skills_of_their_session(project, cli, hook):
    hook.stop(use_skills(project))
    hook.stop(Transcript(project, "s2").use("Skill", skill="tdd").result("Launching"))
    cli("outcomes", "record", "fixer", "failure", "--session", "s1")
    cli("outcomes", "record", "fixer", "success", env={"CLAUDE_CODE_SESSION_ID": "s2"})
    cli("outcomes", "record", "fixer", "success")
    rows = cli("skills", "quality", "--json").json
    assert [(row["skill"], row["sessions"], row["success_rate"]) for row in rows] == [
        ("deploy", 1, 0),
        ("tdd", 2, 0.5),
    ]
    assert cli("skills").stdout.splitlines()[1].startswith("tdd")


def test_skill_telemetry_can_be_switched_off(project, cli, hook):
    hook.stop(use_skills(project), env={"HOTSTOVE_SKILL_TELEMETRY": "off"})
    assert cli("skills", "--json").json == []


def test_an_option_before_the_subcommand_counts_or_is_refused(cli):
    cli("profile", "create", "web")
    assert cli("outcomes", "--json", "--profile", "web", "record", "fixer").json["profile"] == "web"
    cli("outcomes", "record", "planner")
    assert [each["role"] for each in cli("outcomes", "--profile", "web", "--json", "runs").json] == ["fixer"]
    assert "--profile" in cli("outcomes", "--profile", "web", "tools", code=2).stderr
    assert "--profile" in cli("memory", "--profile", "web", "consolidate", code=2).stderr


def test_reports_take_a_profile_however_it_is_typed(project, cli, hook):
    hook.stop(use_skills(project))
    cli("profile", "create", "web")
    cli("outcomes", "record", "fixer", "failure", "--session", "s1", "--profile", "Web")
    cli("outcomes", "record", "fixer", "success", "--session", "s1")
    for report in ("outcomes", "skills"):
        assert {row["success_rate"] for row in cli(report, "--profile", "WEB", "--json").json} == {0}
    assert "wbe" in cli("outcomes", "--profile", "wbe").stderr
