"""A flag that the tool does not have: replaced, moved or left out."""

from hotstove.detectors.cli.changes import failing_form, flags, form, only_in, with_values
from hotstove.detectors.cli.records import Attempt, Fix, Form, Run, Slip
from hotstove.detectors.cli.wording import code, complaint, outline, subject, up_to
from hotstove.shell import signs
from hotstove.shell.steps import marks


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    failed, flag = slip.run, slip.word
    if slip.kind != signs.UNKNOWN_FLAG or slip.age > 5:
        return None
    tool = up_to(failed, flag)
    if list(run.head[: len(tool)]) != tool or (
        flag in failed.launcher and run.launcher[:1] != failed.launcher[:1]
    ):
        return None
    added = with_values(run, flags(only_in(run.argv, failed.argv)), failed.argv)
    if flag in marks(run.words):
        return _moved(slip, run) if attempt.clean else None
    if len(added) > 4:
        return None
    return Fix(
        text=f"{complaint(slip)}; " + (f"use {code(added)}." if added else "leave it out."),
        subject=subject(slip),
        remedy=" ".join(flags(added)[:1]) or "omit",
        works=form([*tool, *flags(added)[:1]], [flag]),
        fails=failing_form(slip),
        score=0.9 if added else 0.7,
    )


def _moved(slip: Slip, run: Run) -> Fix | None:
    """The flag was right, in another place or with something else beside it."""
    added = only_in(run.argv, slip.run.argv)
    keep = [word for word in run.argv if word in flags(added) or word.partition("=")[0] == slip.word]
    before, after = outline(slip.run, keep), outline(run, keep)
    if before == after:
        return None
    return Fix(
        text=f"{subject(slip)} does not take {code([slip.word])} that way; use {code(after)}.",
        subject=subject(slip),
        remedy="move",
        works=form([*run.head, *keep]) if added else Form(),
        score=0.85,
    )
