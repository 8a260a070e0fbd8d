"""Which later call counts as the fix of a failure."""

import pytest

from hotstove.base import faults
from hotstove.miner.fixes import checks, explain
from tests.miner.scenarios.clear import CLEAR
from tests.miner.scenarios.ordinary import ORDINARY
from tests.miner.scenarios.repeated import REPEATED
from tests.miner.sessions import (
    PYTHON,
    PYTHON_NOTE,
    STAT,
    STAT_NOTE,
    STOP,
    Moved,
    Sessions,
    Tool,
    edit,
    missing,
)
from tests.support import Transcript

UNKNOWN = ("shop sync", "Das hat nicht geklappt.", 1)


@pytest.mark.parametrize("name", CLEAR)
def test_one_clear_session_is_enough_though_turns_end_between_its_calls(sessions, name):
    steps, text = CLEAR[name]
    sessions.play(*[each for step in steps for each in (step, STOP)])
    assert sessions.texts == [text]


@pytest.mark.parametrize("name", REPEATED)
def test_an_unclear_error_takes_two_sessions(sessions, name):
    steps, text = REPEATED[name]
    sessions.play(*steps)
    assert sessions.texts == []
    sessions.play(*steps)
    assert sessions.texts == [text]


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_work_teaches_nothing(sessions, name):
    sessions.repeat(2, *ORDINARY[name])
    assert sessions.texts == []


@pytest.mark.parametrize("error", ["Das hat nicht geklappt.", "処理できませんでした", "E4711", "не удалось"])
def test_the_errors_language_does_not_matter(sessions, error):
    sessions.repeat(2, ("shop sync", error, 1), "shop sync --depth 1")
    assert sessions.play(("shop sync", error, 1)).after == [
        ["`shop sync` fails here; use `shop sync --depth 1`."]
    ]


@pytest.mark.parametrize(
    "second",
    [[("shop sync", "Der Speicher ist voll.", 1), "shop sync --depth 1"], [UNKNOWN, "shop sync --offline"]],
    ids=["error", "change"],
)
def test_two_sessions_must_agree(sessions, second):
    sessions.play(UNKNOWN, "shop sync --depth 1")
    sessions.play(*second)
    assert sessions.texts == []


@pytest.mark.parametrize(
    ("wrapper", "other"),
    [
        ("kubectl exec web --", "kubectl exec web -c app --"),
        ("ssh build", "ssh -A build"),
        ("ssh build", "ssh spare"),
        ("docker exec web", "docker exec -u 0 web"),
        ("docker exec web", "docker exec --workdir /app web"),
        ("docker exec web", "docker exec -e MODE=b web"),
    ],
)
def test_a_wrappers_option_is_never_advice_for_the_command_inside(sessions, wrapper, other):
    sessions.repeat(2, (f"{wrapper} shop sync", *UNKNOWN[1:]), f"{other} shop sync")
    assert sessions.texts + sessions.risky == []


def test_twice_in_one_session_is_one_piece_of_evidence(sessions):
    sessions.play(*[UNKNOWN, "shop sync --depth 1"] * 2)
    assert sessions.texts == []


@pytest.mark.parametrize(("between", "texts"), [(11, [STAT_NOTE]), (12, [])])
def test_a_clear_failure_waits_twelve_calls(sessions, between, texts):
    sessions.play(STAT, *["ls"] * between, "gh pr diff 71 --name-only")
    assert sessions.texts == texts


@pytest.mark.parametrize(("between", "lessons"), [(4, 1), (5, 0)])
def test_an_unclear_failure_waits_five_calls(sessions, between, lessons):
    sessions.repeat(2, UNKNOWN, *["ls"] * between, "shop sync --depth 1")
    assert len(sessions.texts) == lessons


@pytest.mark.parametrize(("others", "texts"), [(11, [PYTHON_NOTE]), (12, [])])
def test_twelve_failures_wait_at_once(project, sessions, cli, others, texts):
    played = Transcript(project)
    steps = [PYTHON, *[(f"tool{n} x", missing(f"tool{n}"), 127) for n in range(others)]]
    uses = [
        {"type": "tool_use", "id": step[0], "name": "Bash", "input": {"command": step[0]}} for step in steps
    ]
    played.record("assistant", message={"id": "msg_1", "content": uses})
    for command, output, _ in steps:
        played.result(output, error=True, call=command)
    played.bash("python3 a.py")
    cli("learn", "--yes")
    assert sessions.texts == texts


@pytest.mark.parametrize(("added", "lessons"), [(5, 1), (6, 0)])
def test_more_than_five_new_words_are_another_command(sessions, added, lessons):
    sessions.repeat(2, UNKNOWN, "shop sync " + " ".join(f"--opt-{letter}" for letter in "abcdef"[:added]))
    assert len(sessions.texts) == lessons


def test_a_later_use_of_the_tool_lends_the_lesson_nothing(sessions):
    failed = ("kustomize build base --plain", "unknown flag: --plain", 1)
    sessions.repeat(2, failed, "git status", "kustomize build overlays/test --load-all")
    assert sessions.texts == ["`kustomize build` has no `--plain` here; drop it."]


def test_the_step_that_failed_is_blamed_and_not_the_last(sessions):
    chain = "buf lint --all && buf generate && git status"
    sessions.play((chain, "unknown flag: --all", 1), chain.replace(" --all", ""))
    assert sessions.texts == ["`buf lint` has no `--all` here; drop it."]


@pytest.mark.parametrize(("wrapper", "name"), [("ssh build", "ssh"), ("docker exec web", "docker exec")])
def test_a_wrapper_is_not_blamed_for_its_command_and_nothing_is_claimed_of_this_machine(
    sessions, wrapper, name
):
    steps = [(f"{wrapper} python a.py", missing("python"), 127), f"{wrapper} python3 a.py"]
    sessions.play(*steps)
    assert sessions.texts == []
    sessions.play(*steps, "python a.py")
    assert sessions.texts == [f"Through `{name}`, `python` is not found; use `python3`."]


def test_an_address_loses_its_numbers(sessions):
    for number in (31, 58):
        sessions.play(
            (f"curl -sS localhost:80/v1/items/{number}/tags | jq .", '{"status":"404"}', 0),
            (f"curl -sS localhost:80/v1/shops/2/items/{number}/tags | jq .", '["new"]', 0),
        )
    (text,) = sessions.texts
    assert text.endswith("for `/v1/items/<n>/tags` here; use `/v1/shops/<n>/items/<n>/tags`.")


def test_a_branch_is_not_kept(sessions):
    for name in ("fix/a", "fix/b"):
        sessions.play(
            (f"git push origin {name}", "! [rejected] (fetch first)", 1),
            f"git pull --rebase origin {name} && git push origin {name}",
        )
    assert sessions.texts == [
        "If `git push` is rejected while the branch is behind, run `git pull --rebase` first."
    ]


def test_a_blocked_sleep_is_warned_of_before_the_next(sessions):
    blocked = "<tool_use_error>Blocked: sleep 90 followed by: shop status. Use Monitor.</tool_use_error>"
    sessions.play(Tool("Bash", {"command": "sleep 90 && shop status"}, blocked, True), "shop status")
    assert ["long `sleep`" in line for line in sessions.play().opening] == [True]


@pytest.mark.parametrize(
    "refusal",
    [
        "The user doesn't want to proceed with this tool use.",
        "Permission to use Bash has been denied.",
        "PreToolUse:Bash hook error: python: command not found",
        "<tool_use_error>Sibling tool call errored</tool_use_error>",
        "Exit code 137\n[Request interrupted by user for tool use]\nbash: python: command not found",
    ],
)
def test_a_call_that_did_not_run_to_its_end_teaches_nothing(sessions, refusal):
    sessions.repeat(2, Tool("Bash", {"command": "python a.py"}, refusal, True), "python3 a.py")
    assert sessions.texts == []


@pytest.mark.parametrize(("root", "typed"), [("/home/ann/shop", "/home/ann/shop"), ("D:\\shop", "/d/shop")])
def test_a_shell_left_in_a_subfolder(sessions, root, typed):
    failed = ("git add web/a.ts", "fatal: pathspec 'web/a.ts' did not match any files", 128)
    sessions.play("cd web && npm test", Moved("web"), failed, f"cd {typed} && git add web/a.ts", root=root)
    (text,) = sessions.texts
    assert text.startswith("The shell stays in the folder of the last `cd` (such as `web`)")


def test_a_command_that_needs_longer(sessions):
    longer = Tool("Bash", {"command": "make test", "timeout": 600000})
    sessions.play(("make test", "Command timed out after 2m 0s", 143), longer)
    assert sessions.texts == [
        "`make test` times out here; give it a longer timeout, or run it in the background."
    ]


def test_a_call_chosen_in_the_same_turn_is_no_fix(project, cli):
    names = ("python", "python3")
    uses = [
        {"type": "tool_use", "id": name, "name": "Bash", "input": {"command": f"{name} a.py"}}
        for name in names
    ]
    played = Transcript(project).record("assistant", message={"id": "msg_1", "content": uses})
    played.result(missing("python"), error=True, call="python").result(call="python3")
    assert cli("learn", "--json").json["patterns"] == []


def test_a_success_from_before_the_failure_is_no_fix(project, cli):
    played = Transcript(project).bash(*PYTHON)
    played.time -= 600
    played.bash("python3 a.py")
    assert cli("learn", "--json").json["patterns"] == []


def test_a_missing_module_that_is_then_written_teaches_nothing(sessions):
    sessions.repeat(
        2,
        ("bun test", "error: Cannot find module '@/cart'", 1),
        edit("src/cart.ts"),
        "bun run build",
        "bun test",
    )
    assert sessions.texts == []


def test_a_rule_that_raises_does_not_stop_the_others(store, monkeypatch):
    def broken(*_):
        raise RuntimeError("a bug")

    monkeypatch.setitem(explain._BY_BLAMED_WORD, "UnknownFlag", broken)
    monkeypatch.setattr(checks, "follow", broken)
    sessions = Sessions(store)
    sessions.play(STAT, PYTHON, "python3 a.py && gh pr diff 71 --name-only")
    assert sessions.texts == [PYTHON_NOTE]
    assert "a bug" in str(faults.read())


def test_a_launcher_is_learned_across_subcommands(sessions):
    for task in ("test", "doc"):
        sessions.play(
            (f"stack {task}", "This compiler is too old for the project", 1), f"ghcup run stack {task}"
        )
    assert sessions.texts == ["`stack` fails here; use `ghcup run stack`."]
