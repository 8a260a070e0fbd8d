"""The form of a step: marks that it has and marks that it lacks. A lesson's claim is about a form."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from hotstove.miner.calls.actions import ROOT, SCRIPT, Action
from hotstove.shell.commands import program_name

LACKS = "!"  # Leads a mark that a step must not have.
IN = "in:"
FOR = "for:"
VIA = "via:"
LOCAL = "<local>"  # It ran in the usual shell.

PIECE = r"[^\s,\"'(){};=]*[^\s,\"'(){};=:]"  # Of a list, a query or an assignment.
_MAX_PIECES = 80


def fits(form: Sequence[str], marks: Container[str]) -> bool:
    """A step that ran somewhere else, as through `ssh`, fits only a form that says so."""
    return (
        bool(form)
        and all(mark[1:] not in marks if mark.startswith(LACKS) else mark in marks for mark in form)
        and (LOCAL in marks or any(mark.startswith(VIA) for mark in form))
    )


@lru_cache(maxsize=1024)
def marks_of(action: Action) -> frozenset[str]:
    words = action.words
    found = {
        "^" + program_name(words[0]),
        "^" + words[0],
        IN + action.folder,
        FOR + action.target,
        *action.traits,
    }
    found.update([variable.partition("=")[0] for variable in action.env], action.env)
    if action.env:
        found.add("^" + action.env[0].partition("=")[0])
    found.update((VIA + action.via, "^" + action.program) if action.via else (LOCAL,))
    for at, word in enumerate(words):
        found.add(word)
        if at:
            found.add(f"{words[at - 1]} {word}")
        if not word.isalpha() and not (SCRIPT in action.traits and " " in word):
            found.update(_parts(word))
    return frozenset(found)


@lru_cache(maxsize=4096)
def _parts(word: str) -> tuple[str, ...]:
    name, _, value = word.partition("=")
    found = [name, value, *re.findall(PIECE, word)[:_MAX_PIECES]] if value else [word]
    if not value and not word.replace("-", "").replace("/", "").replace(".", "").isalnum():
        found += re.findall(PIECE, word)[:_MAX_PIECES]
    if ".." in word:
        found += [program_name(each) for each in re.split(r"\.{2,3}", word)[:2]]
    if "::" in word:
        found += module_paths(word)
    if word.startswith("-") and word[1:].isalpha() and len(word) <= 5:
        found += ["-" + letter for letter in word[1:]]
    elif "/" in word and " " not in word:
        path = (value or word).removeprefix(ROOT + "/").removeprefix("./")
        folders = path.split("/")[:8]
        found += ["/".join(folders[:depth]) for depth in range(1, len(folders) + 1)]
        found += [program_name(word), shape(path)]
    return tuple(found)


def module_paths(word: str) -> list[str]:
    """`a::b` and `a` for `a::b::c`."""
    names = word.split("::")[:6]
    return ["::".join(names[:depth]) for depth in range(len(names) - 1, 0, -1)]


def shape(word: str) -> str:
    """Without the numbers and hashes that differ from one day to the next."""
    return re.sub(r"(?<![^/#=])(\d+|[0-9a-f]{7,40}|[0-9a-f-]{36}|\$\{?\w+\}?)(?![^/?&])", "<n>", word)
