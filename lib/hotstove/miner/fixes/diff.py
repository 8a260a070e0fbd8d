"""The structural difference between a step that failed and one that passed."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from hotstove.miner.calls.actions import OUTSIDE, ROOT, Action
from hotstove.miner.fixes.similarity import is_flag, operands
from hotstove.shell.commands import joined, program_name

# These change how much is printed or how fast, and not whether a step passes.
_COSMETIC = re.compile(
    r"-(q+|v+|j[2-9]|-quiet|-verbose|-silent|-debug|-info|-stacktrace|-trace|-(no-)?colou?r|-no-?(header|logo)|"
    r"-(no-)?progress|-reporter|-tb|-[\w-]*logs?(-level)?|-verbosity)(=.*)?|"
    r"\w*(LOG|DEBUG|BACKTRACE|COLOR|VERBOSE)\w*=.*"
)
_LEVEL = r"--(verbosity|log-?level|reporter|colou?r)"  # These take a value.


class StepDiff:
    def __init__(self, old: Action, new: Action) -> None:
        # Where the launcher was at fault, it is the tool on both sides.
        same_start = new.launcher and not old.launcher and program_name(new.words[0]) == old.program
        self.old = old
        self.new = (
            new.as_launcher() if same_start and old.argv[1:2] == new.words[1:2] else _unwrapped(old, new)
        )

    @cached_property
    def all_added(self) -> tuple[str, ...]:
        return _without(self.new, self.old)

    @cached_property
    def added(self) -> tuple[str, ...]:
        return _significant(self.all_added)

    @cached_property
    def removed(self) -> tuple[str, ...]:
        return _significant(_without(self.old, self.new))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """Those that were added or changed."""
        return _significant(tuple(word for word in self.new.env if word not in self.old.env))

    @property
    def same_tool(self) -> bool:
        return self.old.head == self.new.head

    @property
    def same_operands(self) -> bool:
        return operands(self.old) == operands(self.new)

    @property
    def moved(self) -> bool:
        return self.old.folder != self.new.folder and OUTSIDE not in (self.old.folder, self.new.folder)

    @property
    def relaunched(self) -> bool:
        """Whether it is started another way: by another launcher, name or PATH."""
        if any(word.startswith("PATH=") for word in self.variables):
            return True
        return self.old.launcher != self.new.launcher or self.old.argv[0] != self.new.argv[0]

    @property
    def reordered(self) -> bool:
        old, new = self.old.arguments, self.new.arguments
        return old != new and sorted(old) == sorted(word for word in new if word != "--" or word in old)


def _unwrapped(old: Action, new: Action) -> Action:
    """Whatever stands before the whole of the failed step is a launcher, known or not."""
    size = len(old.words)
    if len(new.argv) <= size or new.argv[-size:] != old.words or size < 2 or not new.acts:
        return new
    return new._replace(launcher=new.words[: -len(old.argv)], argv=old.argv, head=old.head)


def is_unchanged(failed: Action, passed: Action) -> bool:
    if failed.program != passed.program and not passed.launcher:
        return False
    diff = StepDiff(failed, passed)
    if not diff.same_tool or diff.relaunched or diff.moved or diff.variables:
        return False
    return not (diff.added or diff.removed or diff.reordered)


def from_root(action: Action, path: str) -> str:
    return path.removeprefix(ROOT + "/") if path.startswith(ROOT) else joined(action.folder, path)


def word_before(words: tuple[str, ...], word: str) -> str:
    return next((before for before, each in pairwise(words) if each == word), "")


def word_after(words: tuple[str, ...], word: str) -> str:
    return word_before(words[::-1], word)


def _significant(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        word
        for before, word in pairwise(("", *words))
        if not _COSMETIC.fullmatch(word) and not re.fullmatch(_LEVEL, before)
    )


def _without(one: Action, other: Action) -> tuple[str, ...]:
    """The arguments of one that the other lacks. A path is the same from whichever folder it is reached."""
    left, found = Counter(other.arguments), []
    moved = one.folder != other.folder
    paths = {from_root(other, word) for word in other.arguments if moved and not is_flag(word)}
    for word in one.arguments:
        if left[word]:
            left[word] -= 1
        elif not moved or from_root(one, word) not in paths:
            found.append(word)
    return tuple(found)
