"""A later step that passed, seen as a possible fix for a failure; and the kinds of fix that it can be."""

import re
from functools import partial
from typing import NamedTuple

from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import AFTER_CD, Action
from hotstove.miner.calls.failure import Failure
from hotstove.miner.fixes.diff import StepDiff, word_after, word_before
from hotstove.miner.fixes.records import Difference
from hotstove.miner.fixes.similarity import are_alternatives, do_the_same_job, is_flag
from hotstove.shell.commands import is_absolute

BACK_TO_THE_ROOT = Difference("advice", new=("back to the root",))
MOST_WORDS = 5  # A larger difference is another command.
_OF_NAMES = (kinds.COMMAND_NOT_FOUND, kinds.UNKNOWN_SUBCOMMAND, kinds.UNKNOWN_FLAG)


class Fix(NamedTuple):
    change: Difference
    clear: bool  # The error blames what changed, and the two steps are plainly at one task.


class Retry(StepDiff):
    def __init__(self, failure: Failure, passed: Action, at_once: bool, verdict: bool) -> None:
        super().__init__(failure.action, passed)
        self.failure, self.word = failure, failure.word
        self.at_once = at_once  # Nothing else was tried in between.
        self.verdict = verdict  # In the failure, tests or a compiler judged the project's code.

    def other_command(self, clear: bool) -> Fix:
        variables = self.variables
        if self.failure.kind in _OF_NAMES and (self.relaunched or not self.same_tool):  # That was the fix.
            variables = tuple(word for word in variables if word.startswith("PATH="))
        needs_folder = self.moved and not variables and not is_absolute(self.new.argv[0])
        old, new = self.old.launcher, self.new.launcher
        if self.old.is_remote:  # The host or the container is no part of the advice.
            old, new = (
                tuple(each for each in old if each not in new),
                tuple(each for each in new if each not in old),
            )
        words = (*variables, *new, *self._new_start())
        if self.word in old[:1] and new and old[1:] == new[1:] and "-m" in new:
            words = (*variables, new[0])  # Only the interpreter's name has changed.
        return Fix(Difference("command", old, words, self.new.folder if needs_folder else None), clear)

    def other_folder(self, clear: bool) -> Fix:
        if self.old.words[0] != self.new.words[0]:
            return self.other_command(clear)
        if not self.new.folder and AFTER_CD not in self.old.traits:
            return Fix(BACK_TO_THE_ROOT, clear)
        return Fix(Difference("folder", (self.old.folder,), (self.new.folder,)), clear)

    def other_order(self, clear: bool) -> Fix:
        return Fix(Difference("order", self.old.arguments, self.new.arguments), clear)

    def other_arguments(self, clear: bool) -> Fix | None:
        added, removed = self.added, self.removed
        if not 0 < max(len(added), len(removed)) <= MOST_WORDS:
            return None
        pairs = [word.partition("=") for word in added + removed]
        if len(added) == len(removed) == 1 and pairs[0][2] == pairs[1][2] != "":  # Only its name has changed.
            added, removed = (pairs[0][0],), (pairs[1][0],)
        before = word_before(self.new.argv, added[0]) if added and removed and not is_flag(added[0]) else ""
        option = before if is_flag(before) and "=" not in before else ""
        return Fix(Difference("arguments", removed, added, option=option), clear)

    def _new_start(self) -> tuple[str, ...]:
        """The passing step up to its last word that is part of the advice."""
        old, new, word = self.old, self.new, self.word
        if self.same_tool and not (word and self.relaunched):
            return (new.argv[0], *new.head[1:])
        names = list(new.head[1:])
        if self.relaunched and are_alternatives(old.program, new.program):
            # Of `npm run build` and `pnpm build`, the advice is `pnpm`.
            same_task = do_the_same_job(old, new) or self.failure.kind != kinds.COMMAND_NOT_FOUND
            same_task = same_task or any(name in old.program for name in names[:1])
            names = [name for name in names if same_task and (name == word or name not in old.words)]
        end = new.argv.index(names[-1]) if names else 0
        if self.failure.kind == kinds.COMMAND_NOT_FOUND:
            end = max([end, *[at for at, each in enumerate(new.argv) if word in re.split("[/@ ]", each)][:1]])
        method = word_after(new.argv, "-X") or word_after(new.argv, "--method") if "api" in new.head else ""
        return (*new.argv[: end + 1], *(("-X", method) if method else self._needed_options()))

    def _needed_options(self) -> tuple[str, ...]:
        """A program that stands in for a script needs the options that the script would have given it."""
        if self.failure.kind != kinds.UNKNOWN_SUBCOMMAND or self.word in self.new.words:
            return ()
        is_setting = partial(re.fullmatch, r"[\w-]+|.*\.(json|toml|ya?ml|ini|cfg)")
        added = [(word, word_before(self.new.argv, word)) for word in self.added if word not in self.new.head]
        return tuple(
            word for word, before in added if is_flag(word) or (is_flag(before) and is_setting(word))
        )
