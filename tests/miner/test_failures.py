import pytest

from hotstove.miner.calls.actions import shell_actions
from hotstove.miner.calls.diagnosis import CallResult, find_failures


def causes(command, output, failed):
    """Of the failures that are a known kind of mistake."""
    found = find_failures(
        lambda: shell_actions(command, "/shop", "/shop"), CallResult(command, output, failed)
    )
    return [each.cause for each in found if each.avoidable]


@pytest.mark.parametrize(
    ("command", "output", "cause"),
    [
        ("bad --flag 2>&1 | tail", "error: unknown option '--flag'", "UnknownFlag bad --flag"),
        ("cat -A f | head", "cat: illegal option -- A\nusage: cat [-v]", "UnknownFlag cat -A"),
        (
            "ls; gh pr diff 7 --stat; echo done",
            "a\nunknown flag: --stat\ndone",
            "UnknownFlag gh pr diff --stat",
        ),
        ("go vet -all2 . | wc", "flag provided but not defined: -all2", "UnknownFlag go vet -all2"),
        (
            "git log --stats | cat",
            "\x1b[31mfatal:\x1b[0m unrecognized argument: --stats",
            "UnknownFlag git log --stats",
        ),
        ("find . -printf x | sort", "find: -printf: unknown primary or operator", "UnknownFlag find -printf"),
        ("wrap pass cat -A f | head", "cat: illegal option -- A", "UnknownFlag cat -A"),
        ("for f in a*; do wc $f; done", "(eval):1: no matches found: a*", "Remedy zsh glob"),
        ("python a.py | tail", "zsh: command not found: python", "CommandNotFound python"),
        ("python a.py\nls", "sh: 1: python: not found", "CommandNotFound python"),
        ("go test ./... | tail", "go: cannot find main module", "WrongDirectory go"),
        ("grep x a/b.go | head", "grep: a/b.go: No such file or directory", "WrongPath a/b.go"),
    ],
)
@pytest.mark.parametrize("failed", [False, True])
def test_a_failure_is_the_same_whether_or_not_it_is_masked(command, output, cause, failed):
    assert causes(command, output, failed) == [cause]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat build.log", "bash: cat: command not found"),
        ("cat build.log | tail", "bash: cmake: command not found"),
        ("tail -n 5 build.log; echo", "error: unknown option '--fast'"),
        ("make && cat build.log | tail", "ModuleNotFoundError: No module named 'x'"),
        ("gh run view 1 --log | tail", "Error: Cannot find module 'x'"),
        ("grep -rn python . | head", "a.sh:3: # python: command not found"),
        ("git log | head", "    Fix: no such file or directory in loader"),
        ("tool --help | head", "Usage: tool [OPTIONS]"),
    ],
)
def test_an_error_that_is_only_shown_is_no_failure(command, output):
    assert causes(command, output, False) == []


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest", "FAILED test_a.py::test_a - assert 1 == 2"),
        ("python a.py", '  File "a.py", line 3\nSyntaxError: invalid syntax'),
        ("cargo build", "error[E0063]: missing field `id` in initializer"),
        ("go build ./a ./b", "a/a.go:9:12: too many arguments in call to open"),
        ("go test -v ./a", "Error: unknown shorthand flag: 'v' in -v\n--- FAIL: TestA"),
        ("cargo check -p shop", '12 |     bail!("unknown flag: -p")'),
        ("task lint", 'task: Failed to run task "lint": exit status 1'),
        ("grep x file", ""),
    ],
)
def test_ordinary_work_is_not_avoidable(command, output):
    assert causes(command, output, True) == []
