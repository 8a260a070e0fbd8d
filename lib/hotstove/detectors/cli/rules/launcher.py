"""The arguments were right and the front was wrong: a wrapper or variable to add or drop, another program."""

from hotstove.detectors.cli.changes import akin, failing_form, form, likeness, only_in
from hotstove.detectors.cli.records import Attempt, Fix, Run, Slip
from hotstove.detectors.cli.wording import code, complaint, outline, subject
from hotstove.shell import signs
from hotstove.shell.commands import program_name
from hotstove.shell.programs import INTERPRETERS, VIEWERS

_FINDS_NO_TOOL = (signs.COMMAND_NOT_FOUND, signs.UNKNOWN_SUBCOMMAND)
_ABOUT_THE_TOOL = (
    *_FINDS_NO_TOOL,
    signs.MISSING_DEPENDENCY,
    signs.MISSING_ENVIRONMENT,
    signs.PERMISSION_DENIED,
)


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
    if old == new or (old[:1] == new[:1] and not failed.start and not run.start):
        return None
    if slip.kind not in _ABOUT_THE_TOOL and not (slip.kind == signs.MISSING_ARGUMENT and old[:1] == new[:1]):
        same_task = likeness(failed.words[anchor[0] :], run.words[anchor[1] :]) == 1
        if not (same_task and attempt.clean) or slip.edited or slip.since or slip.kind == signs.TIMEOUT:
            return None
    return _described(slip, run, old, new)


def _described(slip: Slip, run: Run, old: tuple[str, ...], new: tuple[str, ...]) -> Fix | None:
    added, dropped = only_in(new, old), only_in(old, new)
    if not added and not dropped:
        return None
    if slip.kind not in _FINDS_NO_TOOL and all(
        word.isdecimal() or word == "timeout" for word in added + dropped
    ):
        return None
    example = code(outline(run, new))
    advice = f"use {example}" if added else f"drop {code(dropped)} and run {example} directly"
    # One launcher mends many tools, and what was taken for a script is a program however it is launched.
    launches = bool(only_in(run.launcher, slip.run.words))
    no_script = launches and slip.kind == signs.UNKNOWN_SUBCOMMAND and slip.word == run.program
    names = [word.partition("=")[0] for word in (run.launcher if launches else new)]
    return Fix(
        text=f"{complaint(slip)}; {advice}.",
        subject=subject(slip),
        remedy=run.program if no_script else " ".join(names[:2]) or "no wrapper",
        instead=example,
        shared=launches,
        wide=slip.kind == signs.MISSING_DEPENDENCY,
        works=form([*added[:2], run.program], dropped[:1]),
        fails=failing_form(slip, added),
        score=0.65 if slip.kind == signs.UNEXPLAINED else 0.9,
    )


def _anchor(slip: Slip, run: Run) -> tuple[int, int] | None:
    """Where the two steps begin to agree, in each of them."""
    failed = slip.run
    if run.argv[0] == failed.argv[0]:
        same_task = run.head == failed.head or (slip.kind in _FINDS_NO_TOOL and bool(slip.word))
        return (failed.start, run.start) if same_task else None
    if slip.kind in _FINDS_NO_TOOL and slip.word in run.words[: run.start + 3] and slip.word in failed.words:
        return failed.words.index(slip.word), run.words.index(slip.word)
    if (
        "/" in failed.argv[0]
        and run.argv[1:2]
        and program_name(run.argv[1]) == failed.program
        and run.program in INTERPRETERS
    ):
        return failed.start + 1, run.start + 2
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
