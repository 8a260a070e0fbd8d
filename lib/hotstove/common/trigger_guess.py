"""The trigger that a piece of prose suggests."""

import re

from hotstove.base.text import fold
from hotstove.core.lesson import Match, Trigger
from hotstove.core.similarity import COMMON_WORDS
from hotstove.shell.steps import steps

_PATH = r"(?:[\w.@*-]+/)+[\w.@*-]*|[\w*-]*(?:\.[\w-]+)*\.[a-z][a-z0-9]{0,7}|(?:Docker|Make)file"
_TRIGGER_VALUES = 3


def trigger_for(text: str, title: str) -> Trigger:
    """From the commands and paths quoted in `text`, else from the terms of `title`."""
    quoted = [span.strip() for span in re.findall(r"`([^`\n]{1,200})`", text)]
    paths = _first([path.removeprefix("./") for span in quoted if is_path(path := span.partition(":")[0])])
    commands = _first(
        [command_shape(span) for span in quoted if re.match(r"[a-zA-Z./][\w./=-]* +[^=]", span)]
    )
    if commands and paths:  # Categories are ANDed, and either of these is reason enough.
        return Trigger(on=["prompt-submit", "post-tool"], match=Match(terms=commands + paths))
    if commands or paths:
        return Trigger(on=["post-tool"], match=Match(commands=commands, paths=paths))
    if rare := _rare_words(title):
        return Trigger(on=["prompt-submit"], match=Match(terms=rare))
    return Trigger(on=["session-start"])


def is_path(text: str) -> bool:
    """Inside a project, and with no room for a sentence."""
    return len(text) <= 120 and ".." not in text and bool(re.fullmatch(_PATH, text))


def command_shape(command: str) -> str:
    """The program and subcommand that a command line was written for, or nothing."""
    found = [step for step in steps(command) if not step.piped and step.program not in ("cd", "export")]
    step = next((step for step in found if step.acts), found[0] if found else None)
    shape = " ".join(step.head) if step else ""
    return shape if re.fullmatch(r"[\w.+:@ /-]{1,60}", shape) else ""


def _rare_words(title: str) -> list[str]:
    """Its longest words, since those are the least likely to come up by chance."""
    runs = re.findall(r"[^\s!-/:-@\[-`{-~、。，：；！？（）「」—…]+", fold(title))
    spaced = [run for run in runs if run not in COMMON_WORDS and not run.isdecimal() and len(run) > 2]
    return _first(sorted(spaced, key=len, reverse=True))


def _first(values: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))[:_TRIGGER_VALUES]
