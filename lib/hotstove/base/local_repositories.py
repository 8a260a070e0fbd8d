"""Telling apart repositories that have no remote and take turns at one path, as in a devcontainer.

The first that was seen at a path is known by the path alone. Each later one gets a suffix. A repository is
recognised by when git created it or, since copying changes that, by the first entry of its reflog.
"""

import os

from hotstove.base import paths
from hotstove.base.errors import Unavailable
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder
from hotstove.base.json_lines import JsonObject, dump_line, load_lines

_MOST_REPOSITORIES = 200
_REFLOG_BYTES = 82  # Two object ids of SHA-1; of longer ones, enough of the second.


def checkouts() -> Folder:
    """What is known of each path that has held a project."""
    return Folder(paths.state_root(), "checkouts")


def creation_stamp(common_dir: str) -> str:
    """Tells a repository from a later one at the same path: git writes this file once, at the start."""
    description = os.path.join(common_dir, "description")
    return str(os.stat(description).st_mtime_ns) if common_dir and os.path.exists(description) else ""


def suffix_of(common_dir: str) -> str:
    known, stamp = _known(common_dir), creation_stamp(common_dir)
    for each in known:
        if stamp and each.get("stamp") == stamp:
            return str(each.get("suffix", ""))
    first = _first_commit(common_dir) if known else ""
    same = [str(each.get("suffix", "")) for each in known if first and each.get("first") == first]
    return same[0] if same else f"#{first or stamp}" if known and (first or stamp) else ""


def note(common_dir: str) -> None:
    known = _known(common_dir)
    own = {
        "suffix": suffix_of(common_dir),
        "stamp": creation_stamp(common_dir),
        "first": _first_commit(common_dir),
    }
    if own not in known and (own["stamp"] or own["first"]):
        rows = [*[each for each in known if each.get("suffix") != own["suffix"]], own]
        checkouts().write(_name(common_dir), b"".join(map(dump_line, rows[-_MOST_REPOSITORIES:])))


def _known(common_dir: str) -> list[JsonObject]:
    try:
        return load_lines(checkouts().read(_name(common_dir)))
    except Unavailable:
        return []  # Opening the store reports it.


def _name(common_dir: str) -> str:
    return f"{fnv1a(common_dir)}.repositories"


def _first_commit(common_dir: str) -> str:
    if not os.path.isfile(reflog := os.path.join(common_dir, "logs", "HEAD")):
        return ""
    with open(reflog, "rb") as file:
        start = file.read(_REFLOG_BYTES)
    return fnv1a(start.hex()) if start else ""
