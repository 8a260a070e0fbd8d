"""Where a git remote really leads. It runs git and ssh, so it is not for hooks."""

import re
import subprocess

from hotstove.base.project import Project, canonical_remote

# SSH on the port of HTTPS, for networks that block the usual one.
_OTHER_NAMES = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}
_SSH_HOST = r"(?P<scheme>(?:git\+)?ssh://)?(?:[^@/:]+@)?(?P<host>\w[\w.-]+)(?(scheme)[:/]|:(?!//))"


def main_remote(project: Project) -> str:
    """The name of the one that gives the project its identity."""
    return "origin" if "origin" in project.remotes else min(project.remotes, default="")


def real_address(url: str, checkout: str) -> str:
    """As `canonical_remote` gives it, after git's `insteadOf` rules and ssh's host aliases."""
    url = _output(["git", "ls-remote", "--get-url", "--", url], checkout) or url
    host, _, path = canonical_remote(url, checkout).partition("/")
    if over_ssh := re.match(_SSH_HOST, url):
        # With -G, ssh prints its settings for the host and makes no connection.
        named = re.search(r"(?m)^hostname (\S+)", _output(["ssh", "-G", over_ssh["host"]], checkout))
        host = named[1].lower() if named else host
    return f"{_OTHER_NAMES.get(host, host)}/{path}"


def _output(argv: list[str], cwd: str) -> str:
    try:
        done = subprocess.run(
            argv, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=True
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode("utf-8", "replace").strip()
