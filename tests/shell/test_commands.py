import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove.miner.failures import summarise
from hotstove.shell.commands import invocations, mentioned_paths, spoken_text
from hotstove.shell.steps import steps

SHELLISH = st.lists(
    st.sampled_from(
        [
            *"'\"\\$`(){}<>|&;#\n =*-/!",
            "<<",
            "<<-",
            "$(",
            "$((",
            "EOF",
            "case ",
            "esac",
            "cd ",
            "git ",
            "-m ",
            "sudo ",
            "uv run ",
            "x",
            "é",
            "2",
        ]
    ),
    max_size=30,
).map("".join)


@pytest.mark.parametrize(
    "command",
    [
        "git push",
        "cd x && git push",
        "true | git push",
        "ls\ngit push",
        "ls\r\ngit push\r\n",
        "git \\\n  push",
        "(cd x; git push)",
        'echo "$(git push)"',
        "echo `git push`",
        "diff <(git push) b",
        "if true; then git push; fi",
        "for a in b c; do git push; done",
        "case $a in b|c) git push;; esac",
        "f() { git push; }",
        "A=1 B='x y' git push",
        "sudo -u me git push",
        "env -i A=1 git push",
        "time timeout -k 1 5 git push",
        "/usr/bin/git push 2>&1 >log",
        "'git' \"push\" # now",
        "cat <<EOF\nx\nEOF\ngit push",
        "cat <<-A <<'B'\n\tA\nB\ngit push",
    ],
)
def test_a_command_is_found_wherever_it_runs(command):
    assert ("git", "push") in invocations(command)


@pytest.mark.parametrize(
    "command",
    [
        "echo 'a; git push'",
        'echo "a && git push"',
        "echo '$(git push)'",
        "ls # ; git push",
        "cat <<EOF\ngit push\nEOF",
        "cat <<EOF\ngit push",
        "git commit -m \"$(cat <<'EOF'\nDon't (ever\ngit push\nEOF\n)\"",
        "command -v git push",
        "echo a\\; git push",
    ],
)
def test_text_is_not_a_command(command):
    assert ("git", "push") not in invocations(command)


def test_a_wrapped_command_is_listed_both_ways():
    assert invocations("sudo nice -n 5 make") == [
        ("sudo", "nice", "-n", "5", "make"),
        ("nice", "-n", "5", "make"),
        ("make",),
    ]


@pytest.mark.parametrize(
    "command",
    [
        'git commit -m "the migration"',
        "git commit -am 'the migration'",
        "git commit --message='the migration'",
        'git commit -m"the migration"',
        "gh pr create --title migration -b 'the migration'",
        "git commit -F - <<EOF\nthe migration\nEOF",
    ],
)
def test_messages_are_not_spoken(command):
    spoken = spoken_text(f"make && {command}\nls docs")
    assert "migration" not in spoken
    assert spoken.startswith("make && g")
    assert spoken.endswith("ls docs")


@pytest.mark.parametrize(
    "command", ["python -m migration", "git checkout -b migration", "grep 'migration' ."]
)
def test_other_arguments_are_spoken(command):
    assert spoken_text(command) == command


def test_paths_follow_cd_and_subshells():
    command = "cd src && (cd a; cat x.py) && sed -n p ../y.py --file=z.sed > out.txt 2>/dev/null; echo no.py"
    assert mentioned_paths(command) == [
        "src",
        "src/a",
        "src/a/x.py",
        "src/out.txt",
        "src/p",
        "y.py",
        "src/z.sed",
    ]


@pytest.mark.parametrize(
    ("command", "head"),
    [
        ("gh pr diff 71 --stat", "gh pr diff"),
        ("git -C web checkout main", "git checkout"),
        ("A=1 uv run --extra dev python -m pytest tests", "pytest"),
        ("pnpm --filter web exec tsc --noEmit", "tsc"),
        ("npm run test:unit", "npm run test:unit"),
        ("vault run --env ci -- go test ./...", "go test"),
        ("grep word file", "grep"),
    ],
)
def test_the_tool_is_found_behind_its_launcher(command, head):
    assert " ".join(steps(command)[0].head) == head


@given(
    st.lists(st.lists(st.text(st.characters(codec="utf-8"), max_size=8), max_size=4), min_size=1, max_size=3),
    st.sampled_from([" && ", " | ", "; ", "\n"]),
)
def test_quoted_words_come_back_whole(arguments, joiner):
    argvs = [("tool", *each) for each in arguments]
    assert invocations(joiner.join(map(shlex.join, argvs))) == argvs


@settings(max_examples=600)
@given(
    SHELLISH,
    st.sampled_from(
        [
            "",
            "x: command not found",
            "unknown flag: -m",
            "usage: git",
            "syntax error",
            "no such file or directory: x",
        ]
    ),
)
def test_any_text_is_read_without_raising(command, output):
    assert all(invocations(command))
    assert len(spoken_text(command)) <= len(command)
    assert all(mentioned_paths(command))
    assert summarise(command, output, failed=True) is None or steps(command)


@pytest.mark.parametrize("unit", ["$(", '"$(', "(", "`", "<<a ", "sudo ", "cd a;", "'"])
def test_deep_nesting_is_read_to_the_end(unit):
    assert len(invocations(unit * 3000)) <= 3000
    assert len(steps(unit * 3000)) <= 64
