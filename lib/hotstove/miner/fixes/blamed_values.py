"""What took the place of a path or a value that the error names."""

import re
from difflib import get_close_matches

from hotstove.miner.calls.actions import ROOT, Action
from hotstove.miner.calls.blame import without_host
from hotstove.miner.calls.forms import PIECE, marks_of
from hotstove.miner.fixes.blamed_names import is_local_program
from hotstove.miner.fixes.diff import from_root, word_before
from hotstove.miner.fixes.records import Difference
from hotstove.miner.fixes.retry import BACK_TO_THE_ROOT, Fix, Retry
from hotstove.miner.fixes.similarity import are_one_file, is_flag, operands
from hotstove.shell.commands import joined

_TRUNKS = ("main", "master", "develop", "trunk")
_ELSEWHERE = ("/", "~", "<", "$", "..")


def _replaced(old: str, new: str | None, clear: bool, option: str = "") -> Fix:
    return Fix(Difference("arguments", (old,), (new,) if new else (), option=option), clear)


def path(retry: Retry) -> Fix | None:
    old, new, word = retry.old, retry.new, retry.word
    wrong, is_relative = from_root(old, word), old.shell and not word.startswith((ROOT, "/", "~"))
    names = [each.rpartition("=")[2] for each in _paths_given(new)]
    reached = [from_root(new, name) for name in names if name and not is_flag(name) and " " not in name]
    if is_relative:
        meant = joined("", word)
        if (meant != wrong and meant in reached) or (old.moves and new.folder == meant):
            return Fix(BACK_TO_THE_ROOT, True)
    if wrong.startswith(_ELSEWHERE) or old.program in ("rm", "rmdir", "test"):
        return None
    for right in [new.folder] * old.moves + reached:
        if (
            right != wrong
            and not right.startswith(_ELSEWHERE)
            and "*" not in right
            and are_one_file(wrong, right)
        ):
            # Written for a folder that the shell had left, a path says nothing about where the file is.
            # And most paths are guessed only once, so it takes a second session to make one worth a line.
            return None if is_relative and right.endswith("/" + wrong) else _replaced(wrong, right, False)
    return None


def _paths_given(action: Action) -> tuple[str, ...]:
    """Without a name that is being searched for."""
    words = action.argv[1:]
    if action.program in ("grep", "rg"):
        return tuple(word for word in words if not is_flag(word))[1:]
    if action.program in ("find", "Glob", "Grep"):
        return words[:1] if action.shell else tuple(word for word in words if word.startswith("--path="))
    return words


def ignored_path(retry: Retry) -> Fix | None:
    if retry.same_tool and retry.word in marks_of(retry.new):
        return Fix(Difference("arguments", new=tuple(filter(is_flag, retry.added))), True)
    return _replaced(retry.word, None, True) if retry.new.program == "git" and retry.new.acts else None


def trunk(retry: Retry) -> Fix | None:
    marks = marks_of(retry.new) if retry.new.program == "git" else frozenset()
    others = [name for name in _TRUNKS if name in marks]
    return _replaced(retry.word, others[0], True) if others and retry.word not in marks else None


def address(retry: Retry) -> Fix | None:
    """Another path on the same server, for the same things."""
    wrong = retry.word.strip("/").split("/")
    for right in map(without_host, retry.added) if retry.same_tool and retry.at_once else ():
        parts = right.strip("/").split("/")
        if "/" in right and right != retry.word and (set(wrong) <= set(parts) or wrong[-1] == parts[-1]):
            return _replaced(retry.word, right, False)
    return None


def is_still_there(retry: Retry) -> bool:
    """`web` is no longer there in `@shop/web`."""
    whole_is_gone = any(retry.word in (each, each.partition("=")[2]) for each in retry.removed)
    return retry.word in marks_of(retry.new) and not whole_is_gone


def value(retry: Retry) -> Fix | None:
    """The error names a whole argument, or a piece of a list or a query."""
    old, new, word = retry.old, retry.new, retry.word
    if not retry.same_tool or is_still_there(retry) or retry.moved:
        return None
    holder = next((each for each in retry.removed if word in each), "")
    option = holder.partition("=")[0] if is_flag(holder) and holder != word else word_before(old.argv, holder)
    option = option if is_flag(option) and " " not in holder else ""
    clear = retry.failure.pattern.clear and (retry.at_once or bool(option)) and not is_local_program(old)
    if is_flag(word):
        return _replaced(word, None, clear) if operands(old) >= operands(new) else None
    if not holder:
        return None
    if holder in (word, f"{option}={word}"):
        return _whole_value(retry, holder, option, clear)
    pieces = set(re.findall(PIECE, holder))
    for others in (set(re.findall(PIECE, changed)) for changed in retry.added):
        if 2 * len(pieces & others) >= len(pieces):
            gained = others - pieces
            one_for_one = len(gained) == len(pieces - others) == 1
            respelled = get_close_matches(word, gained, 1, 0.9)
            if one_for_one or not gained or option or clear:
                right = gained.pop() if one_for_one else "".join(respelled)
                # A name that one query got wrong may be right in the next, as a column of another table.
                return _replaced(word, right, clear and bool(right or " " not in holder), option)
    return None


def _whole_value(retry: Retry, holder: str, option: str, clear: bool) -> Fix | None:
    for changed in retry.added:
        attached = holder != retry.word and changed.startswith(option + "=")
        in_its_place = holder == retry.word and word_before(retry.new.argv, changed) == word_before(
            retry.old.argv, holder
        )
        if attached or in_its_place:
            new = changed.partition("=")[2] if attached else changed
            return _replaced(retry.word, new, clear and bool(option), option) if " " not in new else None
    dropped = option and option not in marks_of(retry.new) and retry.at_once
    return _replaced(retry.word, None, clear, option) if dropped else None
