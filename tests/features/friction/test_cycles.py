import json
import time

from tests.support import Transcript

HEADING = "Recovery cycles"


def test_feedback_before_verifying_and_never_zero(cli, bullets):
    for _ in range(3):
        cli("signal", "feedback", "tests fail", "--agent", "a")
    cli("signal", "verified", "--agent", "a")
    cli("signal", "verified", "--agent", "b")
    assert bullets(HEADING) == ["a: 3 feedback cycles before verifying"]


def test_failing_runs_count_across_turns_until_that_gate_passes(project, hook, bullets):
    session = Transcript(project).bash("pytest -x", "1 failed", 1).bash("ruff check .").bash("ls nope", "", 2)
    hook.stop(session)
    assert bullets(HEADING) == []
    hook.stop(session.bash("uv run pytest | tail -3", "2 failed, 5 passed").bash("pytest", "7 passed"))
    assert bullets(HEADING) == ["main: 2 feedback cycles before verifying with `pytest`"]


def test_one_that_never_passes_is_recorded_at_session_end(project, hook, bullets):
    hook.stop(Transcript(project).bash("npm run lint", "1 error", 1), "SessionEnd")
    assert bullets(HEADING) == ["main: 1 feedback cycle with `npm run lint` (unresolved at session end)"]


def test_every_recovery_is_a_record_and_only_routine_ones_lack_a_bullet(project, cli, learn, bullets):
    session = Transcript(project, start=time.time() - 9 * 86400)
    for day, failures in enumerate([1, 1, 1, 0, 1, 2, 1, 1]):
        session.time += 86400 * bool(day)
        for _ in range(failures):
            session.bash("go test ./...", "FAIL", 1)
        session.bash("go test ./...")
    learn()
    records = [json.loads(line)["payload"] for line in cli("friction", "--json").stdout.splitlines()]
    assert [each["body"] for each in records] == [
        {"agent_id": "main", "count": n} for n in (1, 1, 1, 1, 2, 1, 1)
    ]
    once = "main: 1 feedback cycle before verifying with `go test`"
    *first, last_of_week, twice, next_week = bullets(HEADING)
    assert first == [once] * 3 and last_of_week.startswith(f"{once} (routine") and next_week == once
    assert twice == "main: 2 feedback cycles before verifying with `go test`"


def test_declared_feedback_is_never_routine(publish, bullets):
    for _ in range(6):
        publish("feedback", "a", errors=["tests fail"])
        publish("verified", "a")
    assert bullets(HEADING) == ["a: 1 feedback cycle before verifying"] * 6


def test_reaching_the_limit_is_said_once(project, cli, hook, bullets):
    session = Transcript(project)
    hook("SessionStart", session_id=session.session)
    for runs, said in ((4, 0), (1, 1), (6, 1)):
        for _ in range(runs):
            session.bash("cargo test", "FAILED", 101)
        hook.stop(session)
        assert len(bullets("Other learnings")) == said
    record = json.loads(cli("friction", "--json").stdout)["payload"]
    assert record["category"] == "correction_exhausted"
    assert record["body"] == {"branch": "main", "cli": "claude", "cycles": 5}
