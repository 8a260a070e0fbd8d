"""A flag that the tool does not have: replaced, moved or left out."""

from hotstove.miner.cli.changes import akin, failing_form, flags, form, only_in, with_values
from hotstove.miner.cli.records import Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.cli.wording import code, complaint, outline, shown, subject, up_to
from hotstove.miner.shell import signs
from hotstove.shell.programs import VIEWERS
from hotstove.shell.steps import MESSAGE, marks

# These come and go from one call to the next, and stand in for nothing.
_VOLUME = ("-q", "-v", "-vv", "-x", "-s", "--quiet", "--verbose", "--tb=short", "--no-header", "--")


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed, flag = slip.run, slip.word
    if slip.kind != signs.UNKNOWN_FLAG or slip.age > 5 or run.argv[-1] in ("--help", "-h"):
        return None
    tool = up_to(failed, flag)
    if list(run.head[: len(tool)]) != tool or (
        flag in failed.launcher and run.launcher[:1] != failed.launcher[:1]
    ):
        return None
    new = flags(only_in(run.argv, failed.argv))
    alike = [word for word in new if akin(word.partition("=")[0], flag)]
    telling = new if run.program in VIEWERS else only_in(new, _VOLUME)
    added = [word for word in with_values(run, alike or telling, failed.argv) if shown(word) != "…"]
    if any(word.startswith(flag + "=") for word in failed.argv) or f"{flag} {MESSAGE}" in " ".join(
        failed.argv
    ):
        added = [word.partition("=")[0] for word in flags(added)]  # Its value was for that occasion.
    if flag in marks(run.words):
        return _moved(slip, run) if attempt.clean else None
    if len(added) > 4 or slip.phrase == signs.MISPLACED:
        return None
    return Fix(
        text=f"{complaint(slip)}; " + (f"use {code(added)}." if added else "leave it out."),
        subject=subject(slip),
        remedy=" ".join(flags(added)[:1]) or "omit",
        instead=code(added) if added else "",
        works=form([*tool, *flags(added)[:1]], [flag]),
        fails=failing_form(slip),
        score=0.9 if added else 0.7,
    )


def _moved(slip: PendingFailure, run: Run) -> Fix | None:
    """The flag was right, in another place or with something else beside it."""
    added = only_in(run.argv, slip.run.argv)
    keep = [
        word
        for word in run.argv
        if word in only_in(flags(added), _VOLUME) or word.partition("=")[0] == slip.word
    ]
    before, after = outline(slip.run, keep), outline(run, keep)
    if before == after and (added or only_in(slip.run.argv, run.argv) or run.argv == slip.run.argv):
        return None
    advice = "put it before the other arguments" if before == after else f"use {code(after)}"
    return Fix(
        text=f"{subject(slip)} does not take {code([slip.word])} that way; {advice}.",
        subject=subject(slip),
        remedy="move",
        works=form([*run.head, *keep]) if added else Form(),
        score=0.85,
    )
