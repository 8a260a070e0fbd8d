import pytest

from hotstove.common.privacy import Withheld, check_lessons, privacy_check_for
from hotstove.core import editing
from hotstove.core.lesson import Evidence, Match, Trigger
from hotstove.core.storage.projects import open_store
from hotstove.features.harvest.settings import HarvestSettings
from tests.support import git

BLOCKED = {
    "a host": [
        "Ask db.internal first.",
        "See https://wiki.acme.rs/page",
        "curl http://buildbox/health",
        "It is on buildbox:8080",
        "ssh gpu-07 and retry",
        "Use EXAMPLE.COM.",
        "jenkins.acme.de is slow",
        "db01.east.acme refuses",
        "Any *.acme.com name",
        "https://github.com.evil.example/x",
        "notgithub.com has it",
        "https://github.com/login?next=https://sso.acme.com/",
        "secret.docs.tool.dev is no docs page",
        "ｄｂ．ｉｎｔｅｒｎａｌ",
        "db.inter\u200bnal",
        "先连接db.internal再运行",
        "münchen.de",
        "api-staging.acme.cc",
        "**acme.io**",
        "_acme.io_",
        "https://github.com/x,http://buildbox/y",
        "|https://github.com/x|db.internal|",
        "[a](https://github.com/x?to=http://buildbox)",
        "wiki.acme.is",
        "ask api.acme.id",
        "ci.acme.build fails",
        "buildbox:443",
        "psql -h prod-db-01",
        "PGHOST=db01",
        "ip-10-0-0-1",
        r"grep db\.internal",
        "xn--80a1acny.xn--p1ai",
    ],
    "an IP or hardware address": [
        "Use 10.0.0.12.",
        "ip=192.168.1.5:22",
        "fe80::1ff:fe23:4567:890a is it",
        "[2001:db8::1]:443",
        "3c:22:fb:01:02:03",
        "dead:beef::cafe",
        "https://github.com/x/10.0.0.1",
    ],
    "a git remote": [
        "github.com-work:acme/tool",
        "git@github.com:other/thing.git",
        "clone https://github.com/other/thing.git",
        "ssh://github.com/other/thing",
    ],
    "an e-mail address or login": ["Mail ann@acme.com.", "deploy@bastion", "ann%40acme.com", "a@163.com"],
    "an absolute path": [
        "Read /etc/hosts",
        "in `/srv/x`",
        "Not /opt.",
        "PATH=/custom/bin",
        "PATH=$PATH:/custom/bin",
        "cc -I/custom/include",
        "(/projects/x)",
        "/secrets.txt",
        r"C:\build\out",
        "d:/build",
        r"\\fileserver\share\x",
        r"\\?\UNC\fileserver",
        "//fileserver/share",
        "~/clients/acme",
        "~ann/notes",
        "file:///srv/x",
        "请读取/etc/hosts",
        "/données/été",
        "**/srv/x**",
        "_/srv/x_",
        "${DIR:-/srv/x}",
        "cd /acme",
        '"/My Files/x"',
        r"\\\\fileserver\\share",
        "https://github.com/x#/srv/y",
    ],
    "a secret": [
        "ghp_" + "a1" * 18,
        "API_KEY=hunter2hunter2",
        "use Zx8Kq2Lm9Pw4Rt7Yv1Bn5Cd3Fg6Hj0AsQe",
        "see share/k7xq2mzv9pwj4tyb1ncd3fgh6rj0asqe.json",
        "send session_Zx8Kq2Lm9Pw4Rt7Yv1Bn5Cd3Fg6Hj0AsQe",
    ],
}
PASSED = [
    "Update AGENTS.md for 3.11 and/or 3.12.",
    "Run ./scripts/deploy.sh, then src/app/main.py and ../lib/x.rs.",
    "See https://github.com/acme/tool/issues/12 and github.com/acme/tool.",
    "See https://docs.tool.dev/guide/setup.html.",
    "os.path.join, user.id, logger.info, Node.js, package.json and learn.maxInject",
    "Keep .env.local and settings.local.json out; run foo.test.ts, e.g. twice, i.e. again.",
    "Run /learn or /tool:review, not CI/CD, `a`/`b` or 1/2.",
    "actions/checkout@v4, left-pad@1.3.0, react@latest, @types/node, `@property`, HEAD@{1}",
    "std::fs::read, Face::add, items[::2], 12:30:45, a.py:42, node:20, python:3.11",
    r"Match \d+\.\d+ and \n; // is a comment; s/a/b/; **/*.py; </div>; $(pwd)/x; $HOME/x",
    "Version 1.2.3+g3f2a9c1 fixes 0123456789abcdef0123456789abcdef01234567.",
    "Dockerfile.dev, deploy.prod.sh, process.env.CI, React.FC, torch.nn, math.pi, socket.io, req.user.id",
    "checkout@a1b2c3d, node@lts, node:22, timeout:5000, ~10/s, **/lib/** and */tests/*",
    "https://github.com/acme/tool/blob/main/a.py#L4, https://github.com/acme/tool/issues?q=is:open",
    "Prefer TLS_DH_anon_WITH_CAMELLIA_256_CBC_SHA256.",
    "Shopping is no workshop. Export $TOKEN first. Never edit .git/config or src/x/.git.",
]


@pytest.fixture(params=["public", "team"])
def screen(request, store):
    store.config[HarvestSettings].docs_domain = "https://Docs.Tool.dev/"
    return privacy_check_for(store, request.param)


@pytest.mark.parametrize("kind", BLOCKED)
def test_blocks(screen, kind):
    assert [text for text in BLOCKED[kind] if kind not in screen.reasons(text)] == []


def test_passes_ordinary_prose(screen):
    assert [hit for text in PASSED for hit in screen.check(text)] == []


def test_only_the_public_is_denied_the_project_and_what_every_machine_has(project):
    git(project, "remote", "add", "origin", "git@github.com:acme/web-shop.git")
    git(project, "remote", "add", "fork", "https://github.com/ann/fork")
    store = open_store(str(project))
    texts = [
        "In Web_Shop, wait.",
        "WebShopService",
        "webshop",
        "See ann/fork",
        "Ask @ann",
        "TOKEN=[redacted]",
    ]
    texts += ["http://localhost:3000/x", "127.0.0.1", "2>/dev/null"]
    assert [text for text in texts if not privacy_check_for(store, "public").check(text)] == []
    assert privacy_check_for(store, "team").reasons(*texts) == []
    assert privacy_check_for(store, "team").reasons(store.project.key) == ["the project's key"]


def test_blocks_this_user_and_machine(project, store, monkeypatch):
    git(project, "config", "user.name", "Zoë Quist")
    monkeypatch.setenv("LOGNAME", "zquist")
    monkeypatch.setattr("socket.gethostname", lambda: "tinkerbox.lan")
    screen = privacy_check_for(store, "team")
    found = [screen.reasons(text) for text in ("Ask ZOË QUIST", "as zquist", "on Tinkerbox")]
    assert found == [["a person"], ["a person"], ["this machine"]]


def test_a_hit_never_quotes_a_secret(screen):
    assert [str(hit) for hit in screen.check("https://ann:hunter2@acme.com/x")] == ["a secret"]


def test_a_detail_is_dropped_but_advice_or_a_match_withholds_the_lesson(screen):
    always = Trigger(on=["session-start"])
    evidence = [Evidence("pr", "4"), Evidence("command", "cat /etc/x")]
    detail = editing.new_lesson("Wait.", always, failure="db.internal was down", evidence=evidence)
    advice = editing.new_lesson("Ask ann@acme.com.", always)
    match = editing.new_lesson("Look.", Trigger(on=["post-tool"], match=Match(paths=["/srv/x/**"])))
    cued = editing.new_lesson("Go.", Trigger(on=["post-tool"], returns=["missing:/srv/x"]))
    (passed,), withheld = check_lessons(screen, [detail, advice, match, cued])
    assert (passed.text, passed.failure, passed.evidence) == ("Wait.", "", evidence[:1])
    assert withheld == [
        Withheld(advice.id, ["an e-mail address or login"]),
        Withheld(match.id, ["an absolute path"]),
        Withheld(cued.id, ["an absolute path"]),
    ]


@pytest.mark.parametrize(
    ("marks", "left"), [(["psql", "!-w"], ["psql", "!-w"]), (["psql", "db.internal"], []), (["!/srv/x"], [])]
)
def test_the_marks_of_a_failing_command_go_whole_or_not_at_all(screen, marks, left):
    lesson = editing.new_lesson("Go.", Trigger(on=["post-tool"], returns=["Timeout"], attempts=marks))
    (passed,), _ = check_lessons(screen, [lesson])
    assert passed.trigger.attempts == left
