"""The commands and paths that a rule names, which people seldom put in backticks."""

import re

from hotstove.common.trigger_guess import is_path
from hotstove.core.lesson import AVOIDS, PREFERS, Match, Trigger
from hotstove.features.corrections.programs import ALSO_WORDS, PROGRAMS, SUBCOMMANDS
from hotstove.features.corrections.stance import parts, stance_of
from hotstove.shell.parse import parse

_MOST = 3
_TOKEN = r"`[^`]+`|[A-Za-z0-9_./*@:=+-]*[A-Za-z0-9_/*]|[^\s`]"
_BEFORE_A_COMMAND = ("use", "using", "run", "running", "with")
_GIT_VERBS = {"commit": "git commit", "push": "git push", "rebase": "git rebase"}
_FILE_ENDINGS = r"(?:/|\*.*|[\w*-]\.(?!js$)[a-z]{2,5}|/.*\.\w+|/[\w.-]+/.*|^\.[a-z]{3,}|file)$"


def trigger_and_tags(text: str) -> tuple[Trigger, list[str]]:
    """The calls at which to say it again, and the tags by which a call is seen to follow or ignore it."""
    wanted, unwanted, _ = parts(text)
    preferred, avoided, paths = commands_in(wanted), commands_in(unwanted), paths_in(text)
    # A call does not show whether a condition held, as in "never deploy without asking".
    judged = [] if stance_of(text).condition else avoided
    tags = [PREFERS + each for each in preferred] + [AVOIDS + each for each in judged]
    commands = avoided or preferred or _git_commands(text)
    if commands and paths:  # Categories are ANDed, and either of these is reason enough.
        match = Match(terms=commands + paths)
    elif commands or paths:
        match = Match(commands=commands, paths=paths)
    else:
        return Trigger(on=["session-start"]), tags
    # The opening uses one showing. A call that follows the rule needs no second.
    return Trigger(on=["post-tool"], match=match, budget=1 if commands is preferred else 2), tags


def commands_in(text: str) -> list[str]:
    tokens, found, end = re.findall(_TOKEN, text), [], 0
    for at, token in enumerate(tokens):
        word, before = token.lower(), tokens[at - 1].lower() if at else ""
        if token.startswith("`"):
            found += [token.strip("`")] if _is_command(token.strip("`"), before) else []
        elif at >= end and (word in PROGRAMS or (word in ALSO_WORDS and before in _BEFORE_A_COMMAND)):
            end = at + 1
            while end < len(tokens) and _is_argument(tokens[end], tokens[end - 1]):
                end += 1
            found.append(" ".join([word, *tokens[at + 1 : end]]))
    return list(dict.fromkeys(found))[:_MOST]


def paths_in(text: str) -> list[str]:
    """In prose, "and/or" and "Node.js" are no paths."""
    names = [(token.strip("`").removeprefix("./"), token[0] == "`") for token in re.findall(_TOKEN, text)]
    folders = re.findall(r"\b(?:in|under|inside|to|edit|touch|modify) ([\w.-]+/[\w/-]+)", text)
    found = [
        name
        for name, quoted in names
        if is_path(name) and (quoted or name in folders or re.search(_FILE_ENDINGS, name))
    ]
    return list(dict.fromkeys(found))[:_MOST]


def _is_command(span: str, before: str) -> bool:
    if not re.match(r"[a-zA-Z./][\w./-]*(?: +[^=(]|$)", span) or len(parse(span).commands) != 1:
        return False
    return " " in span or span in PROGRAMS or span in ALSO_WORDS or before.startswith("run")


def _is_argument(token: str, before: str) -> bool:
    is_flag = token.startswith("-") and len(token) > 1
    return is_flag or token in SUBCOMMANDS or (before == "run" and token in PROGRAMS)


def _git_commands(text: str) -> list[str]:
    return [command for verb, command in _GIT_VERBS.items() if re.search(rf"(?i)(?<![a-z]){verb}", text)]
