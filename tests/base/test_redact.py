import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotstove.base.redact import MASK, has_secret, scrub

TAIL = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"
TOKENS = [
    f"{prefix}{TAIL}" for prefix in ("ghp_", "sk-ant-api03-", "xoxb-", "glpat-", "npm_", "sk_live_", "AIza")
]


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *((f"run {token} now", TAIL) for token in TOKENS),
        ("aws --key AKIA" + "IOSFODNN7EXAMPLE", "IOSFODNN7"),
        ("psql postgres://app:hunter2@db/x", "hunter2"),
        ("psql postgres://app:hun@ter2@db/x", "ter2"),
        ("redis://:hunter2@db", "hunter2"),
        (f"git clone https://{TAIL}@example.com/a", TAIL),
        ("API_TOKEN=hunter make", "hunter"),
        ("PGPASSWORD='two words' psql", "words"),
        ("STRIPE_KEY=hunter make", "hunter"),
        ("AWS_SECRET_ACCESS_KEY=abc/def+ghi aws s3 ls", "def+ghi"),
        ("tool --password hunter", "hunter"),
        ("tool --api-key=hunter", "hunter"),
        ('curl -H "Authorization: Bearer hunter" x', "hunter"),
        ("curl -H 'X-Api-Key: hunter2000' x", "hunter2000"),
        ("curl -u ann:hunter https://x", "hunter"),
        ("curl 'https://x/?a=1&access_token=hunter&b=2'", "hunter"),
        ("mysql -u root -phunter db", "hunter"),
        ("docker login -u ann -p hunter", "hunter"),
        ('{"password": "hunter"}', "hunter"),
        ("my password is hunter2000, use it", "hunter2000"),
        ('{"api_key": "abcdefghijklmnopqrstuvwx"}', "abcdefgh"),
        ("curl -H 'X-Api-Key: abcdefghijklmnopqrstuv'", "abcdefgh"),
        ("Bearer abcdefghijklmnopqrstuvwxyz", "abcdefgh"),
        ("Authorization:  Basic aHVudGVy", "aHVudGVy"),
        ("Authorization: hunter2000", "hunter2000"),
        ("password: swordfish", "swordfish"),
        ("psql postgres://app:hun/ter2@db/x", "ter2"),
        (f"curl 'https://x/?key={TAIL}'", TAIL),
        ("PASSWORD='no hunter' ./run", "hunter"),
        ("PASS=hunter ./run", "hunter"),
        ("GITHUB_PAT=hunter make", "hunter"),
        ("Server=db;Pwd=hunter;", "hunter"),
        ("tool --token a-hunter", "hunter"),
        ("echo hunter | docker login -u ann --password-stdin", "hunter"),
        ("echo 'hunter' | sudo -S ls", "hunter"),
        ("ALTER USER ann WITH PASSWORD 'hunter';", "hunter"),
        ("CREATE USER ann IDENTIFIED BY 'hunter';", "hunter"),
        ("openssl enc -pass pass:hunter", "hunter"),
        ("mongosh -u ann -p hunter", "hunter"),
        ("sqlcmd -U sa -P hunter", "hunter"),
        ("arn:aws:iam::123456789012:role/x", "123456789012"),
        ("docker push 123456789012.dkr.ecr.eu-west-1.amazonaws.com/x", "123456789012"),
        ("az vm list --subscription 0b1f6471-1bf0-4dda-aec3-111122223333", "0b1f6471"),
        ("-----BEGIN RSA PRIVATE KEY-----\nMIIEow\n", "MIIEow"),
        ("eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.SflKxwRJSM", "SflKxwRJSM"),
        ("cat /Users/ann/x /home/ann/y", "ann"),
        (r"type C:\Users\ann\x", "ann"),
        ("ls /c/Users/ann/x", "ann"),
        ("ls /mnt/c/Users/ann /var/home/ann", "ann"),
        (r"type C:\Users\Ann Lee\x", "Lee"),
        (r'{"cwd": "C:\\Users\\ann\\x"}', "ann"),
        (r"\\wsl$\Ubuntu\home\ann\x", "ann"),
        ("cc -I/home/ann/include file:///Users/ann/x", "ann"),
        ("The password is swordfish.", "swordfish"),
        ("The password is `correct horse`", "horse"),
        ("POSTGRES_PASSWORD=postgres", "postgres"),
        ("password: |\n  hunter2000\n", "hunter"),
        ("- name: DB_PASSWORD\n  value: hunter", "hunter"),
        ("Use Zq8Xv3Kp9W as the password.", "Zq8"),
        ("cat ~/.claude/projects/-Users-ann-shop/x", "ann"),
    ],
)
def test_removed(text, secret):
    assert secret not in scrub(text)
    assert scrub(scrub(text)) == scrub(text)


@pytest.mark.parametrize(
    "text",
    [
        "Set GITHUB_TOKEN=$(gh auth token) first.",
        'curl -H "Authorization: Bearer $TOKEN"',
        "Pass `--token <token>`.",
        "Pass --token or the call fails.",
        "Pass `--token` to it.",
        "SyntaxError: Unexpected token: here",
        "Sign the token with RS256.",
        "The token is HS256-signed.",
        "The token is refreshed hourly.",
        "Use task-runner-with-a-long-name-1.",
        "Edit src/home/page.tsx and app/users/list.py.",
        "GET /users/42 needs a login.",
        "session 03b12403-1231-4104-ba7e-d3899683e9d0 toolu_52fde5d3ec69446ba787254c",
        "git show 4b825dc642cb6eb9a060e54bf8d69288fbee4904",
        "ssh://git@example.com:22/a",
        "Pass --token explicitly.",
        "--api-key must come first.",
        "Run it with --skip-auth under test.",
        "Set SKIP_AUTH=1 and persist-credentials=false.",
        "fetch(url, credentials='include')",
        "Set PASSWORD_FILE=/run/secrets/db and GOOGLE_APPLICATION_CREDENTIALS=./key.json.",
        "Use --private-key ~/.ssh/deploy and TOKEN=... there.",
        "Set SORT_KEY=name.",
        "Authorization: use the middleware.",
        "Send the Authorization: Bearer header.",
        "http://localhost:3000?to=a@example.com http://localhost:5173/@vite/client",
        "docker run -u 1000:1000 curlimages/curl",
        "docker run --name mysql -p3306:3306 db",
        "After login, run mkdir -p build.",
        "gh auth login -p ssh",
        "docker build --secret id=npmrc,src=.npmrc .",
        "The cache key build-linux-x86_64-v3 must change.",
        "use-sk-learn-pipelines-here-ae4abcd1",
        "GET /home/feed",
        "POST /home/uploads returns 404.",
        'Redirect to /home/welcome, not <a href="/home/start">.',
        "/home/index.html /home/:id /Users/42 /Users/Shared/x /home/$USER/x",
        "docker run -v .:/home/node/app -v cache:/root/.cache web",
        "/home/runner/work/shop/shop",
        "The password is required.",
        "The password is in the vault.",
        "The password is `$DB_PASSWORD`, and the token is `GITHUB_TOKEN`.",
        "The password is hashed with argon2id.",
        "password: string;",
        "login(user=user, password=password, token=os.environ['T'], api_key=get_key())",
        'TOKEN="${GH_TOKEN}" API_KEY=${{ secrets.KEY }} SECRET=`pass show db` PWD=/srv',
        "SyntaxError: Unexpected token 'export'",
        "--- PASS: TestParseV2 (0.01s)",
        "PASS=17 ERROR=0",
        "x" * 301,
        "zq" * 40,
        'curl -u "admin:$PW" "$BASE/api/v1/runs?limit=5"',
        "private_key=base64.standard_b64encode(der)",
        "token = " + "averylongplainword" * 8,
        "The token limit is 200000.",
        "ssh -p 2222 host; psql -p 5432; mkdir -p a; mysql -u root -p shop",
        "sshpass -e ssh -p 2222 host",
        "useInfiniteQueryWithSuspenseV2 TestHTTP2ServerTLS13Handshake x86_64-unknown-linux-gnu",
        "pytest --max-tokens=100 --passWithNoTests src",
    ],
)
def test_kept(text):
    assert scrub(text) == text
    assert not has_secret(text)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("The password is `hunter2`.", "The password is `[redacted]`."),
        ("Run `API_TOKEN=hunter2 make`, then push.", "Run `API_TOKEN=[redacted] make`, then push."),
        ("(with API_TOKEN=hunter2).", "(with API_TOKEN=[redacted])."),
        ("TOKEN=hunter2 && make; ls", "TOKEN=[redacted] && make; ls"),
        ('{"password": "hunter", "port": 1}', '{"password": "[redacted]", "port": 1}'),
        ('["TOKEN=hunter","B=1"]', '["TOKEN=[redacted]","B=1"]'),
        ("https://x/?token=hunter&page=2", "https://x/?token=[redacted]&page=2"),
        ("Pwd=hunter;User Id=ann", "Pwd=[redacted];User Id=ann"),
        ("sshpass -p hunter ssh -p 22 db", "sshpass -p [redacted] ssh -p 22 db"),
        ("It is in /Users/ann.", "It is in ~."),
    ],
)
def test_what_surrounds_a_secret_stays(text, clean):
    assert scrub(text) == clean


@pytest.mark.parametrize("own", ["/root", "/home/ubuntu", "/srv/people/ann"])
def test_this_home_is_removed_whatever_its_name(own, monkeypatch):
    monkeypatch.setenv("HOME", own)
    assert scrub(f"cd {own}/shop; ls {own} src/root/a") == "cd ~/shop; ls ~ src/root/a"


def test_this_home_becomes_a_tilde(home):
    assert scrub(f"cat {home}/notes") == "cat ~/notes"


@given(st.text(), st.sampled_from(TOKENS), st.text())
def test_a_token_is_removed_whatever_surrounds_it(before, token, after):
    clean = scrub(f"{before} {token} {after}")
    assert TAIL not in clean
    assert MASK in clean
    clean.encode()
