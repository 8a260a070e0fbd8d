"""The command was right, and the shell was in the wrong folder."""

import posixpath

from hotstove.miner.cli.changes import SELF_BUILDING, akin, form, likeness, operands
from hotstove.miner.cli.records import ROOT, Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.cli.wording import code, outline, subject
from hotstove.miner.mining.cues import CD
from hotstove.miner.shell import signs
from hotstove.shell.commands import is_absolute
from hotstove.shell.programs import FILE_TOOLS, INTERPRETERS
from hotstove.shell.steps import ABSOLUTE_CD

_ANYWHERE = ("git", *FILE_TOOLS)  # These need no particular folder.
_KINDS = (
    signs.WRONG_PATH,
    signs.WRONG_DIRECTORY,
    signs.UNKNOWN_SUBCOMMAND,
    signs.COMMAND_NOT_FOUND,
    signs.MISSING_DEPENDENCY,
    signs.WRONG_ARGUMENT,
    signs.UNEXPLAINED,
)


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    here = slip.run.folder
    if slip.kind not in _KINDS or slip.age > 6 or is_absolute(run.folder) or is_absolute(here):
        return None
    if slip.kind == signs.WRONG_PATH and slip.word:
        if is_absolute(slip.word) or slip.word.startswith(ROOT):
            return None
        if slip.run.program == "cd":
            return _repeated_cd(slip) if here and _reached(slip, run) else None
        if here and _finds_it_from_above(slip, run):
            return _strayed(slip)
        if _finds_it_below(slip, run) and (not slip.run.acts or slip.run.program in _ANYWHERE):
            return _assumed(slip)
        if posixpath.basename(slip.word) not in _tails(run):
            return None
    if run.folder == here or not _is_same_command(slip, run, attempt):
        return None
    if not run.folder:
        return _strayed(slip)
    return _assumed(slip) if run.inline or "$" in "".join(operands(run)[:1]) else _belongs_in(slip, run)


def _is_same_command(slip: PendingFailure, run: Run, attempt: Attempt) -> bool:
    failed = slip.run
    if run.program != failed.program or run.launcher[:1] != failed.launcher[:1]:
        return False
    if slip.verdict and slip.kind == signs.UNEXPLAINED and failed.program in SELF_BUILDING:
        return False  # In another folder it judges other code.
    if slip.kind in (signs.UNEXPLAINED, signs.WRONG_ARGUMENT, signs.MISSING_DEPENDENCY):
        return attempt.clean and not slip.edited and likeness(_tails(run), _tails(failed)) == 1
    return slip.kind == signs.WRONG_DIRECTORY or akin(run.head[-1], failed.head[-1])


def _tails(run: Run) -> list[str]:
    return [posixpath.basename(word.rstrip("/")) for word in run.words]


def _reached(slip: PendingFailure, run: Run) -> bool:
    """Whether the shell is now where the failed `cd` meant to take it."""
    return run.program != "cd" and f"/{run.folder}".endswith("/" + posixpath.normpath(slip.word).lstrip("./"))


def _finds_it_from_above(slip: PendingFailure, run: Run) -> bool:
    """Whether the step names the missing path as the project's root sees it."""
    meant = posixpath.normpath(slip.word)
    for word in run.argv[1:]:
        rooted = word.startswith(ROOT + "/")
        if posixpath.normpath(word[len(ROOT) + 1 :] if rooted else posixpath.join(run.folder, word)) == meant:
            return True
    returned = run.moved and not run.folder and slip.age <= 1 and run.program == slip.run.program
    return returned or (slip.word in run.argv and ROOT in run.argv)


def _finds_it_below(slip: PendingFailure, run: Run) -> bool:
    """Whether the missing path was written for a subfolder that the shell was not in."""
    tail = "/" + posixpath.normpath(slip.word)
    paths = [posixpath.normpath(posixpath.join(run.folder, word)) for word in run.argv[1:]]
    in_place = run.folder != slip.run.folder or "/" in slip.word
    return in_place and run.program == slip.run.program and any(path.endswith(tail) for path in paths)


def _assumed(slip: PendingFailure) -> Fix:
    name = code(slip.run.head)
    return Fix(
        text=f"{name} misses relative paths when the shell is not in the subfolder that they assume; "
        "check the working directory, or give paths from the repo root.",
        subject=name,
        remedy="back to the root",
        shared=True,
        wide=True,
        works=form([*slip.run.head, ABSOLUTE_CD]),
        cues=(CD,),
        score=0.55,
    )


def _repeated_cd(slip: PendingFailure) -> Fix:
    name = code(["cd", slip.word])
    return Fix(
        text=f"{name} fails when an earlier call has already left the shell in a subfolder: the working "
        "directory persists between calls, so `cd` by absolute path.",
        subject=name,
        remedy="absolute cd",
        shared=True,
        wide=True,
        works=Form((ABSOLUTE_CD,)),
        cues=(CD,),
        score=0.8,
    )


def _strayed(slip: PendingFailure) -> Fix:
    paths = slip.kind == signs.WRONG_PATH
    effect = "misses paths given from the repo root" if paths else "fails"
    name = code(slip.run.head) if paths else subject(slip)
    return Fix(
        text=f"After a `cd` the shell stays in that subfolder ({code([slip.run.folder])}), where {name} "
        f"{effect}; `cd` back to the root first.",
        subject=name,
        remedy="back to the root",
        shared=True,
        wide=paths,
        works=form([*slip.run.head, ABSOLUTE_CD]),
        cues=(CD,),
        score=0.8,
    )


def _belongs_in(slip: PendingFailure, run: Run) -> Fix:
    script = operands(run)[:1] if run.program in INTERPRETERS else []
    unknown = slip.kind in (signs.UNKNOWN_SUBCOMMAND, signs.COMMAND_NOT_FOUND) and slip.word
    name = subject(slip) if unknown else code([*outline(slip.run), *script])
    problem = {signs.WRONG_DIRECTORY: slip.phrase, signs.COMMAND_NOT_FOUND: "is not found"}.get(
        slip.kind, "fails"
    )
    where = f"in {code([slip.run.folder])}" if slip.run.folder else "at the repo root"
    return Fix(
        text=f"{name} {problem} {where}; run it from {code([run.folder])}.",
        subject=name,
        remedy=f"in {run.folder}",
        shared=True,
        works=form([run.program, "in:" + posixpath.basename(run.folder)]),
        score=0.5 if slip.kind == signs.UNEXPLAINED else 0.85,
    )
