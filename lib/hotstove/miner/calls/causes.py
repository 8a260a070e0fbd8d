"""A failure's cause: a short key that is the same whenever that mistake is made again.

A lesson's id comes from it, so a change here must keep the keys of the mistakes that it already knew.
"""

import re

from hotstove.base.fnv import fnv1a
from hotstove.miner.calls import error_patterns as kinds
from hotstove.miner.calls.actions import OUTSIDE, ROOT, Action
from hotstove.miner.calls.blame import Blame
from hotstove.miner.calls.error_patterns import ErrorPattern
from hotstove.miner.calls.forms import shape
from hotstove.shell.commands import is_absolute, joined, program_name
from hotstove.shell.programs import VIEWERS, tool_name, word_set

_SAME_EVERYWHERE = word_set("aws az curl gcloud gh git glab kubectl ssh")
_LOOK_IN_THE_PACKAGE = word_set("bundle npx pnpm poetry uv yarn")
_WORD = r"[^\W\d_]+"


def cause_of(kind: str, pattern: ErrorPattern, blamed: Blame, line: str) -> str:
    action = blamed.action
    parts = [kind, *_what(kind, pattern, blamed, line)]
    if depends_on_place(kind, pattern, action):
        parts += [action.folder and f"in {action.folder}", action.target]
    return " ".join(filter(None, [*parts, action.via and f"via {action.via}"]))[:200]


def depends_on_place(kind: str, pattern: ErrorPattern, action: Action) -> bool:
    """Whether the same step may well pass in another folder or package, as a script's name may."""
    if not action.shell or action.program in _SAME_EVERYWHERE or action.program in VIEWERS:
        return False
    if kind == kinds.UNKNOWN_SUBCOMMAND:
        return pattern.phrase != kinds.NOT_A_COMMAND.phrase
    if kind == kinds.COMMAND_NOT_FOUND:
        return not _LOOK_IN_THE_PACKAGE.isdisjoint(action.launcher[:1])
    return kind in (kinds.MISSING_ARGUMENT, kinds.MISSING_ENVIRONMENT, kinds.UNEXPLAINED, kinds.TIMEOUT)


def is_launched(action: Action, word: str, line: str) -> bool:
    """For a program that is not found: whether it was a launcher, and not the shell, that looked for it."""
    return bool(action.launcher) and word == action.argv[0] and not line.startswith(("(", "/", "bash", "zsh"))


def _what(kind: str, pattern: ErrorPattern, blamed: Blame, line: str) -> list[str]:
    action, word = blamed.action, _portable(blamed.word)
    if kind == kinds.UNKNOWN_FLAG:
        return [*action.head, word]
    if kind == kinds.UNKNOWN_SUBCOMMAND:
        return [program_name(action.words[0]) if word in action.argv[:1] else action.program, word]
    if kind == kinds.COMMAND_NOT_FOUND:
        return [action.launcher[0], word] if is_launched(action, blamed.word, line) else [word]
    if kind == kinds.TOO_LARGE:
        return [_portable(blamed.word.rpartition("/")[0])]
    if kind == kinds.IGNORED_PATH:  # A name that goes on with a date or a number stands for its like.
        return [re.sub(r"(?<=[/_-])\d[^/]*$", "*", word)]
    if kind == kinds.WRONG_PATH:
        is_relative = action.folder != OUTSIDE and not blamed.word.startswith(ROOT)
        return [_portable(joined(action.folder, blamed.word)) if is_relative else word]
    if kind == kinds.WRONG_DIRECTORY:
        return [action.program]
    if pattern is kinds.HTTP_ERROR:
        return [*action.head[:2], shape(blamed.word)]
    if kind == kinds.WRONG_ARGUMENT and word:
        return [*action.head[: 1 if pattern is kinds.NO_TRUNK else 2], shape(word)]
    if kind == kinds.UNEXPLAINED or pattern is kinds.USAGE:
        return [*action.head, word, _digest(_plain_words(line, action))]
    tool = [tool_name(action.program)] if kind == kinds.MISSING_DEPENDENCY else action.head
    return [*tool, _digest(blamed.lacks or pattern.phrase)]


def _portable(path: str) -> str:
    """The start of an absolute path differs between checkouts, and names the user."""
    return program_name(path) if is_absolute(path) else path.removeprefix(ROOT + "/")


def _plain_words(line: str, action: Action) -> str:
    """Without the names, numbers and arguments that differ each time."""
    own = set(re.findall(_WORD, " ".join(action.argv[len(action.head) :]).lower()))
    bare = re.sub(r"[!-~]*[/\\\d_][!-~]*", " ", line[:300].lower())
    return " ".join([word for word in re.findall(_WORD, bare) if word not in own][:12])


def _digest(text: str) -> str:
    return "#" + fnv1a(text)[-8:]
