"""When a step passes unchanged: the step before it that made the difference."""

import re

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import SCRIPT, WRITES, Action
from hotstove.miner.calls.failure import Failure
from hotstove.miner.fixes.records import Difference
from hotstove.miner.fixes.retry import Fix
from hotstove.miner.fixes.similarity import do_the_same_job, is_flag
from hotstove.shell.programs import word_set

# What a step has to be about, to plainly answer each kind of error.
_INSTALLS = word_set(
    "bootstrap build ci codegen deps download gen generate get i install restore setup sync tidy vendor"
)
_ONLY_ASKS = word_set(
    "--help --version -version describe help info list ls ps search show status version view"
)
_STARTS = word_set("open start up")
_CATCHES_UP = word_set("pull push rebase stash")

_EDITING_WORDS = word_set(
    "--fix --in-place --unsafe --write add apply checkout fix fmt format init new patch restore switch"
)
_EDITING_PROGRAMS = word_set("black cp gofmt gofumpt goimports isort mkdir mv rustfmt tee touch")
_LEFTOVERS = r"(?i)lock|\.pid|\.sock|cache|tmp|temp|node_modules|\.next|dist|build|target|venv|\.db$"
_MOST_OPERANDS = 2


def edits_files(action: Action) -> bool:
    """Whether a step may have changed the code, after which a pass says nothing about the command."""
    if action.program in ("sed", "perl"):
        return any(word.startswith(("-i", "-pi")) for word in action.argv)
    if action.program == "rm" or action.head == ("git", "rm"):
        return not all(re.search(_LEFTOVERS, word) for word in action.arguments if not is_flag(word))
    if SCRIPT in action.traits:
        return any("write" in word or "open(" in word for word in action.argv) or len(action.argv) < 3
    if not action.acts:
        return WRITES in action.traits
    if action.head in (("git", "add"), ("git", "submodule"), ("terraform", "init")):
        return False
    names = {part for word in action.argv[:6] for part in word.split(":")}
    return action.program in _EDITING_PROGRAMS or not names.isdisjoint(_EDITING_WORDS)


def may_set_up(failure: Failure, action: Action) -> bool:
    if _changes_the_shell(action) or ("-d" in action.argv and action.program == "git"):
        return True
    if not action.acts or action.piped or SCRIPT in action.traits or action.head == failure.action.head:
        return False
    if not _ONLY_ASKS.isdisjoint(action.argv[1:4]) or (action.joiner == "|" and "get" in action.head):
        return False
    return not do_the_same_job(action, failure.action) or not _INSTALLS.isdisjoint(action.head)


def setup_fix(failure: Failure, before: list[Action], same_call: list[Action]) -> tuple[Fix, Action] | None:
    """`before` ran in earlier calls, and `same_call` ahead of the step that passed."""
    # What changes the shell lasts for one call only.
    preparing = [each for each in same_call if _changes_the_shell(each)]
    steps = preparing or [
        each for each in before + same_call if not (_changes_the_shell(each) or edits_files(each))
    ]
    answering = [each for each in steps if _answers(failure, each)]
    if answering:
        step = answering[0 if preparing else -1]
    elif failure.kind in (kinds.UNKNOWN_FLAG, kinds.WRONG_ARGUMENT, kinds.WRONG_PATH):
        return None  # What was missing has been built or made since.
    elif steps and (preparing or len({each.head for each in steps}) == 1) and "stash" not in steps[0].head:
        step = steps[0]  # A stash may only have taken the failing code away.
    else:
        return None
    if not (words := _lasting_words(step, failure.action)):
        return None
    undo = ("git", "stash", "pop") if "stash" in step.head else ()
    change = Difference("step", new=words, same_call=bool(preparing), undo=undo)
    return Fix(change, bool(answering) and failure.pattern.clear), step


def _changes_the_shell(action: Action) -> bool:
    return action.prepares or action.program == "export"


def _answers(failure: Failure, step: Action) -> bool:
    names = {re.split("[:_-]", word)[0] for word in step.head[1:] or step.head}
    if failure.matches(kinds.NO_SERVICE):
        return not names.isdisjoint(_STARTS)
    if failure.kind in (kinds.COMMAND_NOT_FOUND, kinds.MISSING_DEPENDENCY, kinds.MISSING_ENVIRONMENT):
        return _changes_the_shell(step) or (
            not failure.matches(kinds.NO_VARIABLE) and not names.isdisjoint(_INSTALLS)
        )
    if failure.kind == kinds.UNKNOWN_SUBCOMMAND and failure.action.launcher:
        return not names.isdisjoint(_INSTALLS)
    return failure.kind == kinds.REFUSED and step.program == "git" and step.head[-1] in _CATCHES_UP


def _lasting_words(step: Action, failed: Action) -> tuple[str, ...]:
    """Its flags say how. An operand of the failed step, or any of git's, says what it was about that day."""
    given = [word for word in step.arguments if not is_flag(word)]
    if step.program in ("git", "gh"):
        kept = []
    elif step.program in ("rm", "chmod"):  # Exactly what was done, and never a folder in place of its files.
        kept = given
    else:
        kept = [word for word in given if word not in failed.argv[1:]]
    if len(kept) > _MOST_OPERANDS:
        return ()  # It may be a sentence, copied from the error.
    flags = [word for word in step.arguments if is_flag(word) and word not in ("-q", "--quiet", "-m")]
    return (
        *step.env,
        *step.launcher,
        step.argv[0],
        *[word for word in step.argv[1:] if word in (*step.head, *kept, *flags)],
    )
