"""Cues: short strings for what has just happened, which is all that a mined lesson is triggered by."""

from __future__ import annotations

from hotstove.base.text import fold, words
from hotstove.shell.commands import is_absolute
from hotstove.shell.programs import BUILTINS, is_name
from hotstove.shell.steps import steps

CD = "cd"
SAY = "say:"
_PROMPT_CHARS = 2000


def run_cue(*names: str) -> str:
    return "run:" + " ".join(names)


def say_cue(word: str) -> str:
    return SAY + word.removesuffix("s")


def of_call(kind: str, command: str, paths: tuple[str, ...]) -> list[str]:
    if kind != "shell":
        endings = [path.rpartition(".")[2] for path in paths]
        return [f"{kind}:.{ending}" for ending in endings if ending.isalnum() and len(ending) <= 8]
    cues = []
    for step in steps(command):
        if step.program == "cd":
            cues += [CD] if len(step.argv) > 1 and not is_absolute(step.argv[-1]) else [CD + ":absolute"]
        elif not step.piped and step.program not in BUILTINS and is_name(step.program):
            cues += [run_cue(*step.head[: count + 1]) for count in range(len(step.head))]
            if step.words[0] != step.argv[0] and is_name(step.words[0]):
                cues.append(run_cue(step.words[0]))
    return list(dict.fromkeys(cues))


def of_prompt(text: str) -> list[str]:
    return list(dict.fromkeys([say_cue(word) for word in words(fold(text[:_PROMPT_CHARS]))]))
