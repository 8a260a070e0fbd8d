"""What hotstove asks of GitHub. All of it goes through `gh`, which holds the credentials."""

import os
import re
from typing import Any

import msgspec

from hotstove.base.errors import HotstoveError
from hotstove.base.project import canonical_remote
from hotstove.base.text import clip, one_line
from hotstove.common.remotes import real_address
from hotstove.core.plugins import Plugin
from hotstove.features.harvest import programs

SECONDS = 60
OWNER_AND_NAME = r"\w[\w-]*/[\w.-]+?"
_REPOSITORY = (
    r"(?:github:|(?:[a-z+]+://)?(?:[^@/]+@)?(?:www\.)?github\.com[:/])?"
    rf"({OWNER_AND_NAME})(?:\.git)?(?:/|/(?:tree|blob)/.*)?(?:#.*)?"
)
_ON_A_HOST = r"([\w-]+\.)+([a-z]+|xn--[\w-]+)/[^/]+/[^/]+"  # Not an alias such as github.com-work.
_CREATED = r"https://[\w.:-]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d+)"
_NEEDS_LOGIN = 4
# Only these prove that nothing was created. After a timeout or a server error, something may have been.
_REFUSED = (
    r"HTTP 4(?!08|99)\d\d|Could not resolve to a Repository|has disabled issues|Resource not accessible"
    r"|error connecting to|none of the git remotes"  # The first is how gh reports a failed DNS lookup.
)
_CLOSING = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    state stateReason
    timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent { closer {
      ... on Commit { oid }
      ... on PullRequest { mergeCommit { oid } }
    } } } }
  } }
}"""


class GitHubReply(msgspec.Struct):
    """To a request to create something. With no `url` and no refusal, the outcome is not known."""

    url: str = ""
    refused: bool = False
    problem: str = ""


class Issue(msgspec.Struct):
    state: str  # OPEN or CLOSED.
    reason: str  # COMPLETED, NOT_PLANNED, DUPLICATE, REOPENED or nothing.
    closing_commit: str


def repository_of(plugin: Plugin) -> str:
    """OWNER/REPO, or nothing if it has no repository on github.com."""
    given = plugin.repository if isinstance(plugin.repository, str) else plugin.repository.get("url", "")
    named = re.compile(_REPOSITORY, re.ASCII | re.IGNORECASE).fullmatch
    match = named(given.strip())
    if not match and ":" in given:  # A marketplace may have been cloned through an SSH alias.
        address = real_address(given.strip(), os.curdir)
        match = named(address) if address.startswith("github.com/") else None
    return match[1] if match else ""


def options_for(url: str, checkout: str) -> list[str]:
    """The options that name a remote's repository to gh. Raises if gh could not open a pull request there."""
    addresses = dict.fromkeys([real_address(url, checkout), canonical_remote(url, checkout)])
    # With none, gh chooses by the checkout's remotes and the hosts that it is logged in to.
    candidates = [[each] for each in addresses if re.fullmatch(_ON_A_HOST, each)] or [[]]
    problems = []
    for named in candidates:
        result = programs.run(["gh", "repo", "view", *named, "--json", "url"], checkout, SECONDS)
        # Any failure counts against a host that may not be a GitHub. Elsewhere it may be a passing one.
        is_doubtful = bool(named) and not named[0].startswith("github.com/")
        if not (result.returncode and (is_doubtful or _is_refusal(result))):
            return ["--repo", *named] if named else []
        problems.append(programs.complaint(result))
    raise HotstoveError(
        f"gh cannot use the repository {next(iter(addresses))}, so nothing was published:\n{problems[0]}\n",
        "Check `gh auth status`. An SSH alias needs its `HostName` in ~/.ssh/config. "
        "For a host that is not GitHub, use `hotstove export --format agents-md`.",
    )


def link_of(url: str) -> str:
    """OWNER/REPO#N, or nothing if this is not the URL of an issue or a pull request."""
    match = re.fullmatch(_CREATED, url, re.ASCII)
    return f"{match[1]}#{match[2]}" if match else ""


def create(kind: str, where: list[str], title: str, body: str, cwd: str) -> GitHubReply:
    """`kind` is `issue` or `pr`."""
    argv = ["gh", kind, "create", *where, "--title", title, "--body-file", "-"]
    result = programs.run(argv, cwd, SECONDS, body)
    # gh can print the URL and still fail; and it refuses a branch's second pull request by naming the first.
    for line in [*reversed(result.stdout.split()), *result.stderr.partition("already exists:")[2].split()]:
        if link_of(line):
            return GitHubReply(line)
    return GitHubReply(refused=_is_refusal(result), problem=programs.complaint(result))


def pull_request_state(url: str) -> str:
    """OPEN, MERGED or CLOSED."""
    return str(_at(_json("pr", "view", url, "--json", "state"), "state"))


def issue(link: str) -> Issue:
    """`link` is OWNER/REPO#N."""
    repository, _, number = link.partition("#")
    owner, _, name = repository.partition("/")
    variables = ["-f", f"owner={owner}", "-f", f"name={name}", "-F", f"number={number}"]
    found = _at(_api("graphql", "-f", f"query={_CLOSING}", *variables), "data", "repository", "issue")
    closer = _at(found, "timelineItems", "nodes", -1, "closer")
    commit = _at(closer, "oid") or _at(closer, "mergeCommit", "oid")
    return Issue(*(str(value or "") for value in (_at(found, "state"), _at(found, "stateReason"), commit)))


def is_ancestor(repository: str, commit: str, descendant: str) -> bool:
    comparison = _api(f"repos/{repository}/compare/{commit}...{descendant}")
    return _at(comparison, "status") in ("ahead", "identical")


def _is_refusal(result: programs.Result) -> bool:
    never_sent = result.returncode in (programs.NOT_FOUND, _NEEDS_LOGIN)
    return never_sent or (result.returncode == 1 and re.search(_REFUSED, result.stderr) is not None)


def _api(*arguments: str) -> Any:
    return _json("api", *arguments, "--hostname", "github.com")


def _json(*arguments: str) -> Any:
    result = programs.run(["gh", *arguments], None, SECONDS)
    remedy = "Check `gh auth status`."
    if result.returncode:
        result.stdout = ""  # The API's error as JSON, which gh puts into words on stderr.
        raise HotstoveError(f"gh failed: {clip(one_line(programs.complaint(result)), 200)}", remedy)
    try:
        return msgspec.json.decode(result.stdout)
    except msgspec.DecodeError as error:
        raise HotstoveError("gh did not answer with JSON", remedy) from error


def _at(data: Any, *path: str | int) -> Any:
    """GraphQL may answer null at any depth."""
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data
