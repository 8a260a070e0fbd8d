import time

import pytest

from hotstove.clients import history
from hotstove.learning.processing import process_events
from hotstove.miner.recall import is_withheld
from tests.features.web import story
from tests.support import Transcript

MISSING = "bash: python: command not found"


class Metered(Transcript):
    """Each model request takes a second and 110 tokens, beside those read from the cache."""

    def record(self, type, **fields):
        if type == "assistant":
            fields["message"]["usage"] = {
                "input_tokens": 4,
                "cache_creation_input_tokens": 76,
                "cache_read_input_tokens": 50_000,
                "output_tokens": 30,
            }
        return super().record(type, **fields)

    def wait(self, seconds):
        self.time += seconds
        return self


def slipped(project, **options):
    return Metered(project, **options).prompt("Run it.").bash("python a.py", MISSING, 127)


def stop(store, session):
    process_events(store, list(history.events(str(session.path))), session.time, live=True)


def cost(cli):
    cli("learn", "--yes")
    return cli("status", "--json").json["cost"]


def test_it_runs_from_the_failure_to_the_start_of_the_fix(cli, project):
    session = slipped(project).use("Bash", command="ls /usr/bin").wait(20).result("python3")
    session.use("Bash", command="python3 a.py").wait(300).result("done")
    found = cost(cli)
    assert found["total"] == {"requests": 2, "tokens": 220, "seconds": 23}
    assert [(each["failures"], each["cost"]) for each in found["lessons"]] == [(1, found["total"])]
    shown = " ".join(cli("status").stdout.split())
    assert "Cost 1 fixed mistake: 2 model requests, 220 tokens, 23 s" in shown
    assert "cost: 2 model requests, 220 tokens, 23 s" in shown


@pytest.mark.parametrize(
    "wait",
    [
        lambda session: session.reply("Which Python?").wait(400).prompt("The usual one."),
        lambda session: session.use("AskUserQuestion", questions=[]).wait(400).result("The usual one."),
        lambda session: session.use("Edit", file_path="/a.py").wait(400).result("Updated."),
        lambda session: (
            session.use("Bash", command="ls").wait(400).result("a.py", permissionDecision={"source": "user"})
        ),
        lambda session: (
            session.use("Bash", command="apt install python")
            .wait(400)
            .result("The user doesn't want to proceed with this tool use.", True)
        ),
        lambda session: session.wait(400).prompt("<command-name>/go</command-name>"),
    ],
    ids=["prompt", "question", "edit", "approval", "rejection", "slash command"],
)
def test_a_wait_for_a_person_is_left_out(cli, project, wait):
    wait(slipped(project)).bash("python3 a.py")
    assert 1 <= cost(cli)["total"]["seconds"] <= 2


def test_a_call_that_timed_out_wasted_its_own_run(cli, project):
    for _ in range(2):
        session = Metered(project).prompt("Test it.").use("Bash", command="npm test").wait(119)
        session.result("Exit code 143\nCommand timed out after 2m 0s", True).bash("CI=true npm test")
    assert cost(cli)["total"]["seconds"] == 2 * 121


def test_a_late_fix_is_not_charged_for_all_the_work_before_it(cli, project):
    session = slipped(project).wait(5000)
    for _ in range(15):
        session.use("Read", file_path="/a.py").result("text")
    session.bash("python3 a.py")
    assert cost(cli)["total"] == {"requests": 10, "tokens": 1100, "seconds": 9}


def test_no_request_is_charged_twice(cli, project):
    session = slipped(project).bash("python b.py", MISSING, 127)
    session.bash("gh pr diff 7 --stat", "unknown flag: --stat", 1).bash("gh pr diff 7 --name-only")
    session.bash("python3 a.py")
    found = cost(cli)
    assert [(each["failures"], each["cost"]["requests"]) for each in found["lessons"]] == [(2, 3), (1, 1)]
    assert found["total"]["tokens"] == 4 * 110


def test_a_fix_in_a_later_turn_costs_the_same(cli, project, hook):
    session = slipped(project).bash("ls")
    hook.stop(session)
    hook.stop(session.bash("python3 a.py"))
    assert cli("status", "--json").json["cost"]["total"] == {"requests": 2, "tokens": 220, "seconds": 3}


def test_tokens_are_not_given_as_zero_where_none_were_recorded(cli, store):
    story.run_python(store, 1, told=False, right=False)
    assert "1 fixed mistake: 1 model request, 1 s" in cli("status").stdout
    found = cli("status", "--json").json["cost"]
    assert (found["total"], found["saving"]) == ({"requests": 1, "tokens": 0, "seconds": 1}, None)


def test_a_saving_is_called_an_estimate_and_stands_beside_our_own_lines(cli, store):
    story.run_python(store, 2, told=False, right=False)
    for _ in range(3):
        story.run_python(store, 1, told=True, right=True)
    found = cli("status", "--json").json["cost"]
    assert (found["saving"]["basis"], found["saving"]["estimate"]["requests"]) == ("held", 3)
    line = "hotstove lessons from earlier work on this project:\n`python` is not found here; use `python3`."
    assert found["lines"] == {"lines": 3, "tokens": round(3 * len(line) / 4)}
    shown = " ".join(cli("status").stdout.split())
    assert "3 lesson lines: about 70 tokens" in shown
    assert "Saving estimated at 3 model requests, 3 s (warnings that held" in shown


def test_the_holdout_is_preferred(cli, project, store):
    stop(store, slipped(project, start=time.time() - 9000).bash("python3 a.py"))
    cli("config", "set", "learn.holdout", "0.5")
    del store.config
    ids = [f"session-{number}" for number in range(200)]
    withheld = [id for id in ids if is_withheld(id, 0.5)][:20]
    told = [id for id in ids if not is_withheld(id, 0.5)][:40]
    for id in (*withheld, *told):
        slips = id in withheld[:10] or id in told[:4]
        session = slipped(project, session=id) if slips else Metered(project, id)
        stop(store, session.bash("python3 a.py"))
    saving = cli("status", "--json").json["cost"]["saving"]
    assert (saving["basis"], saving["estimate"]) == (
        "holdout",
        {"requests": 16, "tokens": 1760, "seconds": 16},
    )


def test_replay_gives_the_cost_and_an_upper_estimate(cli, project):
    for hours in (9, 6, 3):
        slipped(project, start=time.time() - hours * 3600).bash("python3 a.py").reply("Done.")
    replay = cli("replay", "--json").json
    assert (
        replay["lessons"][0]["cost"]
        == replay["cost"]["total"]
        == {"requests": 3, "tokens": 330, "seconds": 3}
    )
    assert replay["cost"]["saving_at_most"]["requests"] == 2
    assert replay["cost"]["lines"]["lines"] == len(replay["deliveries"])
    assert "Estimated saving: at most 2 model requests, 220 tokens, 2 s" in cli("replay").stdout
