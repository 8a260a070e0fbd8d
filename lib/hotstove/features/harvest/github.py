"""What hotstove asks of GitHub. All of it goes through `gh`, which holds the credentials."""

import re
from typing import Any

import msgspec

from hotstove.base.errors import HotstoveError
from hotstove.base.text import clip, one_line
from hotstove.core.plugins import Plugin
from hotstove.features.harvest import programs

SECONDS = 60
OWNER_AND_NAME = r"\w[\w-]*/[\w.-]+?"
_REPOSITORY = (
    r"(?:github:|(?:[a-z+]+://)?(?:[^@/]+@)?(?:www\.)?github\.com[:/])?"
    rf"({OWNER_AND_NAME})(?:\.git)?(?:/|/(?:tree|blob)/.*)?(?:#.*)?"
)
_CREATED = r"https://[\w.:-]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d+)"
_NEEDS_LOGIN = 4
# Only these prove that nothing was created. After a timeout or a server error, something may have been.
_REFUSED = (
    r"HTTP 4(?!08|99)\d\d|Could not resolve to a Repository|has disabled issues|Resource not accessible"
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
    """OWNER/REPO, or nothing if the manifest names no repository on github.com."""
    given = plugin.repository if isinstance(plugin.repository, str) else plugin.repository.get("url", "")
    match = re.fullmatch(_REPOSITORY, given.strip(), re.ASCII | re.IGNORECASE)
    return match[1] if match else ""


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
    never_sent = result.returncode in (programs.NOT_FOUND, _NEEDS_LOGIN)
    refused = never_sent or (result.returncode == 1 and re.search(_REFUSED, result.stderr) is not None)
    return GitHubReply(refused=refused, problem=programs.complaint(result))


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


def _api(*arguments: str) -> Any:
    result = programs.run(["gh", "api", *arguments, "--hostname", "github.com"], None, SECONDS)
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
