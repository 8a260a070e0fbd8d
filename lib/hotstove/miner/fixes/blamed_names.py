"""What took the place of a flag, program or subcommand that the error says is not there."""

import re

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import Action
from hotstove.miner.calls.forms import marks_of
from hotstove.miner.fixes.diff import word_after
from hotstove.miner.fixes.records import Difference
from hotstove.miner.fixes.retry import Fix, Retry
from hotstove.miner.fixes.similarity import (
    are_alternatives,
    are_similar,
    do_the_same_job,
    is_flag,
    operands,
    share_an_operand,
)
from hotstove.shell.commands import program_name
from hotstove.shell.programs import INTERPRETERS, word_set

_ASK_WHERE = word_set("which type whereis where command Get-Command ls")
# The flags of macOS and the BSDs that do what one of GNU's does. Agents often settle for less.
_BSD_FLAGS = {
    ("cat", "-A"): "-vet",
    ("cat", "-E"): "-e",
    ("cat", "-T"): "-t",
    ("date", "-d"): "-v",
    ("du", "--max-depth"): "-d",
    ("stat", "-c"): "-f",
}
_INSTALLING = word_set("install add i get")


def is_local_program(action: Action) -> bool:
    """Such a program is mostly being written, and may have the flag tomorrow."""
    from_source = action.head in (("go", "run"), ("cargo", "run")) or action.program in INTERPRETERS
    return from_source or "/" in action.argv[0]


def flag(retry: Retry) -> Fix | None:
    old, new, word = retry.old, retry.new, retry.word
    still_there = word in marks_of(new)
    if (same := _BSD_FLAGS.get((old.program, word))) and are_alternatives(old.program, new.program):
        return (
            None if still_there and retry.same_tool else Fix(Difference("arguments", (word,), (same,)), True)
        )
    if old.program != new.program:
        alike = are_alternatives(old.program, new.program) or (
            len(old.head) > 1 and old.head[-1] == new.head[-1]
        )
        same_task = alike and retry.at_once and (still_there or share_an_operand(old, new))
        return retry.other_command(True) if same_task else None
    if old.head[:2] != new.head[:2] or (old.acts and not retry.same_tool):
        return None
    if still_there:
        if retry.relaunched and not retry.moved:
            return retry.other_command(True)
        return retry.other_order(True) if retry.reordered else None
    if retry.failure.matches(kinds.MISPLACED_FLAG):
        return None
    return Fix(Difference("arguments", (word,), _replacement(retry)), not is_local_program(old))


def _replacement(retry: Retry) -> tuple[str, ...]:
    """The flags that took a rejected one's place. Empty where that cannot be told."""
    old, new, word = retry.old, retry.new, retry.word
    # To a program that only shows text, `-v` is no matter of verbosity.
    flags = [each for each in (retry.added if old.acts else retry.all_added) if is_flag(each)]
    value = _value_of(old, word)
    same_value = [each for each in flags if value and old.acts and _value_of(new, each) == value]
    similar = [each for each in flags if old.shell and are_similar(_name(each), word)]
    only_change = len([each for each in retry.removed if is_flag(each)]) == 1 and (
        len(flags) == 1 or not old.acts
    )
    same_task = operands(old) <= operands(new) or old.piped or new.piped or share_an_operand(old, new)
    in_its_place = flags[:3] if old.shell and only_change and same_task and retry.at_once else []
    variables = retry.variables[:1] if only_change or not flags else ()
    return tuple(map(_name, similar[:1] or same_value[:1] or in_its_place)) or variables


def _name(option: str) -> str:
    return option.partition("=")[0]


def _value_of(action: Action, option: str) -> str:
    written = next((word for word in action.argv if _name(word) == _name(option)), "")
    following = word_after(action.argv, written)
    return written.partition("=")[2] or ("" if is_flag(following) else following)


def program(retry: Retry) -> Fix | None:
    old, new, word = retry.old, retry.new, retry.word
    name = program_name(word)
    installs_it = name in new.arguments and not _INSTALLING.isdisjoint(set(new.head) - set(old.head))
    if new.program in _ASK_WHERE or installs_it:
        return None
    started = new.words if new.acts else (*new.launcher, new.argv[0])
    respelled = new.program != old.program and are_similar(name, new.program)
    if respelled or name in [program_name(re.split("[@ ]", each)[0]) for each in started]:
        if retry.moved and (old.launcher or "/" in word):
            return retry.other_folder(True)
        return retry.other_command(True) if retry.relaunched or not retry.same_tool else None
    if word in old.launcher and retry.same_tool:  # The wrapper was dropped or replaced.
        return retry.other_command(True)
    same_task = do_the_same_job(old, new) or share_an_operand(old, new)
    if are_alternatives(word, new.words[0]) or are_alternatives(word, new.program):
        return retry.other_command(retry.at_once or same_task)
    return retry.other_command(False) if same_task and retry.at_once and old.acts == new.acts else None


def subcommand(retry: Retry) -> Fix | None:
    old, new, word = retry.old, retry.new, retry.word
    if word in new.words:
        return _reached_another_way(retry)
    if retry.moved or (old.target != new.target and old.program == new.program):
        return None
    renamed = [name for name in new.head if name not in old.head]
    if do_the_same_job(old, new) or any(are_similar(word, name) for name in renamed):
        same_runner = are_alternatives(old.words[0], new.words[0]) or bool(new.launcher)
        return retry.other_command(same_runner and retry.at_once) if same_runner or retry.at_once else None
    one_word = old.program == new.program and len(renamed) == 1 and len(old.head) == len(new.head)
    return (
        retry.other_command(False) if one_word and retry.at_once and not retry.added + retry.removed else None
    )


def _reached_another_way(retry: Retry) -> Fix | None:
    """The name was right, but not for that folder, package or launcher."""
    old, new = retry.old, retry.new
    if old.target and new.target != old.target:
        package = re.split("[/ ]", old.target)[-1]
        if package not in f"{new.folder} {new.argv}":
            return None
    if retry.moved:
        return retry.other_folder(True)
    if new.target and not old.target:
        return Fix(Difference("arguments", new=tuple(new.target.split(" ", 1))), True)
    if retry.same_tool and retry.variables and not retry.relaunched:
        return retry.other_command(False)
    by_another = old.program != new.program and retry.word in (new.program, new.head[-1])
    same_task = retry.same_tool or set(old.head) <= set(new.words) or by_another
    return retry.other_command(True) if same_task and (retry.relaunched or not retry.same_tool) else None
