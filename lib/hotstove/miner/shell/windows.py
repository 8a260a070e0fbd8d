"""Paths that go wrong between Git Bash and Windows. Their errors only say that something is missing."""

from __future__ import annotations

from hotstove.miner.shell import signs
from hotstove.miner.shell.blame import Blame, is_inline
from hotstove.shell.steps import Step


def mangled(line: str, steps: list[Step]) -> tuple[str, Blame] | None:
    """The phrase for it, and the step. No word is blamed: the path may well name the user."""
    for step in steps:
        if any(has_lost_backslashes(word) and word in line for word in step.argv[1:]):
            return signs.LOST_BACKSLASHES, Blame(step)
    # Git Bash translates its paths in arguments, but not inside a script.
    named = line.replace("\\\\", "/").replace("\\", "/").partition("'")[2].partition("'")[0]
    path = named[2:] if named[1:3] == ":/" else named
    on_a_drive = path[:1] == path[2:3] == "/"
    if on_a_drive or (path != named and path.startswith("/tmp/")):
        for step in steps:
            if is_inline(step) and any(path in word and ":" + path not in word for word in step.argv):
                return signs.POSIX_PATH, Blame(step)
    return None


def has_lost_backslashes(word: str) -> bool:
    """`C:Users`, as bash reads an unquoted `C:\\Users`."""
    return word[:1].isupper() and word[1:2] == ":" and word[2:3].isalnum() and "/" not in word
