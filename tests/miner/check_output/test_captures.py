"""Real output of real tools. Each file holds the command, its output and its exit code."""

from pathlib import Path

import pytest

from hotstove.miner.check_output import read_violations, reports_failure

CAPTURES = Path(__file__).parent / "captures"
NAMES = sorted(path.stem for path in CAPTURES.glob("*.txt"))
# For each file, its rules. "format" is a formatter's complaint, and "@name" the tool that the output names.
VIOLATIONS = {
    "bandit": {"./app/risky.py": "B404 B607 B602"},
    "biome": {"src/cart.js": "lint/suspicious/noDoubleEquals lint/suspicious/noDebugger format"},
    "biome-colour": {"src/let.js": "lint/style/useConst"},
    "biome-error-on-warnings": {"src/let.js": "lint/style/useConst"},
    "biome-github": {"/srv/shop/src/cart.js": "lint/suspicious/noDoubleEquals lint/suspicious/noDebugger"},
    "black": {"/srv/shop/app/risky.py": "format", "/srv/shop/app/cart.py": "format"},
    "cargo-fmt": {"/srv/shop/src/lib.rs": "format"},
    "clang-format": {"main.c": "format@clang-format"},
    "clippy": {"src/lib.rs": "unused_variables clippy::needless_return clippy::len_zero"},
    "concurrently": {
        "src/cart.js": "format@prettier",
        "/srv/shop/src/item.ts": "@typescript-eslint/no-explicit-any",
    },
    "deno-fmt": {"/srv/shop/src/cart.js": "format"},
    "deno-lint": {"/srv/shop/src/cart.js": "prefer-const no-var no-unused-vars no-debugger"},
    "eslint": {
        "/srv/shop/src/cart.js": "no-unused-vars no-debugger",
        "/srv/shop/src/item.ts": "@typescript-eslint/no-explicit-any",
    },
    "eslint-colour": {"/srv/shop/src/item.ts": "@typescript-eslint/no-explicit-any"},
    "eslint-compact": {"/srv/shop/src/cart.js": "no-unused-vars no-debugger"},
    "eslint-max-warnings": {"/srv/shop/src/warn.js": "no-console"},
    "eslint-unix": {"/srv/shop/src/cart.js": "no-unused-vars no-debugger"},
    "flake8": {"app/cart.py": "F401 E401 E201 E202 F841 E711 E501"},
    "gofmt": {"ugly/ugly.go": "format"},
    "gofmt-diff": {"ugly/ugly.go": "format"},
    "golangci": {"pkg/open.go": "errcheck wrapcheck", "ugly/ugly.go": "format@gofmt"},
    "golangci-colour": {"pkg/open.go": "errcheck wrapcheck"},
    "husky": {"/srv/shop/docs/guide.md": "MD013 MD040"},
    "isort": {"/srv/shop/app/cart.py": "format"},
    "lefthook": {"/srv/shop/src/cart.js": "no-unused-vars no-debugger", "src/cart.js": "format@prettier"},
    "make": {"app/cart.py": "F401"},
    "make-gofmt": {"ugly/ugly.go": "format"},
    "markdownlint": {"docs/guide.md": "MD013 MD040"},
    "markdownlint-cli2": {"docs/guide.md": "MD013 MD040"},
    "oxlint": {"src/cart.js": "no-debugger"},
    "oxlint-agent": {"src/cart.js": "no-debugger"},
    "oxlint-deny-warnings": {"src/cart.js": "no-unused-vars no-debugger"},
    "oxlint-unix": {"src/cart.js": "no-debugger"},
    "pnpm-recursive": {"/srv/shop/packages/web/page.js": "no-unused-vars"},
    "pre-commit": {
        "app/cart.py": "F401@ruff-check format@black",
        "notes.txt": "format@trailing-whitespace",
        "": "format@ruff-format",
    },
    "prettier": {"src/cart.js": "format@prettier", "src/site.css": "format@prettier"},
    "prettier-list": {"src/cart.js": "format", "src/site.css": "format"},
    "pylint": {
        "app/cart.py": "line-too-long missing-module-docstring"
        " multiple-imports missing-function-docstring"
        " invalid-name singleton-comparison unused-variable unused-import"
    },
    "rubocop": {"lib/cart.rb": "Style/StringLiterals Lint/UselessAssignment"},
    "rubocop-simple": {"lib/cart.rb": "Style/StringLiterals Lint/UselessAssignment"},
    "ruff-colour": {"app/cart.py": "E711"},
    "ruff-concise": {"app/cart.py": "F401 E401 F841 E711 E501"},
    "ruff-format": {"app/cart.py": "format"},
    "ruff-format-diff": {"app/risky.py": "format"},
    "ruff-full": {"app/cart.py": "F401 E401 F841 E711 E501"},
    "ruff-github": {"/srv/shop/app/cart.py": "F401 E401 F841 E711 E501"},
    "ruff-grouped": {"app/cart.py": "F401 E401 F841 E711 E501"},
    "ruff-statistics": {"": "F401 E501 E401 E711 F841"},
    "shellcheck": {"run.sh": "SC2164 SC2086"},
    "shellcheck-gcc": {"run.sh": "SC2164 SC2086"},
    "shfmt": {"run.sh": "format"},
    "sqlfluff": {"q.sql": "LT09 LT01 CP01"},
    "stylelint": {"src/site.css": "color-no-invalid-hex block-no-empty"},
    "turbo": {"/srv/shop/packages/web/page.js": "no-unused-vars"},
    "yamllint": {"conf.yml": "colons key-duplicates"},
    "yamllint-parsable": {"conf.yml": "colons key-duplicates"},
}
NO_VIOLATIONS = """
    biome-clean biome-syntax biome-warning black-clean black-syntax black-write clippy-warning
    eslint-syntax eslint-warning flake8-syntax gcc-warning go-build go-test golangci-clean
    golangci-typecheck markdownlint-cli2-clean mypy oxlint-warning pre-commit-clean
    prettier-clean prettier-syntax prettier-write pylint-clean pylint-syntax pyright pytest rubocop-clean
    rubocop-corrected rubocop-syntax ruff-all-fixed ruff-clean ruff-format-clean ruff-format-write
    ruff-syntax rustc shellcheck-syntax stylelint-syntax tsc tsc-pretty
"""
NO_SUMMARY = """
    bandit cargo-fmt clang-format eslint-compact eslint-unix flake8 flake8-syntax gcc-warning go-build
    go-test gofmt gofmt-diff isort markdownlint oxlint-agent oxlint-deny-warnings oxlint-unix
    oxlint-warning prettier-list prettier-write pylint-syntax pytest ruff-github shellcheck shellcheck-gcc
    shellcheck-syntax shfmt sqlfluff tsc yamllint yamllint-parsable
"""


def capture(name):
    command, _, rest = (CAPTURES / f"{name}.txt").read_text(encoding="utf-8").partition("\n")
    output, _, code = rest.rpartition("[exit ")
    return command.removeprefix("$ "), output, int(code.strip("]\n"))


def test_every_capture_has_an_expected_result():
    assert sorted([*VIOLATIONS, *NO_VIOLATIONS.split()]) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_violations(name):
    command, output, _ = capture(name)
    by_file = {}
    for each in read_violations(command, output):
        assert each.kind == ("lint" if each.rule else "format")
        by_file.setdefault(each.path, []).append(f"{each.rule or 'format'}@{each.tool}".removesuffix("@"))
    assert {path: " ".join(rules) for path, rules in by_file.items()} == VIOLATIONS.get(name, {})


@pytest.mark.parametrize("name", NAMES)
def test_the_summary_agrees_with_the_exit_code(name):
    _, output, code = capture(name)
    assert reports_failure(output) is (None if name in NO_SUMMARY.split() else code != 0)


@pytest.mark.parametrize("name", NAMES)
def test_windows_line_ends_and_colours_change_nothing(name):
    command, output, _ = capture(name)
    changed = "".join(f"\x1b[31m{line}\x1b[0m\r\n" for line in output.splitlines())
    assert read_violations(command, changed) == read_violations(command, output)
    assert reports_failure(changed) == reports_failure(output)


@pytest.mark.parametrize("prefix", ["@shop/web:lint: ", "packages/web lint: ", "[lint] ", "web-1  | "])
@pytest.mark.parametrize("name", sorted(set(NAMES) - {"concurrently", "pnpm-recursive", "turbo"}))
def test_a_wrappers_prefix_changes_nothing(name, prefix):
    command, output, _ = capture(name)
    wrapped = "".join(f"{prefix}{line}\n" for line in ["> starting", *output.splitlines()])
    assert read_violations(command, wrapped) == read_violations(command, output)
    assert reports_failure(wrapped) == reports_failure(output)


@pytest.mark.parametrize("name", NAMES)
def test_cut_output_adds_no_rule_and_blames_no_other_file(name):
    command, output, _ = capture(name)
    whole = {(each.rule, path) for each in read_violations(command, output) for path in (each.path, "")}
    lines = output.splitlines(keepends=True)
    for at in range(len(lines)):
        for part in (lines[:at], lines[at:]):
            assert {each[:2] for each in read_violations(command, "".join(part))} <= whole, part


@pytest.mark.parametrize("name", sorted(VIOLATIONS))
def test_a_stored_report_is_no_run_of_the_check(name):
    assert read_violations("cd docs && grep -h '' old.log | head -200", capture(name)[1]) == []
