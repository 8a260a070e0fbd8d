"""Whether the difference between a failed step and a later one can be the fix.

The general rule, `_whole_step`, needs no knowledge of the error: the task is the same, and one part of the
step has changed. Where the error blames a word, the change has to be to that word, and the rest may differ.
"""

import re
from collections.abc import Callable

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import POWERSHELL, PREPARED, SCRIPT, Action
from hotstove.miner.calls.cues import ending_of
from hotstove.miner.fixes import blamed_names, blamed_values
from hotstove.miner.fixes.diff import word_before
from hotstove.miner.fixes.records import Difference
from hotstove.miner.fixes.retry import Fix, Retry
from hotstove.miner.fixes.similarity import (
    are_alternatives,
    are_similar,
    do_the_same_job,
    is_flag,
    may_check,
    operands,
    share_an_operand,
)
from hotstove.shell.programs import FILE_TOOLS, INTERPRETERS, VIEWERS, tool_start, word_set

# With these, a failing test may pass for a reason that lasts. With other flags it was flaky, or was left out.
_HOW_TESTS_RUN = (
    r"(?i)--?(\S*(thread|jobs|parallel|worker|band|serial|timeout|memory|concurrency|tags|features|config|env|cov|std)"
    r"\S*|j\d*|c|-)"
)
# With one of these, a step does something else or something less.
_OTHER_TASKS = (
    r"(?i)--?(abort|continue|deselect|quit|skip|wait|watch|dry-?run|what-?if|simulate|list|required|"
    r"(test-?)?(filter|suite|group|grep|pattern)s?|only\S*|\S+-only|exclude\S*|tests)(=.*)?"
)
_ONLY_SHAPE_THE_OUTPUT = word_set("--format --json --limit --output -o")
_OF_SURROUNDINGS = (kinds.MISSING_DEPENDENCY, kinds.MISSING_ENVIRONMENT, kinds.PERMISSION_DENIED)
_MOST_PARAMETERS = 3


def find_fix(retry: Retry) -> Fix | None:
    old, new, kind = retry.old, retry.new, retry.failure.kind
    if kind == kinds.WRONG_PATH:  # Any tool may then find the file.
        return blamed_values.path(retry)
    if new.shell != old.shell or (new.via != old.via and (old.via or new.via == POWERSHELL)):
        return None
    if old.is_remote and _changes_the_wrapper(old, new):
        return None  # The command may have been right, and have run in another place or as another user.
    asks_for_help = new.argv[-1] in ("--help", "-h", "--version") and new.argv[-1] not in old.argv
    if asks_for_help or (old.acts and not new.acts and not retry.same_tool):
        return None  # Looking something up is no fix.
    return _BY_BLAMED_WORD.get(kind, _whole_step)(retry) if retry.word else _whole_step(retry)


def _changes_the_wrapper(old: Action, new: Action) -> bool:
    gained = next((at for at, word in enumerate(new.launcher) if word not in old.launcher), None)
    return gained is not None and (is_flag(new.words[gained]) or not tool_start(new.words[gained:]))


def _whole_step(retry: Retry) -> Fix | None:
    kind, old, new = retry.failure.kind, retry.old, retry.new
    known = retry.failure.pattern.clear and retry.failure.sure
    if not retry.same_tool:
        is_fix = old.shell and not retry.moved and _is_another_way(retry)
        return (
            retry.other_command(known and retry.at_once and kind != kinds.WRONG_DIRECTORY) if is_fix else None
        )
    if not old.shell:
        return _parameters(retry)
    # An error that is known to be about the surroundings leaves room for the arguments to differ.
    alike = retry.same_operands or share_an_operand(old, new) or SCRIPT in old.traits
    same_task = not (retry.added or retry.removed) or (known and alike)
    if retry.moved:
        if kind == kinds.WRONG_DIRECTORY or (same_task and not retry.verdict):
            return retry.other_folder(
                known and not retry.variables and kind in (*_OF_SURROUNDINGS, kinds.WRONG_DIRECTORY)
            )
        return None
    if retry.relaunched or retry.variables:
        return retry.other_command(known and kind in _OF_SURROUNDINGS) if same_task else None
    if PREPARED in new.traits and PREPARED not in old.traits:
        return None
    if retry.reordered:
        return None if retry.verdict else retry.other_order(known and kind == kinds.WRONG_ARGUMENT)
    return retry.other_arguments(known and _answers_the_error(retry)) if _keeps_the_task(retry) else None


def _is_another_way(retry: Retry) -> bool:
    """Whether another program or script does the same task."""
    old, new = retry.old, retry.new
    if retry.verdict and retry.failure.kind == kinds.UNEXPLAINED:
        # Other tests may pass, so the task has to be the same to the word, but for its runner.
        return old.head[-1] == new.head[-1] and old.program == new.program and retry.same_operands
    if old.program != new.program:
        same_job = old.head[1:] == new.head[1:] or do_the_same_job(old, new)
        runs_it = new.program in INTERPRETERS and old.program in operands(new)
        is_alternative = are_alternatives(old.program, new.program) and same_job and retry.same_operands
        return runs_it or is_alternative or _stands_in(retry)
    if retry.failure.kind == kinds.REFUSED and "api" in new.head:  # The same item, through the API.
        return any(word in re.split("[/ ]", " ".join(new.argv)) for word in operands(old) if word.isdecimal())
    renamed = are_similar(old.head[-1], new.head[-1]) or old.head == new.head[:-1]
    # What a script lacks, another script may simply not need.
    needs_less = retry.failure.kind in _OF_SURROUNDINGS and old.head != new.head[:-1]
    return renamed and not needs_less and (retry.same_operands or not operands(new))


def _stands_in(retry: Retry) -> bool:
    """Another program is given the very same files. A linter or a formatter only looks at them."""
    old, new = retry.old, retry.new
    same_files = old.argv[1:] == new.argv[1:] and any(ending_of(word) for word in operands(old))
    is_work = (
        old.acts and new.acts and new.program not in FILE_TOOLS and not (may_check(old) or may_check(new))
    )
    return same_files and is_work and retry.at_once and not retry.verdict


def _keeps_the_task(retry: Retry) -> bool:
    """Whether the arguments that differ say how to do the task, and not what to do it to."""
    old, new, failure = retry.old, retry.new, retry.failure
    lost = [word for word in retry.removed if not is_flag(word) and not is_flag(word_before(old.argv, word))]
    gained = [word for word in retry.added if not is_flag(word) and not is_flag(word_before(new.argv, word))]
    is_rewritten = SCRIPT in old.traits or any(len(word.split()) > 1 for word in retry.added + retry.removed)
    if is_rewritten or (old.target and old.target != new.target):
        return False
    flags = [word for word in retry.added if is_flag(word) and word.partition("=")[0] not in failure.line]
    if not failure.pattern.clear and any(re.fullmatch(_OTHER_TASKS, word) for word in flags):
        return False
    asks_for_less = failure.kind == kinds.REFUSED  # An API may refuse only some of the fields.
    if flags and _ONLY_SHAPE_THE_OUTPUT.issuperset(flags) and not (retry.removed or asks_for_less):
        return False
    if failure.kind == kinds.TIMEOUT and not retry.removed and all(len(word) == 2 for word in retry.added):
        return False  # A second run finds the first one's work in a cache, whatever letter it adds.
    if retry.verdict:
        return not (retry.removed or gained) and all(
            re.fullmatch(_HOW_TESTS_RUN, word) for word in retry.added if is_flag(word)
        )
    if not lost:
        return bool(failure.line) or failure.kind != kinds.UNEXPLAINED
    if old.program in VIEWERS or failure.kind == kinds.MISSING_DEPENDENCY:
        return False
    if not gained:
        return failure.matches(kinds.TOO_MANY)
    return len(lost) == len(gained) == 1 and ("$" in lost[0] or are_similar(lost[0], gained[0]))


def _answers_the_error(retry: Retry) -> bool:
    kind, flags = retry.failure.kind, [word for word in retry.added if is_flag(word)]
    if kind in (kinds.MISSING_ARGUMENT, kinds.WRONG_DIRECTORY):
        return bool(flags) and not retry.removed
    if kind == kinds.WRONG_ARGUMENT:
        return not retry.added
    return kind in (kinds.MISSING_ENVIRONMENT, kinds.REFUSED) and len(flags) + len(retry.removed) == 1


def _parameters(retry: Retry) -> Fix | None:
    """Of a tool other than the shell. Only names count, since most values belong to the occasion."""
    old, new = (dict(word.partition("=")[::2] for word in each.arguments) for each in (retry.old, retry.new))
    removed, added = tuple(sorted(old.keys() - new.keys())), tuple(sorted(new.keys() - old.keys()))
    failure = retry.failure
    if not (0 < len(removed + added) <= _MOST_PARAMETERS and retry.at_once):
        return None
    named = any(re.search(rf"\b{re.escape(name[2:])}\b", failure.line) for name in added)
    if not (named or retry.old.program.startswith("mcp__")):
        return None
    renamed = tuple(name for name in removed if len(added) == 1 and old[name] == new[added[0]])[:1]
    return Fix(
        Difference("arguments", renamed or removed, added),
        named and bool(renamed or (failure.pattern.clear and not removed)),
    )


def _repeated_flag(retry: Retry) -> Fix | None:
    """An error in unknown words that repeats one of the step's flags."""
    fix = blamed_names.flag(retry) if retry.same_tool and retry.at_once and not retry.verdict else None
    return Fix(fix.change, False) if fix else _whole_step(retry)


def _value(retry: Retry) -> Fix | None:
    if blamed_values.is_still_there(retry) and not retry.failure.matches(kinds.NO_TRUNK):
        return _whole_step(retry) if not retry.failure.pattern.clear else None  # It was looked for elsewhere.
    if retry.failure.matches(kinds.HTTP_ERROR):
        return blamed_values.address(retry)
    return blamed_values.trunk(retry) if retry.failure.matches(kinds.NO_TRUNK) else blamed_values.value(retry)


_BY_BLAMED_WORD: dict[str, Callable[[Retry], Fix | None]] = {
    kinds.UNKNOWN_FLAG: blamed_names.flag,
    kinds.COMMAND_NOT_FOUND: blamed_names.program,
    kinds.UNKNOWN_SUBCOMMAND: blamed_names.subcommand,
    kinds.IGNORED_PATH: blamed_values.ignored_path,
    kinds.WRONG_ARGUMENT: _value,
    kinds.UNEXPLAINED: _repeated_flag,
}
