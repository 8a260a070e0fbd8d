"""Turns the paths of people's home folders into `~`, and leaves what only looks like one."""

from __future__ import annotations

import os

from hotstove.base.paths import WINDOWS, portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

# Accounts of containers, CI and systems name nobody, and their home is not this user's `~`.
_SHARED_ACCOUNTS = """
    node app appuser application user nonroot runner runneradmin ubuntu debian ec2-user admin vscode
    codespace gitpod coder jovyan circleci jenkins vagrant linuxbrew git www www-data web site deploy
    docker container postgres airflow gradle rails spring seluser pptruser pwuser builder build worker
    service sandbox bun deno nextjs python shared public default guest
"""
_PAGES = """feed index home dashboard settings profile timeline search login about overview news inbox
    notifications page pages me new list edit details components assets images"""
_NOBODY = frozenset((_SHARED_ACCOUNTS + " " + _PAGES).split())
_NO_NAME = r"(?i)[\d$%<{\[.*~].*|.*(?:\?.*|\.(?:html?|php|aspx?|[jt]sx?|json|css|vue|md|png|svg))"
_ROUTE_BEFORE = (
    r"(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)"
    r"|(?i:\b(?:route|endpoint|url|href|(?:redirect|navigate|link)\w{0,3}(?: to)?|goto|visit|fetch)))"
    r"[ =:(\"'`]{1,4}$"
)
_NAME = r"""([^\\/\s"'`:;,)*|>]{1,64}(?:(?: [A-Z][\w.-]{0,30}){1,2}(?=[\\/]))?)"""
_PLACES = (
    ("users", rf"(?i:(?:\b[a-z]:|(?<![\w.])(?:/mnt|/cygdrive)?/[a-z])[\\/]{{1,2}}Users)[\\/]{{1,2}}{_NAME}"),
    (":users", rf"\b[A-Z]:Users{_NAME}"),  # Bash drops the backslashes of a path that is not quoted.
    ("wsl", rf"\\{{2,4}}wsl(?:\$|\.localhost)\\{{1,2}}[\w.-]{{1,40}}\\{{1,2}}home\\{{1,2}}{_NAME}"),
    *(
        (
            hint,
            rf"(?:(?<![\w.~)}}\]*-])|(?<=\\n)|(?<= -[A-Za-z]))(?:/var|/usr|/export)?/(?:Users|home)/{_NAME}",
        )
        for hint in ("/users/", "/home/")
    ),
)
# A home path as the client flattens it into a folder name.
_FLATTENED = r"(?<=[/\\])(?:[A-Z]-)?-(?:Users|home)-([^-/\\\s]{1,64})"


def without_homes(text: str) -> str:
    if "/" not in text and "\\" not in text and ":Users" not in text:
        return text
    home = os.environ.get("HOME", "").rstrip("/")
    if home.count("/") > 1 or home == "/root":
        text = _without_own(text, home)
    if WINDOWS and (profile := os.environ.get("USERPROFILE", "").rstrip("\\")).count("\\") > 1:
        for spelling in (profile, profile.replace("\\", "/"), portable(profile)):
            text = _without_own(text, spelling)
    lowered = text.lower()
    if "users" not in lowered and "home" not in lowered:
        return text
    patterns = [pattern for hint, pattern in _PLACES if hint in lowered]
    if "-users-" in lowered or "-home-" in lowered:
        patterns.append(_FLATTENED)
    for pattern in patterns:
        import re

        text = re.sub(pattern, _shortened, text)
    return text


def _without_own(text: str, home: str) -> str:
    parts = text.split(home)
    kept = parts[:1]
    for before, after in zip(parts, parts[1:], strict=False):  # noqa: RUF007 (itertools is a slow import)
        # /home/ann is no part of /home/anna, nor /root of src/root.
        is_longer = (
            after[:1].isalnum() or after[:1] in ("-", "_") or (after[:1] == "." and after[1:2].isalpha())
        )
        is_inner = home == "/root" and (before[-1:].isalnum() or before[-1:] in (*".~)}*-_",))
        kept += [home if is_longer or is_inner else "~", after]
    return "".join(kept)


def _shortened(path: Match[str]) -> str:
    import re

    name, before = path[1].rstrip("."), path.string[max(path.start() - 24, 0) : path.start()]
    if (
        not name
        or name.lower() in _NOBODY
        or re.fullmatch(_NO_NAME, name)
        or re.search(_ROUTE_BEFORE, before)
    ):
        return path[0]
    return ("-~" if path.re.pattern == _FLATTENED else "~") + path[1][len(name) :]
