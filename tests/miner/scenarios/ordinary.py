"""Work that teaches nothing, however often it happens."""

from tests.miner.sessions import EDIT, missing

FAILING_TEST = ("pytest", "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s", 1)
ORDINARY = {
    "a script that needs less": [("yarn run pack", "sh: 1: esbuild: not found", 127), "yarn run pack:css"],
    "a linter on the file that failed to run": [("deno a.ts", "Das hat nicht geklappt.", 1), "oxlint a.ts"],
    "a flag's value that only makes it louder": [
        ("shop sync", "Das hat nicht geklappt.", 1),
        "shop sync --log-level info",
    ],
    "one suite of several": [
        ("codecept run", "FAILURES!\nTests: 9, Failures: 1.", 1),
        "codecept run --group unit",
    ],
    "a dry run": [("shop sync", "Das hat nicht geklappt.", 1), "shop sync --dry-run"],
    "another output format": [("shop list", "Das hat nicht geklappt.", 1), "shop list --output text"],
    "only the exit code changed": [
        ("shop diff --status", "2 files would change", 2),
        ("shop diff", "2 files would change", 0),
    ],
    "a second failure cut off by tail": [
        ("zig build", "error: bad manifest", 1),
        ("zig build -Dfast 2>&1 | tail -1", "  ^~~", 0),
    ],
    "throttling": [("shop list", "Throttled, slow down", 1), "shop list --depth 1"],
    "a warm cache": [("bazel build //a", "Command timed out after 2m 0s", 143), "bazel build //a -s"],
    "a name that is only searched for": [
        ("cat a/x.toml", "cat: a/x.toml: No such file or directory", 1),
        "git ls-files | grep x.toml",
    ],
    "the next command of the same tool": [
        ("npm cache size", 'Unknown command: "size"', 1),
        "ls ~/.npm",
        "npm doctor --json",
    ],
    "a second try that failed too": [("hg pull", "abort: E12", 1), ("hg pull --update", "abort: E13", 1)],
    "error words in a fetched comment": [
        (
            "curl -s localhost/notes | jq -r .text",
            "When the worker sees command not found, it should retry.",
            0,
        ),
        "make check",
        "curl -s localhost/notes | jq -r .id",
    ],
    "a flag that was being written": [
        ("./bin/shop --csv", "unknown flag: --csv", 2),
        EDIT,
        "go build -o bin && ./bin/shop --csv && ./bin/shop list",
    ],
    "a server that was down for a moment": [
        ("flyctl status --app shop", "Error: HTTP 503 Service Unavailable", 1),
        "flyctl status",
    ],
    "a look at the schema": [
        ("sqlite3 a.db 'SELECT made FROM carts'", "Error: no such column: made", 1),
        "sqlite3 a.db '.schema cart_items'",
    ],
    "another search": [("find / -name a.conf", "Command timed out after 2m 0s", 143), "find . -name b.py"],
    "an unrelated success": [FAILING_TEST, "ls"],
    "an unrelated success after a missing program": [("pytest tests", missing("pytest"), 127), "ls tests"],
    "a test fixed by an edit": [FAILING_TEST, EDIT, "pytest"],
    "a test fixed by an edit, and run another way": [FAILING_TEST, EDIT, "uv run pytest"],
    "a test fixed with sed": [FAILING_TEST, "sed -i s/1/2/ a.py", "uv run pytest"],
    "a flaky test": [FAILING_TEST, "pytest"],
    "fewer tests": [FAILING_TEST, "pytest -k other"],
    "another file's tests": [("pytest a.py", "1 failed", 1), "pytest b.py"],
    "a failure hidden by the second try": [FAILING_TEST, ("uv run pytest | tail -1", "1 failed in 0.1s", 0)],
    "tests that pass once the work is stashed": [FAILING_TEST, "git stash", "pytest"],
    "a formatter": [("cargo fmt --check", "Diff in a.rs", 1), "cargo fmt", "cargo fmt --check"],
    "a compile error": [
        ("go build ./...", "a.go:3:1: syntax error: unexpected }", 1),
        EDIT,
        "go build ./...",
    ],
    "a wrong import": [("pytest", "ModuleNotFoundError: No module named 'shpo'", 2), EDIT, "pytest"],
    "a log that shows an error": [("cat build.log | tail", missing("python"), 0), "python3 app.py"],
    "a search for an error": [("grep -r 'unknown flag' . | head", "a.go: unknown flag: -r", 0), "grep x ."],
    "a look that finds nothing": [("ls a/x", "ls: a/x: No such file or directory", 2), "ls b/x"],
    "asking where a program is": [("docker ps", missing("docker"), 127), "which docker"],
    "reading the help": [("gh pr diff --stat", "unknown flag: --stat", 1), "gh pr diff --help"],
    "a skipped hook": [("git commit -m x", "pre-commit failed", 1), "git commit -m x --no-verify"],
    "a hook turned off": [("git commit -m x", "pre-commit failed", 1), "HUSKY=0 git commit -m x"],
    "a push forced by its refspec": [("git push fork a", "Fehler beim Versenden", 1), "git push fork +a"],
    "a forced push": [("git push", "! [rejected] main -> main (non-fast-forward)", 1), "git push --force"],
    "a failure that a filter may hide": [FAILING_TEST, "uv run pytest | grep PASSED"],
    "a new dependency": [("pytest", "No module named 'rich'", 2), "uv add rich", "pytest"],
    "moving on": [("make lint", "make: *** No rule to make target 'lint'.  Stop.", 2), "git add -A"],
    "a deleted test": [FAILING_TEST, "rm tests/test_a.py", "pytest"],
    "a usage error that a test provokes": [
        ("go test ./a", "--- FAIL: TestOpen\n    open_test.go:9: fatal: not a git repository", 1),
        "go test ./a -run TestOther",
    ],
    "a flag that the tested tool lacks": [
        ("go test -v ./a", "=== RUN   TestA\nError: unknown shorthand flag: 'v' in -v\n--- FAIL: TestA", 1),
        EDIT,
        "go test ./a",
    ],
    "a required flag in a test's log": [
        ("go test ./a", 'Error: required flag(s) "name" not set\n--- FAIL: TestA', 1),
        EDIT,
        "go test ./a ./b -race",
    ],
    "too many arguments in a call": [
        ("go build ./a ./b", "a/a.go:9:12: too many arguments in call to open", 1),
        EDIT,
        "go build ./...",
    ],
    "an argument too many for a function": [
        (
            "cargo test parse",
            "error[E0061]: this function takes 1 argument\n  |\n9 |  f(1, 2)\n  |       - unexpected "
            "argument #2",
            101,
        ),
        EDIT,
        "cargo test",
    ],
    "a missing function that is named like the filter": [
        ("cargo test parse", "error[E0425]: cannot find function `parse` in this scope", 101),
        EDIT,
        "cargo test parser",
    ],
    "a backtrace": [
        ("cargo test", "note: run with `RUST_BACKTRACE=1` to see\ntest result: FAILED. 1 failed", 101),
        "RUST_BACKTRACE=1 cargo test",
    ],
    "a louder log": [("cargo test", "test result: FAILED. 1 failed", 101), "RUST_LOG=debug cargo test"],
    "snapshots accepted": [
        ("cargo test", "test result: FAILED. 1 failed", 101),
        "INSTA_UPDATE=always cargo test",
    ],
    "snapshots reviewed": [
        ("cargo test", "To update snapshots run `cargo insta review`\ntest result: FAILED. 1 failed", 101),
        "cargo insta accept",
        "cargo test",
    ],
    "golden files rewritten": [
        ("go test ./a", "--- FAIL: TestOpen\n    open_test.go:9: differs; run with -update", 1),
        "go test ./a -update",
    ],
    "a lint fixed by the linter": [
        ("ruff check .", "Found 1 error.\n[*] 1 fixable with the `--fix` option.", 1),
        "ruff check . --fix",
        "ruff check .",
    ],
    "a formatter that the check asks for": [
        ("mise run lint", "run `mise run fmt` to fix", 1),
        "mise run fmt",
        "mise run lint",
    ],
    "a wrong relative import": [
        ("pnpm test", "Error: Cannot find module './utl'", 1),
        EDIT,
        "pnpm build",
        "pnpm test",
    ],
    "a type that is not there yet": [
        ("npx tsc", "a.ts(1,9): error TS2339: Property 'tsc' does not exist on type 'A'.", 2),
        EDIT,
        "npx tsc --noEmit",
    ],
    "a module that is not written yet": [
        ("uv run pytest a.py", "E   ModuleNotFoundError: No module named 'shop.cart'", 2),
        EDIT,
        "uv run ruff check .",
        "uv run pytest a.py",
    ],
    "a module that is not written yet, tested more widely": [
        ("python -m pytest a.py", "E   ModuleNotFoundError: No module named 'shop.cart'", 2),
        EDIT,
        "pytest",
    ],
    "a fixture that is missing": [
        (
            "go test ./a",
            "--- FAIL: TestOpen\n    open_test.go:9: open testdata/a.json: no such file or directory",
            1,
        ),
        EDIT,
        "go test ./a/...",
    ],
    "another package's tests": [
        ("go test ./...", "--- FAIL: TestOpen\n    open_test.go:9: got 1", 1),
        "cd tools && go test ./...",
    ],
    "another language's tests": [("pnpm test", "Error: API_URL is not set", 1), "cargo test"],
    "fewer features": [
        ("cargo test --workspace", "test result: FAILED. 1 failed", 101),
        "cargo test -p shop-core",
    ],
    "a build after a failing test": [
        ("go test ./...", "--- FAIL: TestOpen\n    open_test.go:9: got 1", 1),
        "go build ./...",
        "go test ./...",
    ],
    "a flaky test around a build": [
        ("cargo test", "test result: FAILED. 1 failed", 101),
        "cargo build",
        "cargo test",
    ],
    "a flaky test, run alone": [
        ("go test ./a", "--- FAIL: TestOpen\n    open_test.go:9: got 1", 1),
        "go test ./a -count=1 -race",
    ],
    "a task that runs fewer tests": [
        ("go test ./...", "--- FAIL: TestOpen\n    open_test.go:9: connection refused", 1),
        EDIT,
        "mise run test",
    ],
    "checks that are still pending": [("gh pr checks 7", "build\tpending\t0", 8), "gh pr checks 7 --watch"],
    "a conflict": [
        ("git rebase main", 'CONFLICT (content): Merge conflict in a.go\nhint: run "git rebase --skip"', 1),
        "git rebase --skip",
    ],
    "an unmerged branch deleted": [
        ("git branch -d a", "error: not merged; run git branch -D a", 1),
        "git branch -D a",
    ],
    "a rebase given up": [("git rebase --continue", "a.go: needs merge", 1), "git rebase --abort"],
    "another branch": [("git checkout a", "error: pathspec 'a' did not match any file", 1), "git checkout b"],
    "a merge given up": [("git merge main", "CONFLICT (content)", 1), "git merge --abort"],
    "nothing to commit": [
        ("git commit -m 'a b'", 'no changes added to commit (use "git add" and/or "git commit -a")', 1),
        "git commit --amend -m 'a b'",
    ],
    "a server that was still starting": [
        ("curl -s localhost:3000", "", 7),
        "sleep 5",
        "curl -s -i localhost:3000",
    ],
    "a linter told to say less": [
        ("golangci-lint run", "a.go:1:1: unused (unused)\n1 issues:", 1),
        "golangci-lint run --new-from-rev=main",
    ],
    "types checked more loosely": [
        ("npx tsc --noEmit", "a.ts(1,1): error TS2322: no", 2),
        "npx tsc --noEmit --skipLibCheck",
    ],
    "warnings allowed": [
        (
            "cargo clippy -- -D warnings",
            "error: unused import\n  = note: `-D unused-imports` implied by `-D warnings`",
            101,
        ),
        "cargo clippy",
    ],
    "a key that the code lacks": [
        ("uv run pytest", "E   KeyError: 'MAX_SIZE'\nFAILED a.py::test_a", 1),
        EDIT,
        "uv run python -m pytest",
    ],
}
