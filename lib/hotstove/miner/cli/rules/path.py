"""A path was wrong: the file is somewhere else, or is gone."""

import posixpath
import re

from hotstove.miner.cli.changes import akin, form, likeness, only_in
from hotstove.miner.cli.records import Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.cli.runs import excerpt
from hotstove.miner.cli.wording import code, shown, subject
from hotstove.miner.shell import signs

_ABOUT_PATHS = (signs.WRONG_PATH, signs.UNEXPLAINED)
_TRUNKS = ("main", "master", "develop", "trunk")
_PROBES = ("ls", "find", "stat", "test", "file", "du")  # For these, "not there" is an answer.


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed, missing = slip.run, slip.word
    if slip.age > 4 or run.head != failed.head or failed.program in _PROBES:
        return None
    if slip.kind in _ABOUT_PATHS and failed.acts and attempt.clean and (rebased := _rebased(slip, run)):
        return rebased
    if slip.kind != signs.WRONG_PATH or not missing:
        return None
    if any(word.rpartition("=")[2].rstrip("/") == missing for word in run.argv):
        return None
    added = [word.rpartition("=")[2] for word in only_in(run.argv, failed.argv)]
    if right := next((word for word in added if _is_the_same_file(missing, word)), ""):
        return _elsewhere(slip, right)
    if failed.program == "cd" and len(added) == 1 and _only_the_folder_differs(slip, added[0], attempt):
        return _elsewhere(slip, added[0])
    if failed.program == "git" and (old := _trunk([missing])) and (new := _trunk(added)) not in ("", old):
        return Fix(
            text=f"This repository has no branch `{old}`; use `{new}`.",
            subject="",
            remedy=f"branch {new}",
            shared=True,
            works=Form(),
            score=0.85,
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


def _only_the_folder_differs(slip: PendingFailure, folder: str, attempt: Attempt) -> bool:
    same = slip.command.replace(slip.word, folder, 1) == excerpt(attempt.source)
    return same and attempt.clean and not slip.run.folder and len(attempt.runs) > 1


def _elsewhere(slip: PendingFailure, right: str) -> Fix | None:
    missing = slip.word
    names = shown(missing), shown(right)
    if "…" in names or names[0] == names[1] or "$" in right or "*" in missing:
        return None
    opening = f"{subject(slip)} finds no" if slip.run.acts else "There is no"
    return Fix(
        text=f"{opening} {code([missing])}; use {code([right])}.",
        subject=code([missing]),
        remedy=right,
        works=form([right]),
        score=0.45,
    )


def _trunk(revisions: list[str]) -> str:
    return next((name for text in revisions for name in re.split(r"[./:^~]+", text) if name in _TRUNKS), "")


def _rebased(slip: PendingFailure, run: Run) -> Fix | None:
    """A tool that runs inside a package was given a path from the root."""
    if slip.edited or run.folder != slip.run.folder or run.program == "git":
        return None
    pairs = (
        (old, new) for old in only_in(slip.run.argv, run.argv) for new in only_in(run.argv, slip.run.argv)
    )
    prefix = next((old.removesuffix(new) for old, new in pairs if old.endswith("/" + new)), "")
    if not prefix or shown(prefix) != prefix or "=" in prefix or prefix.startswith(("/", "~", ".")):
        return None
    return Fix(
        text=f"{subject(slip)} takes paths relative to {code([prefix[:-1]])}, not to the repo root; "
        "leave that prefix out.",
        subject=subject(slip),
        remedy=f"relative to {prefix}",
        shared=True,
        works=form(run.head, [prefix[:-1]]),
        score=0.7,
    )


def _is_the_same_file(missing: str, other: str) -> bool:
    (folder, name), (other_folder, other_name) = posixpath.split(missing), posixpath.split(other.rstrip("/"))
    stem, other_stem = posixpath.splitext(name)[0], posixpath.splitext(other_name)[0]
    respelled = akin(stem, other_stem) and abs(len(stem) - len(other_stem)) <= 2
    return name == other_name or (folder == other_folder and respelled)
