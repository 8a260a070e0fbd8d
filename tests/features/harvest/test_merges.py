"""What comes before and after a pull request: finding its repository, and waiting for its merge."""

import pytest

from tests.support import Transcript, git

URL = "https://github.com/acme/shop/pull/1"


@pytest.fixture
def publish(cli, project):
    def run(*options, code=0):
        Transcript(project).prompt(f"approve {cli('harvest', '--dry-run', '--json').json['digest']}")
        return cli("harvest", *options, code=code)

    return run


@pytest.fixture
def lesson(remote, add, publish):
    id = add("Use pnpm.")
    assert f"Kept {id} until {URL} has merged." in publish().stdout
    return id


@pytest.fixture
def start(hook):
    sessions = iter(range(100))
    return lambda **fields: hook("SessionStart", source="startup", session_id=f"s{next(sessions)}", **fields)


def test_a_lesson_is_shown_until_its_pull_request_has_merged(lesson, cli, gh, start, texts):
    assert cli("harvest", "--json").json["settled"] == [f"Kept {lesson} until {URL} has merged."]
    assert "Use pnpm." in start().context
    gh.set(states={URL: "MERGED"})
    asked = gh.calls
    assert URL in cli("harvest", "--dry-run").stdout
    assert (gh.calls, texts()) == (asked, ["Use pnpm."])
    assert f"Removed {lesson}." in cli("harvest").stdout
    assert "Use pnpm." not in start().context
    cli("restore", lesson)
    asked = gh.calls
    cli("harvest")
    assert (gh.calls, texts()) == (asked, ["Use pnpm."])


def test_removal_does_not_wait_for_the_approval_of_other_drafts(lesson, cli, add, gh, texts):
    add("Rebase first.")
    gh.set(states={URL: "MERGED"})
    assert "await the owner's approval" in cli("harvest", code=1).stderr
    assert texts() == ["Rebase first."]


def test_a_closed_pull_request_leaves_its_lesson_and_is_not_opened_again(lesson, cli, gh, texts):
    gh.set(states={URL: "CLOSED"})
    assert f"{URL} was closed without a merge" in cli("harvest").stdout
    assert "published already" in cli("harvest").stdout
    assert (len(gh.created), texts()) == (1, ["Use pnpm."])


def test_a_lesson_stays_while_gh_cannot_tell(lesson, cli, gh, texts):
    gh.set(states={URL: "MERGED"}, hosts=[])
    assert f"It is not known whether {URL} has merged" in cli("harvest").stdout
    assert texts() == ["Use pnpm."]


@pytest.mark.parametrize("change", [("edit", "--lesson", "Use pnpm 9."), ("guard",)])
def test_a_lesson_that_was_changed_meanwhile_outlasts_the_merge(remote, cli, add, publish, gh, texts, change):
    id = add("Use pnpm.", "post-tool", "--match-commands", "npm")
    publish()
    cli(change[0], id, *change[1:])
    gh.set(states={URL: "MERGED"})
    assert f"Kept {id}" in cli("harvest").stdout
    assert len(texts()) == 1


def test_keep_awaits_nothing(remote, cli, add, publish, gh, texts):
    add("Use pnpm.")
    assert "linked to acme/shop#1" in publish("--keep").stdout
    gh.set(states={URL: "MERGED"})
    cli("harvest")
    assert texts() == ["Use pnpm."] and ["pr", "view"] not in [call[:2] for call in gh.calls]


def test_session_start_says_once_that_the_additions_have_arrived(lesson, project, cli, gh, start):
    branch, asked = gh.created[0]["head"], gh.calls
    assert start().message == ""
    git(project, "fetch", "-q")
    git(project, "switch", "-q", branch)  # As a reviewer does.
    assert start().message == ""
    git(project, "switch", "-q", "main")
    git(project, "merge", "-q", "--squash", branch)
    told = start()
    assert URL in told.message and "`hotstove harvest`" in told.message
    assert told.context == ""  # The agent now reads the lesson in AGENTS.md.
    assert gh.calls == asked
    cli("harvest")
    assert start().message == ""


@pytest.fixture
def origin(remote, project, tmp_path, ssh):
    """`origin(url)` gives the remote that address. ssh reaches it at acme/shop.git, on any host."""
    (tmp_path / "acme").mkdir()
    (tmp_path / "acme/shop.git").symlink_to(remote)
    git(project, "config", "url.git@work:acme/.insteadOf", "ours:")
    return lambda url: git(project, "remote", "set-url", "origin", url)


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("git@github.com-work:acme/shop.git", "github.com"),
        ("work:acme/shop.git", "github.com"),
        ("ssh://git@Work.GitHub.com:22/acme/shop.git", "github.com"),
        ("ssh://git@ssh.github.com:443/acme/shop.git", "github.com"),
        ("ours:shop.git", "github.com"),
        ("git@office:acme/shop.git", "git.example.com"),
        ("git@git.example.com:acme/shop.git", "git.example.com"),
    ],
)
def test_gh_is_given_the_real_host(origin, add, publish, gh, url, host):
    origin(url)
    gh.set(hosts=[host])
    add("Use pnpm.")
    publish()
    assert gh.created[0]["repo"] == f"{host}/acme/shop"


@pytest.mark.parametrize(
    ("url", "hosts"),
    [
        ("git@gitlab.com:acme/shop.git", ["github.com"]),
        ("git@github.com:acme/shop.git", []),
        ("x-y:acme/shop", []),
    ],
)
def test_no_branch_is_pushed_where_gh_cannot_follow(origin, remote, cli, add, publish, gh, url, hosts):
    origin(url)
    gh.set(hosts=hosts)
    add("Use pnpm.")
    assert "nothing was published" in publish(code=1).stderr
    assert "hotstove" not in git(remote, "show-ref")
    cli("harvest", "--dry-run")  # Nothing awaits inspection.
