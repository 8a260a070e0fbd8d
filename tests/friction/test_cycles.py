import json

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


def test_later_recoveries_share_a_bullet_and_one_that_never_passes_has_its_own(project, hook, bullets):
    session = Transcript(project)
    for gate in ("go test ./...", "go test ./...", "go build", "go test ./..."):
        session.bash(gate, "FAIL", 1).bash(gate)
    hook.stop(session.bash("npm run lint", "1 error", 1), "SessionEnd")
    assert bullets(HEADING) == [
        "main: 1 failing run of `go test` before passing",
        "main: 3 more failing runs of `go test`, `go build` before passing, over 3 recoveries",
        "main: 1 failing run of `npm run lint` (unresolved at session end)",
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
