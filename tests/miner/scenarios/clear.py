"""Mistakes whose error blames what the fix changed, so that one session is enough."""

from tests.miner.sessions import missing

CLEAR = {
    "a program that only one package has": (
        [("npx vitest run", "sh: vitest: command not found", 127), "pnpm --filter web exec vitest run"],
        "`npx vitest` is not found at the repo root; use `pnpm --filter web exec vitest`.",
    ),
    "an interpreter at another path": (
        [
            ("env/bin/python -m tox", "bash: env/bin/python: No such file or directory", 127),
            "env/Scripts/python -m tox",
        ],
        "`env/bin/python` is not found here; use `env/Scripts/python`.",
    ),
    "a package with its scope": (
        [
            ("nx run-many --projects=ui", "No package found with name 'ui'", 1),
            "nx run-many --projects=@shop/ui",
        ],
        "`nx run-many` rejects `ui` in `--projects` here; use `@shop/ui`.",
    ),
    "a BSD flag that the agent replaced with a weaker one": (
        [("cat -A a.txt", "cat: illegal option -- A", 1), "cat -v a.txt"],
        "`cat` has no `-A` here; drop it and use `-vet`.",
    ),
    "a variable in a flag's place": (
        [
            ("git cherry-pick --continue --quiet-edit", "error: unknown option `quiet-edit'", 129),
            "GIT_EDITOR=true git cherry-pick --continue",
        ],
        "`git cherry-pick` has no `--quiet-edit` here; drop it and use `GIT_EDITOR=true`.",
    ),
    "a program in a script's place keeps its options": (
        [("npm run types", 'npm error Missing script: "types"', 1), "npx tsc --noEmit -p web/tsconfig.json"],
        "`npm run types` is not a script here; use `npx tsc --noEmit -p web/tsconfig.json`.",
    ),
    "python3": (
        [("python app.py", missing("python"), 127), "python3 app.py"],
        "`python` is not found here; use `python3`.",
    ),
    "pnpm": ([("npm run build", missing("npm"), 127), "pnpm build"], "`npm` is not found here; use `pnpm`."),
    "uv run": (
        [("pytest tests -q", missing("pytest"), 127), "ls", "uv run pytest tests -q"],
        "`pytest` is not found here; use `uv run pytest`.",
    ),
    "uv run for a module": (
        [
            ("python3 -m pytest -x 2>&1 | tail", "/usr/bin/python3: No module named pytest", 0),
            "uv run pytest",
        ],
        "`python3 -m pytest` cannot find a module here; use `uv run pytest`.",
    ),
    "uv run for an inline script": (
        [
            ("python3 -c 'import yaml'", "ModuleNotFoundError: No module named 'yaml'", 1),
            "uv run python -c 'import yaml'",
        ],
        "`python3` cannot find a module here; use `uv run python`.",
    ),
    "an extra": (
        [("uv run pytest", "error: Failed to spawn: `pytest`", 2), "uv run --extra dev pytest"],
        "`uv run pytest` is not found here; use `uv run --extra dev pytest`.",
    ),
    "a virtual environment's program": (
        [("ruff check .", missing("ruff"), 127), ".venv/bin/ruff check ."],
        "`ruff` is not found here; use `.venv/bin/ruff`.",
    ),
    "activation": (
        [("pytest", missing("pytest"), 127), "source .venv/bin/activate && pytest"],
        "`pytest` is not found here; run `source .venv/bin/activate` first, in the same call.",
    ),
    "uv pip": (
        [("pip install rich", "error: externally-managed-environment", 1), "uv pip install rich"],
        "`pip install` may not change the system's Python here; use `uv pip install`.",
    ),
    "uv add": (
        [("pip install rich", missing("pip"), 127), "uv add rich"],
        "`pip` is not found here; use `uv add`.",
    ),
    "a variable": (
        [("pytest", "E   ModuleNotFoundError: No module named 'shop'", 2), "PYTHONPATH=src pytest"],
        "`pytest` cannot find a module here; use `PYTHONPATH=src pytest`.",
    ),
    "a script that is not executable": (
        [("./build.sh", "bash: ./build.sh: Permission denied", 126), "bash build.sh"],
        "`./build.sh` is denied permission here; use `bash`.",
    ),
    "no timeout": (
        [("timeout 60 go test ./...", "(eval):1: command not found: timeout", 127), "go test ./..."],
        "`timeout` is not found here; drop it, and limit the run with the tool's own timeout or in the "
        "background.",
    ),
    "compose": (
        [("docker-compose up -d", missing("docker-compose"), 127), "docker compose up -d"],
        "`docker-compose` is not found here; use `docker compose`.",
    ),
    "a path to export": (
        [("cargo test", missing("cargo"), 127), 'export PATH="$HOME/.cargo/bin:$PATH" && cargo test'],
        "`cargo` is not found here; use `PATH=$HOME/.cargo/bin:$PATH cargo`.",
    ),
    "grep for rg": (
        [("rg TODO src", missing("rg"), 127), "grep -rn TODO src"],
        "`rg` is not found here; use `grep`.",
    ),
    "a flag replaced": (
        [("gh pr diff 71 --stat", "unknown flag: --stat", 1), "gh pr diff 71 --name-only"],
        "`gh pr diff` has no `--stat` here; drop it and use `--name-only`.",
    ),
    "a flag behind a pipe": (
        [
            ("cd app && tool sync --fast 2>&1 | tail", "error: unknown option '--fast'", 0),
            "tool sync --quick",
        ],
        "`tool sync` has no `--fast` here; drop it and use `--quick`.",
    ),
    "a flag left out": (
        [("pytest --timeout=60", "pytest: error: unrecognized arguments: --timeout=60", 4), "pytest -q"],
        "`pytest` has no `--timeout` here; drop it.",
    ),
    "a flag in a cluster": (
        [("grep -oP 'a+' f", "grep: invalid option -- P\nusage: grep", 2), "grep -oE 'a+' f"],
        "`grep` has no `-P` here; drop it and use `-oE`.",
    ),
    "a flag for the test binary": (
        [
            ("cargo test --nocapture", "error: unexpected argument '--nocapture' found", 1),
            "cargo test -- --nocapture",
        ],
        "`cargo test` does not take `--nocapture` in that position here; order its arguments as in `cargo"
        " test -- --nocapture`.",
    ),
    "a flag out of order": (
        [
            ("git diff a.go --stat", "fatal: option '--stat' must come before non-option arguments", 128),
            "git diff --stat a.go",
        ],
        "`git diff` does not take `--stat` in that position here; order its arguments as in `git diff "
        "--stat …`.",
    ),
    "two test filters": (
        [("cargo test parse lex", "error: unexpected argument 'lex' found", 1), "cargo test -- parse lex"],
        "`cargo test` takes no extra arguments (such as paths, or a second filter) here; order its "
        "arguments as in `cargo test -- …`.",
    ),
    "a path for a diff": (
        [("gh pr diff 7 -- a.go", "accepts at most 1 arg(s), received 2", 1), "gh pr diff 7 | head"],
        "`gh pr diff` takes no extra arguments (such as paths, or a second filter) here; drop them, and "
        "run it once for each or filter the output.",
    ),
    "no library": (
        [("cargo test --lib", "error: no library targets found in package `shop`", 101), "cargo test"],
        "`cargo test` finds no library to test with `--lib` here; drop it.",
    ),
    "a package name": (
        [
            ("cargo test -p core", "error: package ID specification `core` did not match any packages", 101),
            "cargo test -p shop-core",
        ],
        "`cargo test` rejects `core` in `-p` here; use `shop-core`.",
    ),
    "a JSON field": (
        [
            ("gh pr checks 3 --json name,status", 'Unknown JSON field: "status"', 1),
            "gh pr checks 3 --json name,state",
        ],
        "`gh pr checks` rejects `status` in `--json` here; use `state`.",
    ),
    "build tags": (
        [
            ("go test ./e2e", "package shop/e2e: build constraints exclude all Go files in e2e", 1),
            "go test -tags e2e ./e2e",
        ],
        "`go test ./e2e` needs a build tag here; use `go test ./e2e -tags e2e`.",
    ),
    "a subcommand": (
        [("cargo nextest run", "error: no such command: `nextest`", 101), "cargo test"],
        "`cargo nextest` is not a command here; use `cargo test`.",
    ),
    "a script": (
        [("npm run typecheck", 'npm error Missing script: "typecheck"', 1), "npm run", "npm run type-check"],
        "`npm run typecheck` is not a script here; use `npm run type-check`.",
    ),
    "a target": (
        [("make check", "make: *** No rule to make target 'check'.  Stop.", 2), "cat Makefile", "make test"],
        "`make check` is not a target here; use `make test`.",
    ),
    "a wrapper to drop": (
        [("wrap npm test", "error: unrecognized subcommand 'npm'", 2), "npm test"],
        "`wrap npm` is not a command here; drop `wrap` and run `npm` directly.",
    ),
    "a cd": (
        [
            ("cargo build", "error: could not find `Cargo.toml` in `$ROOT`", 101),
            "cd engine && cargo build",
        ],
        "`cargo build` finds no project at the repo root; run it from `engine` "
        "or whichever package you work on.",
    ),
    "the trunk": (
        [
            ("git log main..HEAD", "fatal: ambiguous argument 'main..HEAD': unknown revision or path", 128),
            "git log master..HEAD",
        ],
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
        "Git ignores `dist` here; leave it out of `git add`.",
    ),
    "no upstream": (
        [
            ("git push", "fatal: The current branch topic has no upstream branch.", 128),
            "git push -u origin topic",
        ],
        "`git push` fails on a branch that has no upstream; use `git push -u origin <branch>`.",
    ),
    "a deprecated API": (
        [
            ("gh pr edit 9 --body hi", "GraphQL: Boards are old, and this is being deprecated", 1),
            "gh api repos/o/r/pulls/9 -X PATCH -f body=hi",
        ],
        "`gh pr edit` fails on a deprecated API here; use `gh api -X PATCH`.",
    ),
    "an install": (
        [("npm test", "sh: 1: vitest: not found", 127), "npm ci", "npm test"],
        "If `npm test` cannot find a program that it needs, run `npm ci` first.",
    ),
    "a service": (
        [
            ("make test", "dial tcp 127.0.0.1:5432: connection refused", 2),
            "docker compose up -d db",
            "make test",
        ],
        "If `make test` cannot reach a service that it needs, run `docker compose up -d db` first.",
    ),
    "BSD sed": (
        [("sed -i 's/a/b/' f.go", 'sed: 1: "f.go": invalid command code f', 1), "sed -i '' 's/a/b/' f.go"],
        "`sed` here is BSD's, whose `-i` needs a suffix; use `sed -i ''`.",
    ),
    "brackets in a path": (
        [
            ("git add app/[id]/a.tsx", "(eval):1: no matches found: app/[id]/a.tsx", 1),
            "git add 'app/[id]/a.tsx'",
        ],
        "The shell here is zsh, which aborts a command when an unquoted glob (`*`, `?`, `[…]`) matches "
        "nothing; quote the pattern, path or URL, or look for files with `find`.",
    ),
    "a row of equals signs": (
        [("ls a; echo ====; ls b", "(eval):1: === not found", 1), "ls a; echo '===='; ls b"],
        "The shell here is zsh, which fails on an unquoted word that starts with `=`, as in `echo ===`; "
        "quote it.",
    ),
    "a reserved variable": (
        [
            ("status=$(git status); echo $status", "(eval):1: read-only variable: status", 1),
            "s=$(git status); echo $s",
        ],
        "The shell here is zsh, where the variable `status` is read-only; use another name.",
    ),
    "python behind a launcher": (
        [("python -m pytest -q", missing("python"), 127), "uv run pytest -q"],
        "`python -m pytest` is not found here; use `uv run pytest`.",
    ),
    "an unknown wrapper": (
        [("cargo build", missing("cargo"), 127), "nix develop -c cargo build"],
        "`cargo` is not found here; use `nix develop -c cargo`.",
    ),
    "a wrapper that takes a string": (
        [("cargo build", missing("cargo"), 127), "nix-shell --run 'cargo build'"],
        "`cargo` is not found here; use `nix-shell --run …`.",
    ),
    "an evaluated activation": (
        [("go test ./...", missing("go"), 127), 'eval "$(mise activate bash)" && go test ./...'],
        '`go` is not found here; run `eval "$(mise activate bash)"` first, in the same call.',
    ),
    "an install that names the missing program": (
        [("pytest", missing("pytest"), 127), "pip install pytest", "pytest"],
        "If `pytest` is not found, run `pip install pytest` first.",
    ),
    "another tool that has the flag": (
        [("gh pr diff 3 --stat", "unknown flag: --stat", 1), "git diff main...HEAD --stat"],
        "`gh pr diff` has no `--stat` here; drop it, or use `git diff`.",
    ),
    "a recipe": (
        [("just lint", "error: Justfile does not contain recipe `lint`.", 1), "just --list", "just check"],
        "`just lint` is not a target here; use `just check`.",
    ),
    "a feature that is named like its test": (
        [
            ("cargo test --test e2e", "error: target `e2e` requires the features: `e2e`", 101),
            "cargo test --features e2e --test e2e",
        ],
        "`cargo test --test e2e` needs a feature turned on here; use `cargo test --test e2e --features e2e`.",
    ),
    "a test target": (
        [
            ("cargo test -p shop --test it", "error: no test target named `it` in `shop` package", 101),
            "cargo test -p shop --test e2e",
        ],
        "`cargo test` rejects `it` in `--test` here; use `e2e`.",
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
        "`cargo test` rejects `full` in `--features` here; drop it or use another.",
    ),
    "the race detector": (
        [
            ("go test -race ./a", "go: -race requires cgo; enable cgo by setting CGO_ENABLED=1", 2),
            "CGO_ENABLED=1 go test -race ./a",
        ],
        "`go test -race` needs cgo here; use `CGO_ENABLED=1 go test`.",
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
        "`go test` on single files misses the rest of their package; give it the package's folder, and "
        "`-run`.",
    ),
    "a task": (
        [("task lint", 'task: Task "lint" does not exist', 200), "task check"],
        "`task lint` is not a task here; use `task check`.",
    ),
    "a filter that exits with 0": (
        [
            ("pnpm --filter site test", 'No projects matched the filters in "$ROOT"', 0),
            "pnpm --filter @shop/web test",
        ],
        "`pnpm` rejects `site` in `--filter` here; use `@shop/web`.",
    ),
    "a negated flag": (
        [("eslint --no-eslintrc a.js", "Invalid option '--eslintrc'", 2), "eslint --no-config-lookup a.js"],
        "`eslint` has no `--no-eslintrc` here; drop it and use `--no-config-lookup`.",
    ),
    "a flag that does not exist": (
        [("poetry lock --no-update", 'The option "--no-update" does not exist', 1), "poetry lock"],
        "`poetry lock` has no `--no-update` here; drop it.",
    ),
    "flags that exclude each other": (
        [
            ("gh api a --slurp --jq .", "the `--slurp` option is not supported with `--jq`", 1),
            "gh api a --jq .",
        ],
        "`gh api a --jq` rejects `--slurp` here; drop it.",
    ),
    "a fix in a chain that fails later": (
        [
            ("python a.py", "/bin/bash: line 1: python: command not found", 127),
            ("python3 a.py && git add out", "fatal: pathspec 'out' did not match any files", 128),
        ],
        "`python` is not found here; use `python3`.",
    ),
    "activation, and another name for python": (
        [("python3 a.py", "No module named 'rich'", 1), "source .venv/bin/activate && python a.py"],
        "`python3` cannot find a module here; run `source .venv/bin/activate` first, in the same call.",
    ),
    "a version manager": (
        [
            ("npm test", "/bin/bash: line 1: npm: command not found", 127),
            "source ~/.nvm/nvm.sh && nvm use 22 && npm test",
        ],
        "`npm` is not found here; run `source ~/.nvm/nvm.sh` first, in the same call.",
    ),
    "no terminal": (
        [
            ("docker exec -it db psql -c 'select 1'", "the input device is not a TTY", 1),
            "docker exec db psql -c 'select 1'",
        ],
        "`docker exec` wants a terminal with `-it` here; drop it.",
    ),
    "a commit message": (
        [
            ("git add . && git commit -m 'Add it'", "type may not be empty [type-empty]", 1),
            "git commit -m 'feat: add it'",
        ],
        "A commitlint hook checks the message of `git commit` here; start the subject with a conventional"
        " type, such as `fix:`.",
    ),
    "GNU sed": (
        [
            ("sed -i '' 's/a/b/' f", "sed: can't read s/a/b/: No such file or directory", 2),
            "sed -i 's/a/b/' f",
        ],
        "`sed` here is GNU's, which takes no `''` after `-i`; leave it out.",
    ),
    "a pattern for find": (
        [("find . -name *.py", "find: paths must precede expression: `b.py'", 1), "find . -name '*.py'"],
        "The shell expands an unquoted pattern before `find` sees it; quote the pattern.",
    ),
    "a glob for grep, which the client takes for no match": (
        [
            ("grep -r a --include=*.go .", "(eval):1: no matches found: --include=*.go", 0),
            "grep -r a --include='*.go' .",
        ],
        "The shell here is zsh, which aborts a command when an unquoted glob (`*`, `?`, `[…]`) matches "
        "nothing; quote the pattern, path or URL, or look for files with `find`.",
    ),
    "a Windows path": (
        [
            ("cd C:\\code\\shop && ls", "bash: cd: C:codeshop: No such file or directory", 1),
            "cd /c/code/shop && ls",
        ],
        "The shell here is bash, which drops the backslashes of an unquoted Windows path; quote the path,"
        " or write it with forward slashes.",
    ),
    "a Git Bash path in a script": (
        [
            ("node -e \"require('/c/shop/a.json')\"", "Error: Cannot find module '/c/shop/a.json'", 1),
            "node -e \"require('./a.json')\"",
        ],
        "A script given to `node` cannot open Git Bash paths such as `/tmp/…` or `/c/…`; use a relative "
        "path, or one with a drive letter.",
    ),
    "a Windows switch": (
        [("taskkill /F /PID 7", "ERROR: Invalid argument/option - 'F:/'.", 1), "taskkill //F //PID 7"],
        "Git Bash takes a switch such as `/F` for a path; double the slash, as in `//F`.",
    ),
    "a package that has the script": (
        [("npm run lint", 'npm error Missing script: "lint"', 1), "npm run lint -w web"],
        "`npm run lint` is not a script here; use `npm run lint -w web`.",
    ),
    "a flag for a task": (
        [("turbo run lint --fast", "unexpected argument '--fast' found", 1), "turbo run lint -- --fast"],
        "`turbo run lint` does not take `--fast` in that position here; order its arguments as in `turbo "
        "run lint -- --fast`.",
    ),
}
