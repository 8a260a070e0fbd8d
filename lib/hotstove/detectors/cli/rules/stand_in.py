"""Another subcommand, script or program did the job."""

from itertools import pairwise

from hotstove.detectors.cli.changes import akin, failing_form, flags, form, is_flag, only_in, operands
from hotstove.detectors.cli.records import Attempt, Fix, Run, Slip
from hotstove.detectors.cli.rules.setup import prepares
from hotstove.detectors.cli.wording import code, complaint, outline, subject
from hotstove.shell import signs
from hotstove.shell.programs import BUILTINS, FILE_TOOLS

_NO_SUCH_THING = (signs.UNKNOWN_SUBCOMMAND, signs.COMMAND_NOT_FOUND, signs.UNKNOWN_FLAG)
_LACKS = (signs.MISSING_ENVIRONMENT, signs.MISSING_DEPENDENCY)
_PAGERS = ("head", "tail", "wc", "echo", "which", "type")


def fix(slip: Slip, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if (
        run.head == failed.head
        or run.program in BUILTINS
        or run.program in _PAGERS
        or run.name in slip.programs
    ):
        return None
    if slip.kind in _NO_SUCH_THING and slip.word:
        score = _as_replacement(slip, run, attempt)
    elif slip.kind in _LACKS and attempt.clean and run.program == failed.program and run.acts:
        task = failed.head[-1]
        covers = akin(task, run.head[-1]) or task in attempt.echo.split()
        score = 0.6 if covers and len(failed.head) > 1 and task != run.head[-1] and not prepares(run) else 0
    else:
        return None
    if not score:
        return None
    added = only_in(run.argv, failed.argv) if slip.kind in _NO_SUCH_THING else []
    valued = [flag for flag, following in pairwise(run.argv) if following in added and not is_flag(following)]
    keep = only_in(flags(added), valued)[:2]
    return Fix(
        text=f"{complaint(slip)}; use {code(outline(run, keep))}.",
        subject=subject(slip),
        remedy=" ".join(run.head),
        shared=slip.kind == signs.UNKNOWN_SUBCOMMAND,
        works=form(run.head),
        fails=failing_form(slip, only_in(run.head, failed.words)),
        score=score,
    )


def _as_replacement(slip: Slip, run: Run, attempt: Attempt) -> float:
    """How sure it is that the step does what the failed one was meant to."""
    failed = slip.run
    if slip.age > 5 or slip.tries > 1 or run.program in FILE_TOOLS:
        return 0
    same_program = run.words[0] == failed.words[0]
    same_target = any(word in operands(failed) for word in operands(run) if len(word) > 1)
    if slip.kind == signs.UNKNOWN_SUBCOMMAND:
        if same_program and any(akin(slip.word, name) for name in run.head[1:]):
            return 0.9
        if not run.acts or (prepares(run) and not prepares(failed)) or run.program == "git" != failed.program:
            return 0
        return 0.75 if same_program or same_target else 0.45 if slip.tries == 0 else 0
    if failed.acts and not run.acts and slip.kind == signs.COMMAND_NOT_FOUND:
        return 0
    return 0.65 if same_target and attempt.clean and slip.age <= 2 and not prepares(run) else 0
