"""The arguments were right and the front was wrong: a wrapper or variable to add or drop, another program."""

from hotstove.detectors.cli.changes import akin, failing_form, form, likeness, only_in
from hotstove.detectors.cli.records import Attempt, Fix, Run, Slip
from hotstove.detectors.cli.wording import code, complaint, outline, subject
from hotstove.shell import signs
from hotstove.shell.commands import program_name
from hotstove.shell.programs import VIEWERS

_FINDS_NO_TOOL = (signs.COMMAND_NOT_FOUND, signs.UNKNOWN_SUBCOMMAND)
_ABOUT_THE_TOOL = (*_FINDS_NO_TOOL, signs.MISSING_DEPENDENCY, signs.MISSING_ENVIRONMENT)


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    looks_instead = (failed.acts and not run.acts) or (
        run.program in VIEWERS and failed.program not in VIEWERS
    )
    if slip.age > 8 or (looks_instead and run.program != failed.program):
        return None
    if (anchor := _anchor(slip, run)) is None:
        return None
    old, new = failed.words[: anchor[0]], run.words[: anchor[1]]
    alike = likeness(failed.words[anchor[0] :], run.words[anchor[1] :])
    if old == new or not (
        (alike == 1 and attempt.clean and not slip.edited)
        or slip.kind in _ABOUT_THE_TOOL
        or (slip.kind == signs.MISSING_ARGUMENT and old[:1] == new[:1])
    ):
        return None
    if old and new and old[0] == new[0] and not failed.start and not run.start:
        return None  # The same program with other options.
    added, dropped = only_in(new, old), only_in(old, new)
    example = code(outline(run, new))
    score = 0.55 if slip.kind == signs.UNEXPLAINED else 0.9
    if not old:
        return Fix(
            text=f"{complaint(slip)}; run it as {example}.",
            subject=subject(slip),
            remedy="prefix " + " ".join(word.partition("=")[0] for word in new),
            shared=True,
            works=form([*new, run.program]),
            fails=failing_form(slip, added),
            score=score,
        )
    # What was taken for a script is a program, however it is then launched.
    stands_alone = bool(added) and slip.kind == signs.UNKNOWN_SUBCOMMAND and slip.word == run.program
    advice = f"use {example}" if added else f"drop {code(dropped)} and run {example} directly"
    return Fix(
        text=f"{complaint(slip)}; {advice}.",
        subject=subject(slip),
        remedy=run.program if stands_alone else " ".join(["front", *new[:2]]),
        shared=stands_alone,
        works=form([*added[:2], run.program], dropped[:1]),
        fails=failing_form(slip, added),
        score=score,
    )


def _anchor(slip: Slip, run: Run) -> tuple[int, int] | None:
    """Where the two steps begin to agree, in each of them."""
    failed = slip.run
    if run.argv[0] == failed.argv[0]:
        same_task = run.head == failed.head or (slip.kind in _FINDS_NO_TOOL and bool(slip.word))
        return (failed.start, run.start) if same_task else None
    if slip.kind in _FINDS_NO_TOOL and slip.word in run.words[: run.start + 3] and slip.word in failed.words:
        return failed.words.index(slip.word), run.words.index(slip.word)
    renamed = akin(failed.program, run.program) and run.acts == failed.acts
    if renamed and (slip.kind == signs.COMMAND_NOT_FOUND or run.argv[1:2] == failed.argv[1:2]):
        # `docker-compose` became two words.
        split = run.argv[1:2] == (failed.program.partition("-")[2],)
        return failed.start + 1, run.start + 1 + split
    for skip_old, skip_new in ((1, 1), (2, 1), (1, 2), (2, 2)):
        rest = failed.argv[skip_old:]
        verbs = {*failed.argv[1:skip_old], *run.argv[1:skip_new]}
        if rest and rest == run.argv[skip_new:] and verbs <= {"run", "exec"} and failed.acts:
            other = program_name(run.words[0]) != program_name(failed.words[0])
            return (failed.start + skip_old, run.start + skip_new) if other else None
    return None
