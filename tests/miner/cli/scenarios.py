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
        "`npm` is not found here; use `pnpm`.",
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
        "`ruff` is not found here; use `.venv/bin/ruff`.",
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
        "`timeout` is not found here; drop it and run the command directly.",
    ),
    "compose": (
        [("docker-compose up -d", nf("docker-compose"), 127), "docker compose up -d"],
        "CommandNotFound",
        "`docker-compose` is not found here; use `docker compose`.",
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
        "`cargo test --lib` finds no library to test; leave `--lib` out.",
    ),
    "a package name": (
        [
            ("cargo test -p core", "error: package ID specification `core` did not match any packages", 101),
            "cargo test -p shop-core",
        ],
        "WrongArgument",
        "`cargo test` rejects `core` in `-p`; use `shop-core`.",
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
        "`go test` needs a build tag; use `go test -tags e2e`.",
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
        "`sed -i` here is BSD's, which wants a suffix; use `sed -i ''`.",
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
    "a flag that the error asks for": (
        [
            ("npm install", "npm error ERESOLVE\nnpm error retry this command with --legacy-peer-deps", 1),
            "ls",
            "npm ls",
            "npm install --legacy-peer-deps",
        ],
        "Unexplained",
        "`npm install` fails here; use `npm install --legacy-peer-deps`.",
    ),
    "a command that the error asks for": (
        [("shop serve", "The schema is old: run `shop upgrade`", 1), "shop upgrade", "shop serve"],
        "Unexplained",
        "If `shop serve` fails, run `shop upgrade` first.",
    ),
    "a config file to trust": (
        [
            ("mise run test", "mise ERROR Config files in a are not trusted.", 1),
            "mise trust",
            "mise run test",
        ],
        "MissingEnvironment",
        "If `mise run test` does not trust its config file, run `mise trust` first.",
    ),
    "a feature that is named like its test": (
        [
            ("cargo test --test e2e", "error: target `e2e` requires the features: `e2e`", 101),
            "cargo test --features e2e --test e2e",
        ],
        "MissingArgument",
        "`cargo test` needs a feature turned on; use `cargo test --features e2e`.",
    ),
    "a test target": (
        [
            ("cargo test -p shop --test it", "error: no test target named `it` in `shop` package", 101),
            "cargo test -p shop --test e2e",
        ],
        "WrongArgument",
        "`cargo test` rejects `it` in `--test`; use `e2e`.",
    ),
    "a feature that is not there": (
        [
            (
                "cargo test -p shop --features full",
                "error: the package 'shop' does not contain this feature: full",
                101,
            ),
            "cargo test -p shop --all-features",
        ],
        "WrongArgument",
        "`cargo test` rejects `full` in `--features`; use `cargo test --all-features`.",
    ),
    "a toolchain": (
        [("cargo +nightly fmt", "error: toolchain 'nightly' is not installed", 1), "cargo fmt"],
        "MissingDependency",
        "`cargo +nightly fmt` lacks something that must be installed or built; leave `+nightly` out.",
    ),
    "tests that must not run in parallel": (
        [("cargo test", "test result: FAILED. 1 failed", 101), "cargo test -- --test-threads=1"],
        "Unexplained",
        "`cargo test` fails here; use `cargo test -- --test-threads=1`.",
    ),
    "the race detector": (
        [
            ("go test -race ./a", "go: -race requires cgo; enable cgo by setting CGO_ENABLED=1", 2),
            "CGO_ENABLED=1 go test -race ./a",
        ],
        "MissingEnvironment",
        "`go test -race` needs cgo; use `CGO_ENABLED=1 go test`.",
    ),
    "no Go files, behind a pipe": (
        [("go build . 2>&1 | tail", "no Go files in /srv/shop", 0), "go build ./cmd/shop"],
        "WrongDirectory",
        "`go build` finds no Go files; use `go build ./cmd/shop`.",
    ),
    "one file of a package": (
        [
            (
                "go test a/a_test.go",
                "# command-line-arguments [command-line-arguments.test]\na/a_test.go:3:2: undefined: A",
                1,
            ),
            "go test ./a",
        ],
        "MissingArgument",
        "`go test` needs a package, not single files; use `go test ./a`.",
    ),
    "a tool run from its source": (
        [
            ("goimports -l .", "/bin/bash: line 1: goimports: command not found", 127),
            "go run golang.org/x/tools/cmd/goimports@latest -l .",
        ],
        "CommandNotFound",
        "`goimports` is not found here; use `go run golang.org/x/tools/cmd/goimports@latest`.",
    ),
    "a task": (
        [("task lint", 'task: Task "lint" does not exist', 200), "task check"],
        "UnknownSubcommand",
        "`task lint` is not a task here; use `task check`.",
    ),
    "a filter that exits with 0": (
        [
            ("pnpm --filter site test", 'No projects matched the filters in "/srv/shop"', 0),
            "pnpm --filter @shop/web test",
        ],
        "WrongArgument",
        "`pnpm test` rejects `site` in `--filter`; use `@shop/web`.",
    ),
    "a negated flag": (
        [("eslint --no-eslintrc a.js", "Invalid option '--eslintrc'", 2), "eslint --no-config-lookup a.js"],
        "UnknownFlag",
        "`eslint` has no `--no-eslintrc` here; use `--no-config-lookup`.",
    ),
    "a flag that does not exist": (
        [("poetry lock --no-update", 'The option "--no-update" does not exist', 1), "poetry lock"],
        "UnknownFlag",
        "`poetry lock` has no `--no-update` here; leave it out.",
    ),
    "a mistyped flag": (
        [("git push --forse", "error: unknown option `forse'", 129), "git push --force"],
        "UnknownFlag",
        "`git push` has no `--forse` here; use `--force`.",
    ),
    "flags that exclude each other": (
        [
            ("gh api a --slurp --jq .", "the `--slurp` option is not supported with `--jq`", 1),
            "gh api a --jq .",
        ],
        "WrongArgument",
        "`gh api a --slurp` does not go with `--jq`; leave `--slurp` out.",
    ),
    "a fix in a chain that fails later": (
        [
            ("python a.py", "/bin/bash: line 1: python: command not found", 127),
            ("python3 a.py && git add out", "fatal: pathspec 'out' did not match any files", 128),
        ],
        "CommandNotFound",
        "`python` is not found here; use `python3`.",
    ),
    "a script that is a module": (
        [
            ("python3 app/m.py", "ImportError: attempted relative import with no known parent", 1),
            "python3 -m app.m",
        ],
        "MissingDependency",
        "`python3` cannot find a module; use `python3 -m <module>`.",
    ),
    "activation, and another name for python": (
        [("python3 a.py", "No module named 'rich'", 1), "source .venv/bin/activate && python a.py"],
        "MissingDependency",
        "If `python3` cannot find a module, run `source .venv/bin/activate` in the same call.",
    ),
    "a version manager": (
        [
            ("npm test", "/bin/bash: line 1: npm: command not found", 127),
            "source ~/.nvm/nvm.sh && nvm use 22 && npm test",
        ],
        "CommandNotFound",
        "If `npm` is not found, run `source ~/.nvm/nvm.sh` in the same call.",
    ),
    "no terminal": (
        [
            ("docker exec -it db psql -c 'select 1'", "the input device is not a TTY", 1),
            "docker exec db psql -c 'select 1'",
        ],
        "MissingEnvironment",
        "`docker exec -it` wants a terminal; leave `-it` out.",
    ),
    "a port": (
        [("pnpm dev", "Error: listen EADDRINUSE", 1), "lsof -ti:3000 | xargs kill", "pnpm dev"],
        "Refused",
        "If `pnpm dev` finds its port taken, stop the process that holds it first.",
    ),
    "a commit message": (
        [
            ("git add . && git commit -m 'Add it'", "type may not be empty [type-empty]", 1),
            "git commit -m 'feat: add it'",
        ],
        "Refused",
        "A commitlint hook checks the message of `git commit` here; start the subject with a conventional "
        "type, such as `fix:`.",
    ),
    "GNU sed": (
        [
            ("sed -i '' 's/a/b/' f", "sed: can't read s/a/b/: No such file or directory", 2),
            "sed -i 's/a/b/' f",
        ],
        "WrongPath",
        "`sed -i` here is GNU's, which takes no `''` after `-i`; leave it out.",
    ),
    "a pattern for find": (
        [("find . -name *.py", "find: paths must precede expression: `b.py'", 1), "find . -name '*.py'"],
        "WrongSyntax",
        "The shell expands a pattern before `find` sees it; quote the pattern.",
    ),
    "an open quote": (
        [('echo "hello', "bash: unexpected EOF while looking for matching `\"'", 2), 'echo "hello"'],
        "WrongSyntax",
        "`echo` breaks on a stray quote or bracket; put its argument in a pair of quotes.",
    ),
    "bare brackets": (
        [("echo (hello)", "bash: syntax error near unexpected token `hello'", 2), "echo '(hello)'"],
        "WrongSyntax",
        "`echo` breaks on a stray quote or bracket; put its argument in a pair of quotes.",
    ),
    "an open bracket": (
        [("jq '.a[' f", "jq: error: syntax error, unexpected $end", 3), "jq '.a[]' f"],
        "WrongSyntax",
        "`jq` cannot parse `'.a['`; use `'.a[]'`.",
    ),
    "a glob for grep, which the client takes for no match": (
        [
            ("grep -r a --include=*.go .", "(eval):1: no matches found: --include=*.go", 0),
            "grep -r a --include='*.go' .",
        ],
        "UnmatchedGlob",
        "The shell here is zsh, which aborts a command when an unquoted glob (`*`, `?`, `[…]`) matches "
        "nothing; quote the pattern or path, or look for files with `find`.",
    ),
    "another folder": (
        [("cd site && npm test", "bash: cd: site: No such file or directory", 1), "cd web && npm test"],
        "WrongPath",
        "There is no `site`; use `web`.",
    ),
    "a longer limit": (
        [("make build", "Command timed out after 2m 0s", 143), "timeout 600 make build"],
        "Timeout",
        "`make build` times out here; give it a longer timeout.",
    ),
    "a runner that waits for changes": (
        [("npm test", "Command timed out after 2m 0s", 143), "CI=true npm test"],
        "Timeout",
        "`npm test` times out here; use `CI=true npm test`.",
    ),
    "a search of everything": (
        [("find / -name app.conf", "Command timed out after 2m 0s", 143), "find /etc -name app.conf"],
        "Timeout",
        "`find` over all of `/` times out here; give it a narrower folder.",
    ),
    "a Windows path": (
        [
            ("cd C:\\code\\shop && ls", "bash: cd: C:codeshop: No such file or directory", 1),
            "cd /c/code/shop && ls",
        ],
        "WrongSyntax",
        "The shell here is bash, which drops the backslashes of an unquoted Windows path; quote the path, "
        "or write it with forward slashes.",
    ),
    "a Git Bash path in a script": (
        [
            ("node -e \"require('/c/shop/a.json')\"", "Error: Cannot find module '/c/shop/a.json'", 1),
            "node -e \"require('./a.json')\"",
        ],
        "WrongSyntax",
        "A script given to `node` cannot open Git Bash paths such as `/tmp/…` or `/c/…`; use a relative "
        "path, or one with a drive letter.",
    ),
    "a Windows switch": (
        [("taskkill /F /PID 7", "ERROR: Invalid argument/option - 'F:/'.", 1), "taskkill //F //PID 7"],
        "Unexplained",
        "Git Bash takes `/F` for a path; double the slash, as in `taskkill //F`.",
    ),
    "a package that has the script": (
        [("npm run lint", 'npm error Missing script: "lint"', 1), "npm run lint -w web"],
        "UnknownSubcommand",
        "`npm run lint` is not a script here; use `npm run lint -w web`.",
    ),
    "a flag for a task": (
        [("turbo run lint --fast", "unexpected argument '--fast' found", 1), "turbo run lint -- --fast"],
        "UnknownFlag",
        "`turbo run lint` does not take `--fast` that way; use `turbo run lint -- --fast`.",
    ),
    "another package manager": (
        [("npm ci", "`npm ci` can only install with an existing lock", 1), "pnpm install"],
        "MissingEnvironment",
        "`npm ci` is the wrong package manager here; use `pnpm install`.",
    ),
    "a branch to fetch": (
        [
            ("git diff origin/main", "fatal: 'origin/main': unknown revision or path", 128),
            "git fetch",
            "git diff origin/main",
        ],
        "WrongPath",
        "If `git diff` cannot find `origin/main`, run `git fetch` first.",
    ),
    "another order": (
        [("go build ./a -o out", 'malformed import path "-o"', 1), "go build -o out ./a"],
        "Unexplained",
        "`go build ./a -o out` fails here; use `go build -o out ./a`.",
    ),
    "another notation": (
        [("gofmt -w ./...", "lstat ./...: no such file or directory", 2), "gofmt -w ."],
        "Unexplained",
        "`gofmt -w ./...` fails here; use `gofmt -w .`.",
    ),
}

FAILING_TEST = ("pytest", "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s", 1)
NOT_LEARNED = {
    "another search": [("find / -name a.conf", "Command timed out after 2m 0s", 143), "find . -name b.py"],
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
