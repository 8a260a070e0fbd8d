"""Whatever the error said, the command was at once written a little differently, and passed."""

from hotstove.miner.cli.changes import EVASIONS, akin, flags, form, is_flag, only_in
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run
from hotstove.miner.cli.wording import code, outline
from hotstove.miner.shell import signs
from hotstove.shell.programs import FILE_TOOLS, INTERPRETERS

_KINDS = (signs.UNEXPLAINED, signs.WRONG_ARGUMENT, signs.WRONG_PATH, signs.MISSING_DEPENDENCY)
_PROBES = ("curl", "wget", "ssh", *FILE_TOOLS, *INTERPRETERS)  # Other arguments make these another task.


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if slip.kind not in _KINDS or slip.verdict or slip.edited or slip.tries or slip.age > 3:
        return None
    if (run.head, run.launcher, run.folder) != (failed.head, failed.launcher, failed.folder):
        return None
    if not (attempt.clean and slip.preview) or failed.program in _PROBES or run.argv == failed.argv:
        return None
    old, new = only_in(failed.argv, run.argv), only_in(run.argv, failed.argv)
    if not _is_a_respelling(slip, run, old, new):
        return None
    keep = [*old, *new, *flags(run.argv)] if old else run.argv
    before, after = code(outline(failed, keep)), code(outline(run, keep))
    if before == after or "…" in before + after:
        return None
    return Fix(
        text=f"{before} fails here; use {after}.",
        subject="",
        remedy=" ".join(new) or "reorder",
        works=form([*run.head, *new]),
        score=0.5,
    )


def _is_a_respelling(slip: PendingFailure, run: Run, old: list[str], new: list[str]) -> bool:
    """The same words in another order, one flag for another, or one operand in another notation."""
    if not (old or new):
        return sorted(run.argv) == sorted(slip.run.argv)
    if len(old) != 1 or len(new) != 1:
        return False
    if is_flag(old[0]) or is_flag(new[0]):
        renamed = is_flag(old[0]) and is_flag(new[0]) and old[0].partition("=")[0] != new[0].partition("=")[0]
        renamed = renamed and EVASIONS.isdisjoint(old + new)
        return renamed and len(slip.run.head) > 1 and not akin(slip.run.head[-1], "test")
    short, long = sorted((old[0], new[0]), key=len)
    return slip.run.acts and short in long and not long.replace(short, "", 1)[:1].isalnum()
