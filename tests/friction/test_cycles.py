import json
from datetime import UTC, datetime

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
    assert bullets(HEADING) == ["main: 2 failing runs of `pytest` before passing"]


def test_one_that_never_passes_is_recorded_at_session_end(project, hook, bullets):
    hook.stop(Transcript(project).bash("npm run lint", "1 error", 1), "SessionEnd")
    assert bullets(HEADING) == ["main: 1 failing run of `npm run lint` (unresolved at session end)"]


def test_quick_recoveries_past_the_third_in_a_week_share_a_bullet(project, learn, bullets):
    for day, failures in enumerate([1, 1, 1, 2, 3, 1, 0, 0, 1]):
        session = Transcript(project, start=datetime(2025, 3, 1 + day, tzinfo=UTC).timestamp())
        for _ in range(failures):
            session.bash("go test ./...", "FAIL", 1)
        session.bash("go test ./...")
    learn()
    assert bullets(HEADING) == [
        *["main: 1 failing run of `go test` before passing"] * 3,
        "main: 3 failing runs of `go test` before passing",
        "main: 3 more failing runs of `go test` in the week from 2025-03-01, each soon fixed",
        "main: 1 failing run of `go test` before passing",
    ]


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
