import pytest

from hotstove.common.gates import gate_run
from hotstove.core.events import Call


def run(command, output="", code=None):
    status = "failed" if code else "ok"
    origin = {"id": "1", "session": "s", "time": 0, "tool": "Bash", "kind": "shell"}
    return gate_run(Call(**origin, status=status, command=command, output=output, exit_code=code))


@pytest.mark.parametrize(
    "command, gates",
    [
        ("cd api && uv run pytest -x 2>&1 | tail", ["test"]),
        ("python3 -m unittest", ["test"]),
        ("sh ./run_tests.sh", ["test"]),
        ("tests/run", ["test"]),
        ("pnpm run test:unit", ["test"]),
        ("go vet ./... && go build ./...", ["build", "lint"]),
        ("npx tsc --noEmit", ["build"]),
        ("make", ["build"]),
        ("test -f x", None),
        ("cat test.log", None),
        ("git commit -m 'run pytest'", None),
        ("git checkout test", None),
        ("pip install pytest", None),
        ("mkdir build", None),
        ("pytest --version", None),
        ("ruff format .", None),
    ],
)
def test_what_is_a_gate(command, gates):
    found = run(command)
    assert (found and found.gates) == gates


def test_a_verdict_is_read_through_a_pipe_and_a_missing_tool_gives_none():
    assert run("pytest | tail", "3 passed").passed
    assert not run("pytest | tail", "1 failed, 2 passed").passed
    assert run("pytest", "pytest: command not found", 127) is None
