"""Mistakes that agents make with common tools, worded as those tools word them.

A step is `(command, output, exit code)`; a bare string passed quietly, and EDIT is an edit to a file.
"""

EDIT = object()
ROOT = "/srv/shop"


def nf(name):
    return f"/bin/bash: line 1: {name}: command not found"


LEARNED = {
    "python3": (
        [("python app.py", nf("python"), 127), "python3 app.py"],
        "CommandNotFound",
        "`python` is not found here; use `python3`.",
    ),
    "python3 that then fails for another reason": (
        [("python app.py", nf("python"), 127), ("python3 app.py", "AssertionError", 1)],
        "CommandNotFound",
        "`python` is not found here; use `python3`.",
    ),
    "pnpm": (
        [("npm run build", nf("npm"), 127), "pnpm build"],
        "CommandNotFound",
        "`npm` is not found here; use `pnpm build`.",
    ),
    "pnpm, with an error that no sign knows": (
        [("npm install", "npm error Cannot read properties of null", 1), "pnpm install"],
        "Unexplained",
        "`npm install` fails here; use `pnpm install`.",
    ),
    "uv run": (
        [("pytest tests -q", nf("pytest"), 127), "ls", "uv run pytest tests -q"],
        "CommandNotFound",
        "`pytest` is not found here; use `uv run pytest`.",
    ),
    "uv run for a module": (
        [
            ("python3 -m pytest -x 2>&1 | tail", "/usr/bin/python3: No module named pytest", 0),
            "uv run pytest",
        ],
        "MissingDependency",
        "`python3 -m pytest` cannot find a module; use `uv run pytest`.",
    ),
    "uv run for an inline script": (
        [
            ("python3 -c 'import yaml'", "ModuleNotFoundError: No module named 'yaml'", 1),
            "uv run python -c 'import yaml'",
        ],
        "MissingDependency",
        "`python3` cannot find a module; use `uv run python`.",
    ),
    "an extra": (
        [("uv run pytest", "error: Failed to spawn: `pytest`", 2), "uv run --extra dev pytest"],
        "CommandNotFound",
        "`uv run pytest` is not found here; use `uv run --extra dev pytest`.",
    ),
    "a virtual environment's program": (
        [("ruff check .", nf("ruff"), 127), ".venv/bin/ruff check ."],
        "CommandNotFound",
        "`ruff` is not found here; use `.venv/bin/ruff check`.",
    ),
    "activation": (
        [("pytest", nf("pytest"), 127), "source .venv/bin/activate && pytest"],
        "CommandNotFound",
        "If `pytest` is not found, run `source .venv/bin/activate` in the same call.",
    ),
    "uv pip": (
        [("pip install rich", "error: externally-managed-environment", 1), "uv pip install rich"],
        "MissingEnvironment",
        "`pip install` may not touch the system Python; use `uv pip install`.",
    ),
    "uv add": (
        [("pip install rich", nf("pip"), 127), "uv add rich"],
        "CommandNotFound",
        "`pip` is not found here; use `uv add`.",
    ),
    "a variable": (
        [("pytest", "E   ModuleNotFoundError: No module named 'shop'", 2), "PYTHONPATH=src pytest"],
        "MissingDependency",
        "`pytest` cannot find a module; use `PYTHONPATH=src pytest`.",
    ),
    "a variable, with an error that no sign knows": (
        [("go build ./...", "ld: symbol(s) absent", 1), "CGO_ENABLED=0 go build ./..."],
        "Unexplained",
        "`go build` fails here; use `CGO_ENABLED=0 go build`.",
    ),
    "a cache that may not be written": (
        [("go test ./a", "open /var/cache/go/1: operation not permitted", 1), "GOCACHE=/tmp/go go test ./a"],
        "PermissionDenied",
        "`go test` is denied permission; use `GOCACHE=/tmp/go go test`.",
    ),
    "a script that is not executable": (
        [("./build.sh", "bash: ./build.sh: Permission denied", 126), "bash build.sh"],
        "PermissionDenied",
        "`./build.sh` is denied permission; use `bash build.sh`.",
    ),
    "chmod": (
        [("./build.sh", "bash: ./build.sh: Permission denied", 126), "chmod +x build.sh && ./build.sh"],
        "PermissionDenied",
        "If `./build.sh` is denied permission, run `chmod +x build.sh` first.",
    ),
    "no timeout": (
        [("timeout 60 go test ./...", "(eval):1: command not found: timeout", 127), "go test ./..."],
        "CommandNotFound",
        "`timeout` is not found here; drop `timeout 60` and run `go test` directly.",
    ),
    "compose": (
        [("docker-compose up -d", nf("docker-compose"), 127), "docker compose up -d"],
        "CommandNotFound",
        "`docker-compose` is not found here; use `docker compose up`.",
    ),
    "a path to export": (
        [("cargo test", nf("cargo"), 127), 'export PATH="$HOME/.cargo/bin:$PATH" && cargo test'],
        "CommandNotFound",
        "If `cargo` is not found, run `export PATH=$HOME/.cargo/bin:$PATH` in the same call.",
    ),
    "a task runner": (
        [("golangci-lint run ./...", nf("golangci-lint"), 127), "which golangci-lint", "make lint"],
        "CommandNotFound",
        "`golangci-lint` is not found here; use `make lint`.",
    ),
    "grep for rg": (
        [("rg TODO src", nf("rg"), 127), "grep -rn TODO src"],
        "CommandNotFound",
        "`rg` is not found here; use `grep -rn`.",
    ),
    "a flag replaced": (
        [("gh pr diff 71 --stat", "unknown flag: --stat", 1), "gh pr diff 71 --name-only"],
        "UnknownFlag",
        "`gh pr diff` has no `--stat` here; use `--name-only`.",
    ),
    "a flag behind a pipe": (
        [
            ("cd app && tool sync --fast 2>&1 | tail", "error: unknown option '--fast'", 0),
            "tool sync --quick",
        ],
        "UnknownFlag",
        "`tool sync` has no `--fast` here; use `--quick`.",
    ),
    "a flag left out": (
        [("pytest --timeout=60", "pytest: error: unrecognized arguments: --timeout=60", 4), "pytest -q"],
        "UnknownFlag",
        "`pytest` has no `--timeout` here; leave it out.",
    ),
    "a flag in a cluster": (
        [("grep -oP 'a+' f", "grep: invalid option -- P\nusage: grep", 2), "grep -oE 'a+' f"],
        "UnknownFlag",
        "`grep` has no `-P` here; use `-oE`.",
    ),
    "a flag for the test binary": (
        [
            ("cargo test --nocapture", "error: unexpected argument '--nocapture' found", 1),
            "cargo test -- --nocapture",
        ],
        "UnknownFlag",
        "`cargo test` does not take `--nocapture` that way; use `cargo test -- --nocapture`.",
    ),
    "a flag out of order": (
        [
            ("git diff a.go --stat", "fatal: option '--stat' must come before non-option arguments", 128),
            "git diff --stat a.go",
        ],
        "UnknownFlag",
        "`git diff` does not take `--stat` that way; put it before the other arguments.",
    ),
    "two test filters": (
        [("cargo test parse lex", "error: unexpected argument 'lex' found", 1), "cargo test -- parse lex"],
        "WrongArgument",
        "`cargo test` takes only one positional argument; put several after `--`.",
    ),
    "a path for a diff": (
        [("gh pr diff 7 -- a.go", "accepts at most 1 arg(s), received 2", 1), "gh pr diff 7 | head"],
        "WrongArgument",
        "`gh pr diff` takes no paths or extra arguments after `--`; leave them out and filter its output.",
    ),
    "no library": (
        [("cargo test --lib", "error: no library targets found in package `shop`", 101), "cargo test"],
        "WrongArgument",
        "`cargo test --lib` does not fit this project; leave `--lib` out.",
    ),
    "a package name": (
        [
            ("cargo test -p core", "error: package ID specification `core` did not match any packages", 101),
            "cargo test -p shop-core",
        ],
        "WrongArgument",
        "`cargo test` rejects `core` as `-p`; use `shop-core`.",
    ),
    "a JSON field": (
        [
            ("gh pr checks 3 --json name,status", 'Unknown JSON field: "status"', 1),
            "gh pr checks 3 --json name,state",
        ],
        "WrongArgument",
        "`gh pr checks` rejects `status` in `--json`; use `state`.",
    ),
    "build tags": (
        [
            ("go test ./e2e", "package shop/e2e: build constraints exclude all Go files in e2e", 1),
            "go test -tags e2e ./e2e",
        ],
        "MissingArgument",
        "`go test` lacks a required argument; use `go test -tags e2e`.",
    ),
    "a subcommand": (
        [("cargo nextest run", "error: no such command: `nextest`", 101), "cargo test"],
        "UnknownSubcommand",
        "`cargo nextest` is not a command here; use `cargo test`.",
    ),
    "a script": (
        [("npm run typecheck", 'npm error Missing script: "typecheck"', 1), "npm run", "npm run type-check"],
        "UnknownSubcommand",
        "`npm run typecheck` is not a script here; use `npm run type-check`.",
    ),
    "a target": (
        [("make check", "make: *** No rule to make target 'check'.  Stop.", 2), "cat Makefile", "make test"],
        "UnknownSubcommand",
        "`make check` is not a target here; use `make test`.",
    ),
    "a wrapper to drop": (
        [("wrap npm test", "error: unrecognized subcommand 'npm'", 2), "npm test"],
        "UnknownSubcommand",
        "`wrap npm` is not a command here; drop `wrap` and run `npm test` directly.",
    ),
    "another test runner": (
        [("npx jest src/a.test.ts", "Jest encountered a token", 1), "npx vitest run src/a.test.ts"],
        "Unexplained",
        "`npx jest` fails here; use `npx vitest run`.",
    ),
    "a cd": (
        [
            ("cargo build", "error: could not find `Cargo.toml` in `/srv/shop`", 101),
            "cd engine && cargo build",
        ],
        "WrongDirectory",
        "`cargo build` finds no project at the repo root; run it from `engine`.",
    ),
    "a cd, with an error that no sign knows": (
        [("make test", "boom", 2), "cd api && make test"],
        "Unexplained",
        "`make test` fails at the repo root; run it from `api`.",
    ),
    "a path that is relative to a package": (
        [
            ("pnpm -F web test apps/web/a.test.ts", "No test files found, exiting with code 1", 1),
            "pnpm -F web test a.test.ts",
        ],
        "Unexplained",
        "`pnpm test` takes paths relative to `apps/web`, not to the repo root; leave that prefix out.",
    ),
    "a path": (
        [("cat conf/app.yml", "cat: conf/app.yml: No such file or directory", 1), "cat config/app.yml"],
        "WrongPath",
        "There is no `conf/app.yml`; use `config/app.yml`.",
    ),
    "the trunk": (
        [
            ("git log main..HEAD", "fatal: ambiguous argument 'main..HEAD': unknown revision or path", 128),
            "git log master..HEAD",
        ],
        "WrongPath",
        "This repository has no branch `main`; use `master`.",
    ),
    "an ignored path": (
        [
            (
                "git add a.js dist/a.js",
                "The following paths are ignored by one of your .gitignore files:\ndist",
                1,
            ),
            "git add a.js",
        ],
        "IgnoredPath",
        "`dist` is ignored by git; leave it out of `git add`.",
    ),
    "no upstream": (
        [
            ("git push", "fatal: The current branch topic has no upstream branch.", 128),
            "git push -u origin topic",
        ],
        "MissingArgument",
        "`git push` fails on a branch with no upstream; use `git push -u origin <branch>`.",
    ),
    "a deprecated API": (
        [
            ("gh pr edit 9 --body hi", "GraphQL: Boards are old, and this is being deprecated", 1),
            "gh api repos/o/r/pulls/9 -X PATCH -f body=hi",
        ],
        "Refused",
        "`gh pr edit` fails on a deprecated API; use `gh api -X PATCH`.",
    ),
    "an install": (
        [("npm test", "sh: 1: vitest: not found", 127), "npm ci", "npm test"],
        "CommandNotFound",
        "If `npm test` cannot find a program that it needs, run `npm ci` first.",
    ),
    "generated code": (
        [
            ("go build ./...", "web/embed.go:5:12: pattern dist: no matching files found", 1),
            "make assets",
            "go build ./...",
        ],
        "MissingDependency",
        "If `go build` lacks something that must be installed or built, run `make assets` first.",
    ),
    "a service": (
        [
            ("make test", "dial tcp 127.0.0.1:5432: connection refused", 2),
            "docker compose up -d db",
            "make test",
        ],
        "MissingEnvironment",
        "If `make test` cannot reach a service that it needs, run `docker compose up -d db` first.",
    ),
    "BSD sed": (
        [("sed -i 's/a/b/' f.go", 'sed: 1: "f.go": invalid command code f', 1), "sed -i '' 's/a/b/' f.go"],
        "WrongSyntax",
        "`sed -i` hits a syntax error; use `sed -i ''`.",
    ),
    "brackets in a path": (
        [
            ("git add app/[id]/a.tsx", "(eval):1: no matches found: app/[id]/a.tsx", 1),
            "git add 'app/[id]/a.tsx'",
        ],
        "UnmatchedGlob",
        "The shell here is zsh, which aborts a command when an unquoted glob (`*`, `?`, `[…]`) matches "
        "nothing; quote the pattern or path, or look for files with `find`.",
    ),
    "a row of equals signs": (
        [("ls a; echo ====; ls b", "(eval):1: === not found", 1), "ls a; echo '===='; ls b"],
        "WrongSyntax",
        "The shell here is zsh, which takes an unquoted word such as `===` for a command; quote it.",
    ),
    "a reserved variable": (
        [
            ("status=$(git status); echo $status", "(eval):1: read-only variable: status", 1),
            "s=$(git status); echo $s",
        ],
        "WrongSyntax",
        "The shell here is zsh, where the variable `status` is read-only; use another name.",
    ),
    "an inline script": (
        [
            ("python3 -c \"print(f'{d['a']}')\"", 'File "<string>", line 1\nSyntaxError: f-string', 1),
            "python3 - <<'EOF'\nprint(1)\nEOF",
        ],
        "WrongSyntax",
        "Quoting in an inline script for `python3 -c` breaks easily; "
        "pass the script in a quoted heredoc, or in a file.",
    ),
    "the script, not the built-in runner": (
        [("bun test", "ReferenceError: document is undefined", 1), "bun run test"],
        "Unexplained",
        "`bun test` fails here; use `bun run test`.",
    ),
    "python behind a launcher": (
        [("python -m pytest -q", nf("python"), 127), "uv run pytest -q"],
        "CommandNotFound",
        "`python` is not found here; use `uv run`, as in `uv run pytest`.",
    ),
    "an unknown wrapper": (
        [("cargo build", nf("cargo"), 127), "nix develop -c cargo build"],
        "CommandNotFound",
        "`cargo` is not found here; use `nix develop -c cargo build`.",
    ),
    "a wrapper that takes a string": (
        [("cargo build", nf("cargo"), 127), "nix-shell --run 'cargo build'"],
        "CommandNotFound",
        "`cargo` is not found here; run it through `nix-shell --run`.",
    ),
    "an evaluated activation": (
        [("go test ./...", nf("go"), 127), 'eval "$(mise activate bash)" && go test ./...'],
        "CommandNotFound",
        'If `go` is not found, run `eval "$(mise activate bash)"` in the same call.',
    ),
    "an install that names the missing program": (
        [("pytest", nf("pytest"), 127), "pip install pytest", "pytest"],
        "CommandNotFound",
        "If `pytest` is not found, run `pip install pytest` first.",
    ),
    "another tool that has the flag": (
        [("gh pr diff 3 --stat", "unknown flag: --stat", 1), "git diff main...HEAD --stat"],
        "UnknownFlag",
        "`gh pr diff` has no `--stat` here; use `git diff --stat`.",
    ),
    "another filter": (
        [("cat f | jq .a", nf("jq"), 127), "cat f | python3 -m json.tool"],
        "CommandNotFound",
        "`jq` is not found here; use `python3 -m json.tool`.",
    ),
    "a recipe": (
        [("just lint", "error: Justfile does not contain recipe `lint`.", 1), "just --list", "just check"],
        "UnknownSubcommand",
        "`just lint` is not a target here; use `just check`.",
    ),
    "a column": (
        [
            ("sqlite3 a.db 'select made from t'", "Error: in prepare, no such column: made", 1),
            "sqlite3 a.db .schema",
            "sqlite3 a.db 'select made_at from t'",
        ],
        "WrongArgument",
        "`sqlite3` rejects `made`; use `made_at`.",
    ),
    "an argument inside a query": (
        [
            (
                "gh api graphql -f query='{ a { text(limit: 9) } }'",
                "gh: Field doesn't accept argument 'limit'",
                1,
            ),
            "gh api graphql -f query='{ a { id } }'",
        ],
        "WrongArgument",
        "`gh api graphql` rejects `limit` on `text`; leave it out.",
    ),
    "watch mode": (
        [("npx vitest", "Command timed out after 2m 0s", 143), "npx vitest run"],
        "Timeout",
        "`npx vitest` times out here; use `npx vitest run`.",
    ),
}

FAILING_TEST = ("pytest", "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s", 1)
NOT_LEARNED = {
    "an unrelated success": [FAILING_TEST, "ls"],
    "an unrelated success after a missing program": [("pytest tests", nf("pytest"), 127), "ls tests"],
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
    "a log that shows an error": [("cat build.log | tail", nf("python"), 0), "python3 app.py"],
    "a search for an error": [("grep -r 'unknown flag' . | head", "a.go: unknown flag: -r", 0), "grep x ."],
    "a look that finds nothing": [("ls a/x", "ls: a/x: No such file or directory", 2), "ls b/x"],
    "asking where a program is": [("docker ps", nf("docker"), 127), "which docker"],
    "reading the help": [("gh pr diff --stat", "unknown flag: --stat", 1), "gh pr diff --help"],
    "a skipped hook": [("git commit -m x", "pre-commit failed", 1), "git commit -m x --no-verify"],
    "a hook turned off": [("git commit -m x", "pre-commit failed", 1), "HUSKY=0 git commit -m x"],
    "a forced push": [("git push", "! [rejected] main -> main (non-fast-forward)", 1), "git push --force"],
    "a failure that a filter may hide": [FAILING_TEST, "uv run pytest | grep PASSED"],
    "a new dependency": [("pytest", "No module named 'rich'", 2), "uv add rich", "pytest"],
    "moving on": [("make lint", "make: *** No rule to make target 'lint'.  Stop.", 2), "git add -A"],
    "a deleted test": [FAILING_TEST, "rm tests/test_a.py", "pytest"],
}
