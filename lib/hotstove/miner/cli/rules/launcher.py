"""The arguments were right and the front was wrong: a wrapper or variable to add or drop, another program."""

import re

from hotstove.miner.cli.changes import akin, failing_form, form, is_flag, likeness, only_in, same_ecosystem
from hotstove.miner.cli.records import Attempt, Fix, PendingFailure, Run
from hotstove.miner.cli.rules.setup import prepares
from hotstove.miner.cli.wording import code, complaint, outline, subject
from hotstove.miner.shell import signs
from hotstove.shell.commands import program_name
from hotstove.shell.programs import INTERPRETERS, VIEWERS

_VERBOSITY = r"(\w+_)?(LOG|LOG_LEVEL|DEBUG|VERBOSE|BACKTRACE|TRACE|COLOR|SEED|SNAPSHOTS?|UPDATE\w*)="
_FINDS_NO_TOOL = (signs.COMMAND_NOT_FOUND, signs.UNKNOWN_SUBCOMMAND)
_ABOUT_THE_TOOL = (
    *_FINDS_NO_TOOL,
    signs.MISSING_DEPENDENCY,
    signs.MISSING_ENVIRONMENT,
    signs.PERMISSION_DENIED,
)


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    failed = slip.run
    looks_instead = (failed.acts and not run.acts) or (
        run.program in VIEWERS and failed.program not in VIEWERS
    )
    if slip.age > 8 or (looks_instead and run.program != failed.program):
        return None
    if prepares(run) and not prepares(failed):
        return None  # `pip install pytest` does not launch pytest.
    if (anchor := _anchor(slip, run)) is None:
        return _through_a_shell(slip, run) if slip.kind in _ABOUT_THE_TOOL else None
    old, new = failed.words[: anchor[0]], run.words[: anchor[1]]
    if old == new or (old[:1] == new[:1] and not failed.start and not run.start):
        return None
    if slip.kind not in _ABOUT_THE_TOOL and not (slip.kind == signs.MISSING_ARGUMENT and old[:1] == new[:1]):
        same_task = likeness(failed.words[anchor[0] :], run.words[anchor[1] :]) == 1
        if not (same_task and attempt.clean) or slip.edited or slip.since or slip.kind == signs.TIMEOUT:
            return None
    return _described(slip, run, old, new)


def _described(slip: PendingFailure, run: Run, old: tuple[str, ...], new: tuple[str, ...]) -> Fix | None:
    added, dropped = only_in(new, old), only_in(old, new)
    only_the_limit = all(word.isdecimal() or word == "timeout" for word in added + dropped)
    only_says_more = all("=" in word and re.match(_VERBOSITY, word) for word in added + dropped)
    # Where the error was about no word of the command, an edit explains more than so slight a change.
    slight = slip.edited and not slip.word and not only_in(added, ("python", "python3", "-m"))
    if only_says_more or slight or (only_the_limit and slip.kind not in _FINDS_NO_TOOL):
        return None
    # `python3` stands for `python` whatever it is asked to do.
    renamed = slip.word == slip.run.words[0] and added == list(new) and akin(slip.word, "".join(new))
    renamed = renamed and not run.start and slip.kind == signs.COMMAND_NOT_FOUND
    example = code(added if renamed else _shape(slip, run, new))
    advice = f"use {example}" if added else f"drop {code(dropped)} and run {example} directly"
    if not added and slip.word in dropped:
        advice = "drop it and run the command directly"
    # One launcher mends many tools, and what was taken for a script is a program however it is launched.
    launches = not renamed and bool(only_in(run.launcher, slip.run.words))
    if launches and slip.word == slip.run.words[0] != slip.run.argv[0] and example != code(run.launcher):
        advice = f"use {code(run.launcher)}, as in {example}"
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
        score=0.65 if slip.kind == signs.UNEXPLAINED and not any(map(slip.hinted, added)) else 0.9,
    )


def _shape(slip: PendingFailure, run: Run, front: tuple[str, ...]) -> list[str]:
    if len(front) > run.start and run.words[len(front) :][:1] == slip.run.argv[:1]:
        return [*front, *slip.run.head]  # Behind a wrapper that is not known as one.
    # The script that a launcher ran was particular to the occasion.
    if run.start and "." in run.program:
        return [*run.launcher, "<module>"] if run.launcher[-1] == "-m" else list(run.launcher)
    return outline(run, front)


def _through_a_shell(slip: PendingFailure, run: Run) -> Fix | None:
    """The command became one quoted argument."""
    at = next(
        (
            at
            for at, word in enumerate(run.words[:6])
            if f"{word} ".startswith(slip.run.name + " ") and " " in word
        ),
        0,
    )
    if not at or not is_flag(run.words[at - 1]) or run.program == slip.run.program or not run.acts:
        return None
    return Fix(
        text=f"{complaint(slip)}; run it through {code(run.words[:at])}.",
        subject=subject(slip),
        remedy=f"through {run.words[0]}",
        shared=True,
        works=form(run.words[:at]),
        score=0.85,
    )


def _anchor(slip: PendingFailure, run: Run) -> tuple[int, int] | None:
    """Where the two steps begin to agree, in each of them."""
    failed = slip.run
    if run.argv[0] == failed.argv[0]:
        same_task = run.head == failed.head or (slip.kind in _FINDS_NO_TOOL and bool(slip.word))
        return (failed.start, run.start) if same_task else None
    if slip.kind in _FINDS_NO_TOOL and slip.word in run.words[:8] and slip.word in failed.words:
        return failed.words.index(slip.word), run.words.index(slip.word)
    if run.words[-len(failed.argv) :] == failed.argv and len(failed.argv) > 1:
        return failed.start, len(run.words) - len(failed.argv)
    scripts = [(word, word.removesuffix(".py").replace("/", ".")) for word in failed.argv[1:2]]
    if run.start and failed.program in INTERPRETERS and any(run.argv[0] in names for names in scripts):
        return failed.start + 1, run.start
    if (
        "/" in failed.argv[0]
        and run.argv[1:2]
        and program_name(run.argv[1]) == failed.program
        and run.program in INTERPRETERS
    ):
        return failed.start + 1, run.start + 2
    renamed = akin(failed.program, run.program) and run.acts == failed.acts
    split = run.argv[1:2] == (failed.program.partition("-")[2],)  # `docker-compose` became two words.
    missing = slip.kind == signs.COMMAND_NOT_FOUND and (split or run.head[:2] != ("go", "run"))
    if renamed and (missing or run.argv[1:2] == failed.argv[1:2]):
        return failed.start + 1, run.start + 1 + split
    for skip_old, skip_new in ((1, 1), (2, 1), (1, 2), (2, 2)):
        rest = failed.argv[skip_old:]
        verbs = {*failed.argv[1:skip_old], *run.argv[1:skip_new]}
        if rest and rest == run.argv[skip_new:] and verbs <= {"run", "exec"} and failed.acts:
            other = program_name(run.words[0]) != program_name(failed.words[0])
            other = other and same_ecosystem(failed, run)
            return (failed.start + skip_old, run.start + skip_new) if other else None
    return None
