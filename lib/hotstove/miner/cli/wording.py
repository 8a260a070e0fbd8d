"""The shape of a command: all of it that a lesson may show."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from hotstove.miner.cli.changes import flags, list_option
from hotstove.miner.cli.records import ROOT, PendingFailure, Run
from hotstove.miner.shell import signs
from hotstove.shell.commands import program_name

_SHOWN_WORDS = 10
_SHOWN_CHARS = 90


def shown(word: str) -> str:
    """A word as a lesson shows it. Free text could carry an instruction, so it is left out."""
    word = word.replace(ROOT + "/", "").replace(ROOT, ".")
    if re.fullmatch(r"[\w@%+=:,./*^~${}[\]-]{1,72}|<\w+>", word):
        return word
    name, equals, _ = word.partition("=")
    return f"{name}=…" if equals and re.fullmatch(r"[\w-]{1,40}", name) else "…" if word else "''"


def code(words: Iterable[str]) -> str:
    kept: list[str] = []
    for word in map(shown, words):
        word = f"'{word}'" if "*" in word or "[" in word else word
        if len(kept) == _SHOWN_WORDS or len(" ".join([*kept, word])) > _SHOWN_CHARS:
            kept.append("…")
            break
        kept.append(word)
    return f"`{' '.join(kept)}`"


def outline(run: Run, keep: Collection[str] = (), branch: str = "") -> list[str]:
    """A step without what was particular to the occasion: its launcher, its tool and the words in `keep`.

    An entry such as "--features e2e" keeps a value only where it follows that flag.
    """
    tool = run.argv[0]
    words = [*run.launcher, tool if tool in keep or tool[:1] not in "/~" else run.program]
    for before, word in pairwise(run.argv):
        names_the_tool = word in run.head and word not in words[run.start :]
        if word in keep or f"{before} {word}" in keep or names_the_tool or (word == "--" and keep):
            words.append(_placeholder(run, words[-1], word, branch) or word)
    return words[:-1] if words[-1] == "--" else words


def _placeholder(run: Run, before: str, word: str, branch: str) -> str:
    pushed = run.head == ("git", "push") and before == "origin" and word[:1] != "-"
    if word == branch or pushed or (run.program == "git" and before == "-b"):
        return "" if word in ("main", "master", "HEAD") else "<branch>"
    return "<n>" if word.isdecimal() and run.program in ("gh", "glab") and before[:1] != "-" else ""


def up_to(run: Run, word: str) -> list[str]:
    """The launcher and tool of a step, as far as `word`."""
    names = [text.partition("=")[0] for text in run.words]
    end = names.index(word) if word in names else len(names)
    later = set(run.words[end:])
    kept = [name for name in run.head if name not in later]
    return kept or [program_name(run.words[0])]


def subject(slip: PendingFailure) -> str:
    """What failed."""
    run = slip.run
    if slip.kind == signs.UNKNOWN_SUBCOMMAND:
        if slip.word in run.head[1:] and not run.start:
            return code(run.head[: run.head.index(slip.word, 1) + 1])
        return code([*[word for word in (run.words[0], "run") if word in run.words[:2]], slip.word])
    if slip.kind == signs.COMMAND_NOT_FOUND and slip.word in run.words:
        return code(run.words[: run.words.index(slip.word) + 1])
    if slip.kind == signs.UNKNOWN_FLAG:
        return code(up_to(run, slip.word))
    return code(outline(run, flags_in_error(slip)))


def flags_in_error(slip: PendingFailure) -> list[str]:
    """The step's flags that are part of its trouble, as `-race` is when it needs cgo."""
    about_flags = slip.kind == signs.MISSING_ENVIRONMENT or "only be used" in slip.preview
    return [word for word in flags(slip.run.argv) if about_flags and word in slip.preview.split()]


def complaint(slip: PendingFailure) -> str:
    """The first half of a lesson: what goes wrong."""
    if slip.kind == signs.UNKNOWN_FLAG:
        return f"{subject(slip)} has no {code([slip.word])} here"
    if slip.kind == signs.COMMAND_NOT_FOUND and slip.word:
        return f"{subject(slip)} is not found here"
    if slip.kind == signs.WRONG_ARGUMENT and slip.word:
        place = f" in {code([option])}" if (option := list_option(slip)) else ""
        return f"{subject(slip)} rejects {code([slip.word])}{place}"
    if slip.kind == signs.WRONG_PATH and slip.word:
        return f"{subject(slip)} cannot find {code([slip.word])}"
    return f"{subject(slip)} {slip.phrase}" + (
        " here" if slip.kind in (signs.UNEXPLAINED, signs.TIMEOUT) else ""
    )
