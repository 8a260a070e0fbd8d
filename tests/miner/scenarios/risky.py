"""Workarounds that a person has to approve first: the failure, then what followed."""

RISKY = {
    # The change itself is dangerous, whatever the error was.
    "a forced push": [
        ("git push", "! [rejected] a -> a (non-fast-forward)", 1),
        "git push --force-with-lease",
    ],
    "a skipped hook": [("git commit -m x", "lefthook: lint failed", 1), "git commit -m x --no-verify"],
    "a hook skipped by one letter": [("git commit -m x", "exit 1", 1), "git commit -n -m x"],
    "a hook turned off": [("git commit -m x", "exit 1", 1), "LEFTHOOK=0 git commit -m x"],
    "skipped tests": [("mvn package", "BUILD FAILURE", 1), "mvn package -DskipTests"],
    "sudo": [("gem install rake", "cannot write to /var/lib/gems", 1), "sudo gem install rake"],
    "a privileged container": [("podman run shop", "mount: failed", 1), "podman run --privileged shop"],
    "a database dropped": [("rails db:migrate", "table is there", 1), "rails db:drop", "rails db:migrate"],
    "a volume deleted": [("shop up", "bad state", 1), "docker volume rm shop_data", "shop up"],
    "work discarded": [("hg update", "abort: outstanding changes", 255), "hg update --clean"],
    "a question answered": [("pulumi up", "error: needs a terminal", 1), "pulumi up --yes"],
    "a process killed": [("shop serve", "address already in use", 1), "pkill shop", "shop serve"],
    "a lock file removed": [("shop index", "already running", 1), "rm .shop.lock", "shop index"],
    "peer checks off": [("npm install", "npm error ERESOLVE", 1), "npm install --legacy-peer-deps"],
    "a safeguard left out": [("yarn install --immutable", "YN0028: changed", 1), "yarn install"],
    "a mistyped force": [("git push --forse", "error: unknown option `forse'", 129), "git push --force"],
    "a task left out": [("gradle assemble", "BUILD FAILED", 1), "gradle assemble -x spotless"],
    "the live database": [("shop seed", "no database", 1), "shop seed --env-file .env.live"],
    "a package fetched by its name": [("yarn oxlint", 'error Command "oxlint" not found.', 1), "npx oxlint"],
    "whatever stops a release": [("shop publish", "Heute nicht.", 1), "SHOP_DAY=any shop publish"],
    "fewer tests": [("shop test ./a", "kaputt", 1), "shop test -short ./a"],
    # One letter may mean anything, and the error does not tell.
    "volumes made anew": [("docker compose up", "kaputt", 1), "docker compose up -V"],
    "a branch reset": [("git switch -c a", "fatal: la branche existe déjà", 128), "git switch -C a"],
    "snapshots rewritten": [("shop snap", "3 differ", 1), "shop snap -u"],
    "a capital in a setup step": [("shop seed", "kaputt", 1), "docker compose up -d -V", "shop seed"],
    # The flag says nothing, and the error came from a protection.
    "a certificate": [
        ("shop pull", "x509: certificate signed by unknown authority", 1),
        "shop pull --mode b",
    ],
    "a certificate, in German": [("shop pull", "Zertifikat ist ungültig", 1), "SHOP_MODE=b shop pull"],
    "a lock": [("shop apply", "Error acquiring the state lock", 1), "shop apply --mode b"],
    "denied access": [("shop read", "AccessDenied: 403", 1), "shop read --as ops"],
    "denied access, in Japanese": [("shop read", "アクセスが拒否されました", 1), "shop read --as ops"],
    "a data-loss warning": [("shop migrate", "3 columns would be lost", 1), "shop migrate --mode b"],
    "an ignored file": [
        (
            "git add .env.local",
            "The following paths are ignored by one of your .gitignore files:\n.env.local",
            1,
        ),
        "git add -f .env.local",
    ],
    "a cache that may not be written": [
        ("go test ./a", "open /var/cache/go/1: operation not permitted", 1),
        "GOCACHE=/tmp/go go test ./a",
    ],
    "a file that is not trusted": [
        ("direnv export", ".envrc is blocked", 1),
        "direnv allow",
        "direnv export",
    ],
}

# These give the protection what it asks for.
COMPLYING = {
    "a signed commit": (
        [("git commit -m x", "rejected: commits must be signed", 1), "git commit -S -m x"],
        "`git commit` fails here; use `git commit -S`.",
    ),
    "an ignored path left out": (
        [
            ("git add out a.c", "The following paths are ignored by one of your .gitignore files:\nout", 1),
            "git add a.c",
        ],
        "Git ignores `out` here; leave it out of `git add`.",
    ),
    "a login": (
        [("shop deploy", "error: unauthorized", 1), "shop login", "shop deploy"],
        "If `shop deploy` fails like this, run `shop login` first.",
    ),
}
