"""Another subcommand, script or program did the job."""

import re
from itertools import pairwise

from hotstove.miner.cli.changes import akin, failing_form, form, is_flag, only_in, operands, same_ecosystem
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run
from hotstove.miner.cli.rules.setup import prepares
from hotstove.miner.cli.wording import code, complaint, outline, subject
from hotstove.miner.shell import signs
from hotstove.shell.programs import BUILTINS, FILE_TOOLS, VIEWERS

_NO_SUCH_THING = (signs.UNKNOWN_SUBCOMMAND, signs.COMMAND_NOT_FOUND, signs.UNKNOWN_FLAG)
_LACKS = (signs.MISSING_ENVIRONMENT, signs.MISSING_DEPENDENCY)
_PACKAGE_MANAGERS = ("bun", "npm", "pnpm", "yarn")
_PAGERS = ("head", "tail", "wc", "echo", "which", "type")


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    if (
        run.head == failed.head
        or run.program in BUILTINS
        or run.program in _PAGERS
        or run.name in slip.programs
    ):
        return None
    reshapes = failed.program in VIEWERS and run.program in VIEWERS and slip.word.startswith("-")
    rejected = slip.kind == signs.WRONG_ARGUMENT and (len(failed.head) > 1 or reshapes)
    if rejected or (slip.kind in _NO_SUCH_THING and slip.word):
        score = _as_replacement(slip, run, attempt)
    elif slip.phrase == signs.OTHER_MANAGER:
        other = run.program != failed.program and run.program in _PACKAGE_MANAGERS
        score = 0.8 if other and run.acts and prepares(run) == prepares(failed) else 0
    elif slip.kind in _LACKS and attempt.clean and run.acts and len(run.head) > 1 and not prepares(run):
        if slip.edited and slip.verdict:
            return None
        task = failed.head[-1]
        named = akin(task, run.head[-1]) and task != run.program and same_ecosystem(failed, run)
        covers = named or (
            len(failed.head) > 1 and run.program == failed.program and task in attempt.echo.split()
        )
        score = 0.7 if covers and len(operands(run)) <= len(operands(failed)) else 0
    elif slip.kind in (signs.REFUSED, signs.UNEXPLAINED, signs.TIMEOUT):
        score = _as_detour(slip, run, attempt)
    else:
        return None
    if not score:
        return None
    keep = _telling_words(slip, run)
    return Fix(
        text=f"{complaint(slip)}; use {code(outline(run, keep))}.",
        subject=subject(slip),
        remedy=" ".join(run.head),
        instead=code(outline(run, keep)),
        shared=slip.kind == signs.UNKNOWN_SUBCOMMAND,
        works=form(run.head),
        fails=failing_form(slip, only_in(run.head, failed.words)),
        score=score,
    )


def _telling_words(slip: PendingFailure, run: Run) -> list[str]:
    """The flags that make the stand-in do the job, with those values that are mere names."""
    if slip.kind not in (*_NO_SUCH_THING, signs.WRONG_ARGUMENT, signs.REFUSED):
        return []
    # `go run` needs the package that stands for the program.
    words = [word for word in operands(run)[:1] if f"/{slip.word}@" in word + "@"]
    for word, following in pairwise([*run.argv, "--"]):
        valued = not is_flag(following) and following not in slip.run.argv and following not in run.head
        if word in ("-X", "--method", "--json") and len(following) <= 24:
            words += [word, following]
        elif is_flag(word) and not valued and (word == slip.word or word not in slip.run.argv):
            words.append(word)
    return words[:3]


def _as_replacement(slip: PendingFailure, run: Run, attempt: Attempt) -> float:
    """How sure it is that the step does what the failed one was meant to."""
    failed = slip.run
    if slip.age > 5 or slip.tries > 1 or run.program in FILE_TOOLS:
        return 0
    same_program = run.words[0] == failed.words[0]
    same_target = any(word in operands(failed) for word in operands(run) if word != ".")
    if slip.kind == signs.UNKNOWN_SUBCOMMAND:
        if same_program and any(akin(slip.word, name) for name in run.head[1:]):
            return 0.9
        if not run.acts or (prepares(run) and not prepares(failed)) or run.program == "git" != failed.program:
            return 0
        return 0.75 if same_program or same_target else 0.45 if slip.tries == 0 else 0
    if not attempt.clean or slip.age > 3 or prepares(run) != prepares(failed):
        return 0
    if (failed.acts and not run.acts) or (
        run.program in VIEWERS and failed.program not in VIEWERS and not run.piped
    ):
        return 0
    if (
        slip.kind == signs.COMMAND_NOT_FOUND
        and run.acts
        and any(akin(slip.word, name) for name in run.head[1:])
    ):
        return 0.75  # A task runner knows where the tool is.
    in_its_place = (
        failed.piped and run.piped and attempt.runs[attempt.runs.index(run) - 1].name in slip.programs
    )
    if run.piped and not (in_its_place or same_target):
        return 0
    asks_for_it = slip.word in _names_in(run) and (slip.kind != signs.WRONG_ARGUMENT or same_program)
    same_purpose = failed.head[-1] in run.head[1:] or asks_for_it
    near = same_target and (slip.kind == signs.COMMAND_NOT_FOUND or not (failed.acts or run.acts))
    return 0.7 if in_its_place or same_purpose or near else 0


def _names_in(run: Run) -> list[str]:
    return re.findall(r"[\w-]{4,}", " ".join(run.argv[1:]))


def _as_detour(slip: PendingFailure, run: Run, attempt: Attempt) -> float:
    """How sure it is that the step reached the same thing by another way."""
    failed = slip.run
    if slip.edited or slip.since or not attempt.clean or slip.tries > 1 or not run.acts or prepares(run):
        return 0
    if slip.kind == signs.REFUSED:
        parts = {part for word in run.argv for part in word.split("/")}
        return 0.75 if run.program == failed.program == "gh" and parts & set(operands(failed)) else 0
    if slip.kind == signs.TIMEOUT:
        return 0.7 if run.head[:-1] == failed.head and operands(run) == operands(failed) else 0
    same_task = len(run.head) > 1 and failed.head[-1].endswith(run.head[-1])
    same_task = same_task and same_ecosystem(failed, run) and failed.program not in ("git", "gh")
    if same_task and operands(run) in ([], operands(failed)):
        return 0.6
    # Another test runner on the same file.
    files = {word for word in operands(failed) if "test" in word or "spec" in word}
    runners = all("test" in each.name or "jest" in each.name for each in (run, failed))
    return 0.6 if runners and run.program != failed.program and files & set(operands(run)) else 0
