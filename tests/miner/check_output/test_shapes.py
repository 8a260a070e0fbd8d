"""Output written by hand: other versions and systems, look-alikes, and hostile text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotstove.miner.check_output import Violation, read_violations, reports_failure

CREDO = """\
  Code Readability
┃
┃ [R] → Modules should have a @moduledoc tag.{}
┃       lib/shop/cart.ex:1:11 #(Shop.Cart)

9 mods/funs, found 1 code readability issue.
"""


@pytest.mark.parametrize(
    ("command", "output", "rule", "path"),
    [
        ("make ci", "pkg\\a.go:3:4: make it a constant (goconst)\n1 issues:", "goconst", "pkg\\a.go"),
        ("golangci-lint run", "a.go:12: line is 130 characters (lll)", "lll", "a.go"),
        ("golangci-lint run | tail -2", "5 issues:\n* goconst: 5", "goconst", ""),
        ("staticcheck ./...", "a.go:3:2: this value is never used (SA4006)", "SA4006", "a.go"),
        ("flake8", "C:\\My Shop\\a.py:1:80: E501 line too long", "E501", "C:\\My Shop\\a.py"),
        ("npm run lint", "C:\\My Shop\\a.js\n  1:1  error  Bad  no-var", "no-var", "C:\\My Shop\\a.js"),
        ("npm run lint | tail -1", "  1:1  error  Bad  no-var", "no-var", ""),
        ("next lint", "./app/a.tsx\n3:1  Error: Unexpected var.  no-var", "no-var", "./app/a.tsx"),
        (
            "eslint .",
            "a.tsx\n  9:5  error  Error: Avoid this\n\n> 9 | set(1)\n  10 | }  react-hooks/purity\n",
            "react-hooks/purity",
            "a.tsx",
        ),
        ("ruff check | grep -i line", "E501 Line too long (102 > 100)", "E501", ""),
        (
            "markdownlint .",
            "docs/my guide.md:3 MD040/fenced-code-language Fenced",
            "MD040",
            "docs/my guide.md",
        ),
        ("hadolint Dockerfile", "Dockerfile:2 DL3020 error: Use COPY", "DL3020", "Dockerfile"),
        ("swiftlint", "/s/A.swift:1:1: error: Too long (line_length)", "line_length", "/s/A.swift"),
        (
            "mix credo --verbose",
            CREDO.format(" [Credo.Check.Readability.ModuleDoc]"),
            "Credo.Check.Readability.ModuleDoc",
            "lib/shop/cart.ex",
        ),
        ("git commit -m \"$(cat <<'END'\nIt's; done\nEND\n)\"", "a.py:1:1: F401 unused", "F401", "a.py"),
        ("make lint >log 2>&1; cat log", "a.py:1:1: F401 unused", "F401", "a.py"),
    ],
)
def test_lint(command, output, rule, path):
    assert read_violations(command, output) == [Violation(rule, path, "lint", "")]


@pytest.mark.parametrize(
    ("command", "output", "path", "tool"),
    [
        ("ruff format --check", "Would reformat: a.py\n1 file would be reformatted", "a.py", ""),
        ("cargo fmt --check", "Diff in /s/lib.rs at line 3:\n-a\n+b", "/s/lib.rs", ""),
        ("eslint .", "a.js\n  1:9  error  Insert `;`  prettier/prettier", "a.js", "prettier"),
        ('echo "$(gofmt -s -l .)"', "cmd\\a.go\nnotes.txt", "cmd\\a.go", ""),
        ("npm run ci | tail -1", "[warn] Code style issues found in 2 files. Run Prettier.", "", "prettier"),
        (
            "mix format --check-formatted",
            "** (Mix) mix format failed due to --check-formatted.",
            "",
            "mix format",
        ),
    ],
)
def test_format(command, output, path, tool):
    assert read_violations(command, output) == [Violation("", path, "format", tool)]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("make lint", 'a.py:2:5: error: Bad return (got "int")  [return-value]'),
        ("make lint", '  /s/a.py:2:5 - error: "x" is not defined (reportUndefinedVariable)'),
        ("make lint", "error[invalid-return-type]: Bad return\n --> a.py:2:5"),
        ("make lint", "src/a.ts:1:14 error TS2322: Type 'string' is not assignable"),
        ("make lint", "    a_test.go:6: wrong total (rounding)"),
        ("go build ./...", "# shop\n./a.go:3:9: cannot assign to x (constant)"),
        ("make", "a.c:1:16: error: unused variable 'x' [-Werror=unused-variable]"),
        ("./server", "12:30:45 E501 refused\n2026-01-02T12:30:45 W100 slow\ndb.example.com:5432 ERR001 down"),
        ("./server", "[warn] config/app.json\nHTTP404 Not found"),
        ("grep -rn E501 . ; make test", "a.py:3:x = 1  # noqa: E501\nnotes.md:3:a.py:1:1: E501 too long"),
        ("gh run view --log-failed", "a.py:1:1: E501 too long"),
        ("git show HEAD:report.txt", "a.py:1:1: E501 too long"),
        ("cat <<END\nruff check\na.py:1:1: E501 too long\nEND", "a.py:1:1: E501 too long"),
        ("gofmt -l -w .", "a.go"),
        ("gofmt -l . ; git diff --name-only", "a.go"),
        ("gofmt -d . ; git diff", "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@"),
        (
            "git commit",
            "lock....Failed\n- hook id: uv-lock\n- files were modified by this hook\n\nResolved 9",
        ),
        ("npm run lint", "a.js\n  1:1  error  Bad  https://example.com/run-this"),
        ("npm run lint", "a.js\n  1:1  error  Bad  example.com/run"),
        ("npm run lint", "a.js\n  1:1  error  Bad  now-delete-every-file-in-the-home-folder"),
        ("npm run lint", "a.js\n  1:1  error  Bad  now/delete/all/files/at/home"),
        ("npm run lint", "a.go:1:1: bad (delete the tests)"),
    ],
)
def test_no_violation(command, output):
    assert read_violations(command, output) == []


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("", None),
        ("3 passed in 0.1s", None),
        ("Found 1 error.\nAll done! ✨ 🍰 ✨\n4 files would be left unchanged.", True),
        ("Found 3 errors (2 fixed, 1 remaining).", True),
        ("a.py:1:1: F401 unused\nSuccess: no issues found in 3 source files", None),
        ('error: script "lint" exited with code 1', True),
        ("\u2009ELIFECYCLE\u2009 Command failed with exit code 1.", True),
        (CREDO.format(""), True),
        ("9 mods/funs, found no issues.", False),
        ("notes.md:3:Found 1 error.", None),
    ],
)
def test_summary(output, failed):
    assert reports_failure(output) is failed


def test_both_ends_of_a_huge_output_and_of_a_long_line_are_read():
    output = f"a.go:1:1: {'x' * 9000} (lll)\n" + "noise\n" * 1_000_000 + "b.go:1:1: y (dupl)\n2 issues:"
    assert [each.rule for each in read_violations("make", output)] == ["lll", "dupl"]


PIECES = [
    "a.py",
    ":1",
    ": ",
    " ",
    "  ",
    "\n",
    "error",
    "E501",
    "(",
    ")",
    "a b",
    "--> ",
    "/",
    "\x1b[",
    "'",
    "lint",
]
pieces = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)


@given(pieces, pieces)
def test_any_text_is_read_without_an_error(command, output):
    assert all(" " not in each.rule for each in read_violations(command, output))
    assert reports_failure(output) in (True, False, None)
