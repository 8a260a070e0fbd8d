"""Mistakes whose error is unknown or loose, so that it takes the same fix in two sessions."""

from tests.miner.sessions import missing

REPEATED = {
    "another program for the same file": (
        [("sassc main.scss", "Das hat nicht geklappt.", 1), "sass main.scss"],
        "`sassc` fails here; use `sass`.",
    ),
    "an unknown error behind a pipe": (
        [
            ("shop scan 2>&1 | tail", "Unable to hold the index in memory", 0),
            ("shop scan --heap=2G 2>&1 | tail", "Done", 0),
        ],
        "`shop scan` fails here; use `shop scan --heap=2G`.",
    ),
    "a wrapper that is not known as one": (
        [("rspec spec", "Could not load the gems", 1), "rbx with rspec spec"],
        "`rspec spec` fails here; use `rbx with rspec spec`.",
    ),
    "a script's subcommand": (
        [("node cli.js build", "Das hat nicht geklappt.", 1), "node cli.js build --target=web"],
        "`node cli.js build` fails here; use `node cli.js build --target=web`.",
    ),
    "a launcher on another host": (
        [("ssh box rake stats", "Das hat nicht geklappt.", 1), "ssh box bundle exec rake stats"],
        "Through `ssh`, `rake stats` fails; use `bundle exec rake stats`.",
    ),
    "an exported variable": (
        [("ant jar", "Das hat nicht geklappt.", 1), "export ANT_HOME=/opt/ant && ant jar"],
        "`ant jar` fails here; use `ANT_HOME=/opt/ant ant jar`.",
    ),
    "a bad value for a program that is being written": (
        [("cargo run -- --as yml", "error: invalid value 'yml' for '--as'", 2), "cargo run -- --as yaml"],
        "`cargo run` rejects `yml` in `--as` here; use `yaml`.",
    ),
    "pnpm, with an error that no sign knows": (
        [("npm install", "npm error Cannot read properties of null", 1), "pnpm install"],
        "`npm install` fails here; use `pnpm`.",
    ),
    "a variable, with an error that no sign knows": (
        [("go build ./...", "ld: symbol(s) absent", 1), "CGO_ENABLED=0 go build ./..."],
        "`go build` fails here; use `CGO_ENABLED=0 go build`.",
    ),
    "chmod": (
        [("./build.sh", "bash: ./build.sh: Permission denied", 126), "chmod +x build.sh && ./build.sh"],
        "If `./build.sh` is denied permission, run `chmod +x build.sh` first.",
    ),
    "a task runner": (
        [("golangci-lint run ./...", missing("golangci-lint"), 127), "which golangci-lint", "make lint"],
        "`golangci-lint` is not found here; use `make lint`.",
    ),
    "another test runner": (
        [("npx jest src/a.test.ts", "Jest encountered a token", 1), "npx vitest run src/a.test.ts"],
        "`npx jest` fails here; use `npx vitest run`.",
    ),
    "a cd, with an error that no sign knows": (
        [("make test", "boom", 2), "cd api && make test"],
        "`make test` fails at the repo root; run it from `api`.",
    ),
    "a path that is relative to a package": (
        [
            ("pnpm -F web test apps/web/a.test.ts", "No test files found, exiting with code 1", 1),
            "pnpm -F web test a.test.ts",
        ],
        "`pnpm test` fails with `apps/web/a.test.ts` for `-F web`; use `a.test.ts`.",
    ),
    "a path": (
        [("cat conf/app.yml", "cat: conf/app.yml: No such file or directory", 1), "cat config/app.yml"],
        "There is no `conf/app.yml`; use `config/app.yml`.",
    ),
    "generated code": (
        [
            ("go build ./...", "web/embed.go:5:12: pattern dist: no matching files found", 1),
            "make assets",
            "go build ./...",
        ],
        "If `go build` lacks something that must be installed or built, run `make assets` first.",
    ),
    "the script, not the built-in runner": (
        [("bun test", "ReferenceError: document is undefined", 1), "bun run test"],
        "`bun test` fails here; use `bun run test`.",
    ),
    "a column": (
        [
            ("sqlite3 a.db 'select made from t'", "Error: in prepare, no such column: made", 1),
            "sqlite3 a.db .schema",
            "sqlite3 a.db 'select made_at from t'",
        ],
        "`sqlite3` rejects `made` here; use `made_at`.",
    ),
    "watch mode": (
        [("npx vitest", "Command timed out after 2m 0s", 143), "npx vitest run"],
        "`npx vitest` times out here; use `npx vitest run`.",
    ),
    "a command that the error asks for": (
        [("shop serve", "The schema is old: run `shop upgrade`", 1), "shop upgrade", "shop serve"],
        "If `shop serve` fails like this, run `shop upgrade` first.",
    ),
    "tests that must not run in parallel": (
        [("cargo test", "test result: FAILED. 1 failed", 101), "cargo test -- --test-threads=1"],
        "`cargo test` fails here; use `cargo test -- --test-threads=1`.",
    ),
    "a runner that waits for changes": (
        [("npm test", "Command timed out after 2m 0s", 143), "CI=true npm test"],
        "`npm test` times out here; use `CI=true npm test`.",
    ),
    "another order": (
        [("go build ./a -o out", 'malformed import path "-o"', 1), "go build -o out ./a"],
        "If `go build` fails like this, order its arguments as in `go build -o …`.",
    ),
}
