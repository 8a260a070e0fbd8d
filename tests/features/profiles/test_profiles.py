import time

import pytest

from hotstove.features.knowledge import research
from hotstove.features.outcomes import runs
from tests.support import Transcript


@pytest.fixture
def release(cli):
    cli("profile", "create", "release", "--purpose", "Ship it.", "--role", "builder,reviewer")
    cli("profile", "promote", "release")
    cli("profile", "use", "release")


def test_a_draft_is_promoted_only_once_it_is_filled_in(cli):
    cli("profile", "create", " Release ")
    assert [each["name"] for each in cli("profile", "drafts", "--json").json] == ["release"]
    assert cli("profile", "validate", "release", "--json", code=1).json["problems"] == [
        "no purpose",
        "no roles",
    ]
    assert "is a draft" in cli("profile", "use", "release", code=1).stderr
    cli("profile", "create", "release", "--purpose", "Ship it.")
    assert "has no roles" in cli("profile", "promote", "release", code=1).stderr
    cli("profile", "edit", "release", "--role", "builder, reviewer", "--role", "builder")
    cli("profile", "validate", "release")
    cli("profile", "promote", "RELEASE")
    cli("profile", "use", "release")
    shown = cli("profile", "show", "--json").json
    assert (shown["purpose"], shown["roles"], shown["active"]) == ("Ship it.", ["builder", "reviewer"], True)
    assert cli("profile", "drafts", "--json").json == []
    assert "release *" in cli("profile", "list").stdout


def test_a_ready_profile_is_not_overwritten_or_emptied(release, cli):
    assert "exists already" in cli("profile", "create", "release", "--purpose", "Other.", code=1).stderr
    cli("profile", "edit", "release", "--purpose", "", code=1)
    assert cli("profile", "show", "--json").json["purpose"] == "Ship it."


def test_records_carry_the_active_profile_and_reports_filter_by_it(release, project, store, cli, add, read):
    def work(name, success):
        read(Transcript(project).prompt("go").bash("ls").reply(f"Pelican {name} counted."))
        add(f"Feed the {name} pelican.")
        cli("knowledge", "add", "--slug", f"pelican-{name}", input=research.TEMPLATE)
        runs.record(store, "builder", success, time.time())

    work("inside", True)
    cli("profile", "use", "--none")
    work("outside", False)
    for command, count in [
        (["memory"], 1),
        (["knowledge", "list"], 1),
        (["list"], 1),
        (["search", "pelican"], 3),
    ]:
        assert [each["profile"] for each in cli(*command, "--profile", "release", "--json").json] == [
            "release"
        ] * count
    health = cli("profile", "health", "release", "--json").json
    assert (health["observations"]["total"], health["research_notes"], health["lessons"]) == (1, 1, 1)
    assert (health["success_rate"], health["idle_roles"]) == (1.0, ["reviewer"])
    assert "Success rate: 100% over 1 run" in cli("profile", "health", "release").stdout


def test_archiving_ends_its_use_and_can_be_undone(release, cli, store):
    cli("profile", "archive", "release")
    assert (store.profile, cli("profile", "list", "--json").json) == ("", [])
    assert "is archived" in cli("profile", "use", "release", code=1).stderr
    cli("profile", "promote", "release")
    cli("profile", "use", "release")


def test_names(cli):
    assert cli("profile", "create", "发布", "--json").json["name"] == "发布"
    for name in ("", "a b", "../x", "x" * 65, "ghp_" + "a1" * 18):
        cli("profile", "create", name, code=2)
    assert "no profile" in cli("profile", "show", "absent", code=1).stderr
    assert "No profile is active" in cli("profile", "health", code=2).stderr


@pytest.mark.parametrize("command", [["memory"], ["knowledge", "list"], ["evidence"]])
def test_a_misspelt_filter_is_pointed_out(release, cli, command):
    assert cli(*command, "--profile", " Release").stderr == ""
    result = cli(*command, "--profile", "relaese", "--json")
    assert result.json == [] and "There is no profile 'relaese'" in result.stderr


def test_mined_and_accepted_lessons_and_verdicts_carry_it_too(release, project, cli, hook):
    session = Transcript(project).prompt("Run it.").bash("python app.py", "python: command not found", 127)
    session.bash("python3 app.py").reply("It runs.").prompt("No, use pnpm not npm.")
    hook.stop(session.reply("Understood, I will do that from now on."))
    cli("review", "--accept", cli("review", "--json").json[0]["id"])
    assert [each["profile"] for each in cli("list", "--json").json] == ["release"] * 2
    assert len(cli("evidence", "--profile", "release", "--json").json) == 1
