"""The shell mangled something on its way to the program."""

import re

from hotstove.miner.cli.changes import form, only_in, operands
from hotstove.miner.cli.records import Attempt, Fix, Form, PendingFailure, Run
from hotstove.miner.cli.runs import excerpt
from hotstove.miner.cli.wording import code
from hotstove.miner.mining.cues import run_cue
from hotstove.miner.shell import signs
from hotstove.shell.programs import INTERPRETERS, tool_name


def fix(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    if slip.age > 4 or not attempt.clean:
        return None
    if slip.phrase in (signs.EQUALS, signs.RESERVED):
        return _zsh(slip) if run.name in slip.programs else None
    if slip.phrase in (signs.LOST_BACKSLASHES, signs.POSIX_PATH):
        return None
    if tool_name(run.program) != tool_name(slip.run.program):
        return None
    if slip.multiline and slip.word == "" and slip.kind == signs.WRONG_ARGUMENT and not attempt.multiline:
        return _one_line(slip)
    if slip.kind != signs.WRONG_SYNTAX:
        return None
    if slip.bang and not any("!" in word for word in run.argv):
        return _no_bang()
    if slip.run.inline and slip.run.program in INTERPRETERS:
        return _script(slip, run)
    return _requoted(slip, run, attempt) if slip.age == 0 and not slip.edited else None


def _zsh(slip: PendingFailure) -> Fix:
    if slip.phrase == signs.EQUALS:
        text = "The shell here is zsh, which takes an unquoted word such as `===` for a command; quote it."
    else:
        text = (
            f"The shell here is zsh, where the variable {code([slip.word])} is read-only; use another name."
        )
    return Fix(text=text, subject="", remedy="zsh", works=Form(), score=0.8)


def _one_line(slip: PendingFailure) -> Fix:
    return Fix(
        text=f"Line breaks between commands get lost here, so {code(slip.run.head)} takes the next line as "
        "arguments; chain commands with `&&` on one line.",
        subject="",
        remedy="one line",
        shared=True,
        works=Form(),
        score=0.7,
    )


def _no_bang() -> Fix:
    return Fix(
        text="The shell here escapes `!`, so `!=` in a filter or an inline script is a syntax error; "
        "test with `==` and negate the result.",
        subject="",
        remedy="no bang",
        shared=True,
        works=Form(),
        score=0.75,
    )


def _requoted(slip: PendingFailure, run: Run, attempt: Attempt) -> Fix | None:
    """The very next call is the same, but for its quotes or the end of one word."""
    failed, name, retyped = slip.run, code(slip.run.head), excerpt(attempt.source)
    old, new = only_in(failed.argv, run.argv), only_in(run.argv, failed.argv)
    if failed.globs and not run.globs and failed.argv == run.argv:
        text, score = f"The shell expands a pattern before {name} sees it; quote the pattern.", 0.8
    elif slip.command != retyped and _unquoted(slip.command) == _unquoted(retyped):
        text, score = f"{name} breaks on a stray quote or bracket; put its argument in a pair of quotes.", 0.4
    elif len(old) == len(new) == 1 and new[0].startswith(old[0]) and "…" not in code(old + new):
        text, score = f"{name} cannot parse {code(old)}; use {code(new)}.", 0.3
    else:
        return None
    return Fix(text=text, subject=name, remedy="quote", works=Form(), score=score)


def _unquoted(command: str) -> str:
    return re.sub(r"""['"\\]""", "", command)


def _script(slip: PendingFailure, run: Run) -> Fix | None:
    failed = slip.run
    if not run.inline and operands(run):
        advice = "write the script to a file and run that"
    elif run.heredoc and not failed.heredoc:
        advice = "pass the script in a quoted heredoc, or in a file"
    elif failed.multiline and not run.multiline and not run.heredoc:
        advice = "keep it on one line, or put it in a file"
    else:
        return None
    option = [word for word in failed.argv[1:4] if word in ("-c", "-e", "--eval", "--jq")][:1]
    name = code([*failed.head, *option])
    if failed.multiline:
        problem = f"A multi-line script given to {name} breaks here"
    elif slip.backslashes:
        problem = f"Backslashes in an inline script for {name} get mangled here"
    else:
        problem = f"Quoting in an inline script for {name} breaks easily"
    return Fix(
        text=f"{problem}; {advice}.",
        subject=name,
        remedy="script file",
        works=form([failed.program], option) if option else Form(),
        cues=(run_cue(failed.program),),
        score=0.7,
    )
