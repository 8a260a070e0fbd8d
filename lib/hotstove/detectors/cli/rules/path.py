"""A path was wrong: the file is somewhere else, or is gone."""

import posixpath

from hotstove.detectors.cli.changes import akin, form, likeness, only_in
from hotstove.detectors.cli.records import Attempt, Fix, Run, Slip
from hotstove.detectors.cli.wording import code, shown
from hotstove.shell import signs

_PROBES = ("ls", "find", "stat", "test", "file", "du")  # For these, "not there" is an answer.


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    failed, missing = slip.run, slip.word
    if slip.kind != signs.WRONG_PATH or not missing or slip.age > 4 or failed.program in _PROBES:
        return None
    if run.head != failed.head or any(word.rpartition("=")[2].rstrip("/") == missing for word in run.argv):
        return None
    added = [word.rpartition("=")[2] for word in only_in(run.argv, failed.argv)]
    if right := next((word for word in added if _is_the_same_file(missing, word)), ""):
        if "…" in (shown(missing), shown(right)) or shown(missing) == shown(right):
            return None
        return Fix(
            text=f"There is no {code([missing])}; use {code([right])}.",
            subject=code([missing]),
            remedy=right,
            works=form([right]),
            score=0.45,
        )
    if failed.head == ("git", "add") and "/" in missing and likeness(run.argv[2:], failed.argv[2:]) >= 0.5:
        folder = posixpath.dirname(missing)
        return Fix(
            text=f"`git add` fails outright on a path that has been moved or deleted, as happened under "
            f"{code([folder])}; leave the old path out.",
            subject="",
            remedy="omit the old path",
            shared=True,
            wide=True,
            works=form(["git", "add"], [folder]),
            score=0.45,
        )
    return None


def _is_the_same_file(missing: str, other: str) -> bool:
    (folder, name), (other_folder, other_name) = posixpath.split(missing), posixpath.split(other.rstrip("/"))
    stem, other_stem = posixpath.splitext(name)[0], posixpath.splitext(other_name)[0]
    respelled = akin(stem, other_stem) and abs(len(stem) - len(other_stem)) <= 2
    return name == other_name or (folder == other_folder and respelled)
