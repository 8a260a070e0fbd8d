"""The shape of a command: all of it that a lesson may show."""

import re
from collections.abc import Collection, Iterable

from hotstove.detectors.cli.records import ROOT, Run, Slip
from hotstove.shell import signs
from hotstove.shell.commands import program_name

_SHOWN_WORDS = 10
_SHOWN_CHARS = 90


def shown(word: str) -> str:
    """A word as a lesson shows it. Free text could carry an instruction, so it is left out."""
    word = word.replace(ROOT + "/", "").replace(ROOT, ".")
    if re.fullmatch(r"[\w@%+=:,./*^~${}-]{1,48}|<\w+>", word):
        return word
    name, equals, _ = word.partition("=")
    return f"{name}=…" if equals and re.fullmatch(r"[\w-]{1,40}", name) else "…" if word else "''"


def code(words: Iterable[str]) -> str:
    kept: list[str] = []
    for word in map(shown, words):
        word = f"'{word}'" if "*" in word else word
        if len(kept) == _SHOWN_WORDS or len(" ".join([*kept, word])) > _SHOWN_CHARS:
            kept.append("…")
            break
        kept.append(word)
    return f"`{' '.join(kept)}`"


def outline(run: Run, keep: Collection[str] = (), branch: str = "") -> list[str]:
    """A step without what was particular to the occasion: its launcher, its tool and the words in `keep`."""
    words = [
        *run.launcher,
        run.argv[0] if run.argv[0] in keep or run.argv[0][:1] not in "/~" else run.program,
    ]
    for word in run.argv[1:]:
        if word in keep or (word in run.head and word not in words[run.start :]) or (word == "--" and keep):
            named = (word == branch and branch not in ("main", "master")) or (
                run.program == "git" and words[-1] == "-b"
            )
            words.append(
                "<branch>"
                if named
                else "<n>"
                if word.isdecimal() and run.program in ("gh", "glab") and words[-1][:1] != "-"
                else word
            )
    return words[:-1] if words[-1] == "--" else words


def up_to(run: Run, word: str) -> list[str]:
    """The launcher and tool of a step, as far as `word`."""
    names = [text.partition("=")[0] for text in run.words]
    end = names.index(word) if word in names else len(names)
    later = set(run.words[end:])
    kept = [name for name in run.head if name not in later]
    return kept or [program_name(run.words[0])]


def subject(slip: Slip) -> str:
    """What failed."""
    run = slip.run
    if slip.kind == signs.UNKNOWN_SUBCOMMAND:
        return code([*[word for word in (run.words[0], "run") if word in run.words[:2]], slip.word])
    if slip.kind == signs.COMMAND_NOT_FOUND and slip.word == run.words[0]:
        return code([slip.word])
    if slip.kind == signs.UNKNOWN_FLAG:
        return code(up_to(run, slip.word))
    return code(outline(run))


def complaint(slip: Slip) -> str:
    """The first half of a lesson: what goes wrong."""
    if slip.kind == signs.UNKNOWN_FLAG:
        return f"{subject(slip)} has no {code([slip.word])} here"
    if slip.kind == signs.COMMAND_NOT_FOUND and slip.word:
        return f"{subject(slip)} is not found here"
    if slip.kind == signs.WRONG_ARGUMENT and slip.word:
        return f"{subject(slip)} rejects {code([slip.word])}"
    if slip.kind == signs.WRONG_PATH and slip.word:
        return f"{subject(slip)} cannot find {code([slip.word])}"
    return f"{subject(slip)} {slip.phrase}" + (
        " here" if slip.kind in (signs.UNEXPLAINED, signs.TIMEOUT) else ""
    )
