"""What a case is about: the words that name what failed, its failing form, and the form of its fix."""

import re
from itertools import pairwise

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import OWN_TIMEOUT, PREPARED, Action
from hotstove.miner.calls.blame import speaker
from hotstove.miner.calls.causes import is_launched
from hotstove.miner.calls.failure import Failure
from hotstove.miner.calls.forms import IN, LACKS, marks_of
from hotstove.miner.fixes.diff import word_before
from hotstove.miner.fixes.records import Difference
from hotstove.miner.fixes.redaction import HIDDEN, shown, shown_words
from hotstove.miner.fixes.similarity import is_flag
from hotstove.shell.commands import program_name
from hotstove.shell.programs import INTERPRETERS, VIEWERS, WELL_KNOWN, is_known_launcher, is_name

_ABOUT_ARGUMENTS = (kinds.WRONG_ARGUMENT, kinds.UNKNOWN_FLAG, kinds.MISSING_ARGUMENT, kinds.UNEXPLAINED)
_OF_SURROUNDINGS = (kinds.COMMAND_NOT_FOUND, kinds.MISSING_DEPENDENCY, kinds.MISSING_ENVIRONMENT)


def subject_of(failure: Failure, change: Difference) -> tuple[str, ...]:
    """What failed, without what was particular to the occasion."""
    action, word, kind = failure.action, failure.word, failure.kind
    words = action.argv if action.is_remote else action.words
    if kind == kinds.COMMAND_NOT_FOUND and "-m" in action.launcher and _runs_it_otherwise(action, change):
        return shown_words((*action.launcher, action.program))
    if kind == kinds.COMMAND_NOT_FOUND and not (is_launched(action, word, failure.line) and word in words):
        return (shown(word),)
    if kind in (kinds.COMMAND_NOT_FOUND, kinds.UNKNOWN_SUBCOMMAND) and word in words:
        return shown_words(without_options(words[: words.index(word) + 1]))
    if failure.matches(kinds.NO_TRUNK):
        return (action.program,)
    # A name that follows a rejected flag may be its value.
    names = [name for name in action.head[1:] if not word or word_before(action.argv, name) != word]
    if kind == kinds.UNKNOWN_FLAG and change.kind == "arguments":
        names = [name for name in names if not _comes_after(action.argv, name, word)]
    names_launcher = change.kind == "command" or _may_be_the_wrappers(failure)
    launcher = without_options(action.launcher) if names_launcher and not action.is_remote else ()
    first = action.argv[0] if action.argv[0].startswith("./") else action.program
    runs_a_file = action.program in INTERPRETERS and kind in _ABOUT_ARGUMENTS
    script = [program_name(each) for each in action.argv[1:2] if runs_a_file and re.search(r"\.\w+$", each)]
    if script:  # Its first word is a subcommand, as in `python manage.py test`.
        script += [each for each in action.argv[2:3] if is_name(each) and each not in (word, *change.old)]
    detail = _following(action, change) if kind == kinds.UNEXPLAINED else _named_by_the_error(failure)
    return shown_words((*launcher, first, *names, *script, *detail))


def _comes_after(words: tuple[str, ...], name: str, flag: str) -> bool:
    """A flag that is rejected before a subcommand may be a good one after it."""
    return flag in [word.partition("=")[0] for word in words[: words.index(name)]]


def _may_be_the_wrappers(failure: Failure) -> bool:
    action = failure.action
    is_signed = speaker(failure.line) == action.program
    return failure.kind in _ABOUT_ARGUMENTS and not (is_signed or is_known_launcher(action.launcher))


def _runs_it_otherwise(action: Action, change: Difference) -> bool:
    """As `uv run pytest` does for `python -m pytest`. That says nothing about other uses of `python`."""
    return change.kind == "command" and action.program in change.new and "-m" not in change.new


def _following(action: Action, change: Difference) -> tuple[str, ...]:
    """A word that may be a further subcommand. It stays only if every session has it: see `judge`."""
    size = len(action.head)
    if not action.shell or action.program in VIEWERS or action.argv[1:size] != action.head[1:]:
        return ()
    word = "".join(action.argv[size : size + 1])
    is_subcommand = is_name(word) and size > 1 and action.program not in WELL_KNOWN
    return (
        (word,)
        if word not in change.old and (is_subcommand or (is_flag(word) and change.kind == "step"))
        else ()
    )


def _named_by_the_error(failure: Failure) -> tuple[str, ...]:
    """The argument that brings the need about, as `-race` does for cgo; with its option, if it has one."""
    action = failure.action
    if failure.kind == kinds.WRONG_ARGUMENT and is_flag(failure.word):  # Two flags that exclude each other.
        others = [word for word in action.arguments if word.startswith("--") and word != failure.word]
        return tuple(word for word in others if word in failure.line)[:1]
    is_a_need = failure.kind in (kinds.MISSING_ARGUMENT, kinds.MISSING_ENVIRONMENT)
    for word in action.arguments if is_a_need else ():
        bare = word.removeprefix("./").removesuffix("/...")
        is_lasting = len(bare) > 2 and "." not in bare and not bare.isdecimal() and word not in action.target
        if is_lasting and re.search(rf"(?<![\w-]){re.escape(bare)}(?![\w-])", failure.line):
            before = word_before(action.argv, word)
            return (before, word) if is_flag(before) and not is_flag(word) else (word,)
    return ()


def without_options(words: tuple[str, ...]) -> tuple[str, ...]:
    """And without their values. `-m` stays, since `python -m` is a launcher."""
    kept = []
    for before, word in pairwise(("", *words)):
        is_value = is_flag(before) and before != "-m" and word != words[-1]
        if word == "-m" or not (is_flag(word) or is_value or word.isdecimal()):
            kept.append(word)
    return tuple(kept)


def failing_form(
    failure: Failure, change: Difference, subject: tuple[str, ...], passed: Action
) -> tuple[str, ...]:
    """Empty where no marks can tell the failing step from the one that passed."""
    if failure.kind == kinds.WRONG_PATH and change.kind == "arguments":
        return change.old
    if change.kind == "sandbox":
        return ()  # A pass does not tell where it ran.
    if failure.matches(kinds.TOO_MANY):
        return (*subject, "--") if change.kind == "arguments" and "--" in change.old else ()
    has, lacks = _has(failure, change, subject, passed), _lacks(failure, change, passed)
    if not has or (change.kind == "order" and not lacks):
        return ()
    return (*has, *[LACKS + mark for mark in lacks])


def _has(failure: Failure, change: Difference, subject: tuple[str, ...], passed: Action) -> list[str]:
    action, own = failure.action, marks_of(failure.action)
    removed = change.old if change.kind == "arguments" else ()
    has = [word for word in (*subject, failure.word, *removed) if word in own and word == shown(word)]
    if failure.kind in (kinds.COMMAND_NOT_FOUND, kinds.UNKNOWN_SUBCOMMAND) or change.kind == "command":
        has.insert(0, "^" + (subject[0] if "^" + subject[0] in own else program_name(action.words[0])))
    # The same words may well be right with another between them: `bun test` and `bun run test`.
    neighbours = [pair for pair in pairwise(action.words) if set(pair) <= set(has)]
    if failure.kind == kinds.UNKNOWN_SUBCOMMAND:
        return has + [" ".join(pair) for pair in neighbours if pair[1] == failure.word][:1]
    parted = [" ".join(pair) for pair in neighbours if " ".join(pair) not in marks_of(passed)]
    return has + parted[:1] if change.kind == "command" and passed.head != action.head else has


def _lacks(failure: Failure, change: Difference, passed: Action) -> list[str]:
    own, theirs = marks_of(failure.action), marks_of(passed)
    if change.kind == "time":
        return [OWN_TIMEOUT] * (OWN_TIMEOUT not in own)
    if change.kind == "order":
        return ["--"] if "--" in change.new and "--" not in own else []
    names = [word.partition("=")[0] for word in change.new if change.kind in ("arguments", "command")]
    lacks = [name for name in names if name in theirs and name not in own and shown(name) == name][:3]
    if failure.kind in _OF_SURROUNDINGS or change.same_call:
        lacks += [mark for mark in (PREPARED, "PATH") if mark not in own]
    return lacks


def working_form(change: Difference, failed: Action, passed: Action) -> tuple[str, ...]:
    """Only something that the change adds can show that it was made."""
    own, theirs = marks_of(failed), marks_of(passed)
    if change.kind == "folder":
        return (passed.program, IN + passed.folder) if passed.folder else ()
    if change.kind == "time":
        return (*passed.head, OWN_TIMEOUT) if OWN_TIMEOUT not in own else ()
    if change.kind == "step":
        return tuple(word for word in change.new if word in theirs and word != HIDDEN)[:3]
    names = [word if word in theirs else word.partition("=")[0] for word in change.new]
    added = [name for name in names if name in theirs and name not in own][:3]
    if change.kind == "command" and not added and passed.words[0] != failed.words[0]:
        added = ["^" + program_name(passed.words[0])]
    if not added:
        return ()
    tool = passed.head[: 1 if change.kind == "command" else 3] if failed.acts or is_flag(added[0]) else ()
    return tuple(dict.fromkeys([*tool * (failed.shell == passed.shell), *added]))
