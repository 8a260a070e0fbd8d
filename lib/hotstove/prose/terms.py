"""What a piece of prose is about: its telling words, and the trigger that they suggest."""

import re
from itertools import groupby, pairwise

from hotstove.base.text import fold, is_unspaced, words
from hotstove.model.lesson import Match, Trigger
from hotstove.shell.steps import steps

_COMMON = frozenset(
    """a about after again all also always am an and any are as at be because been before being but by can
    cannot could did do does doesn doing don done each for from get had has have here how i if in instead into
    is isn it its just make me more must my need needs never no not now of on once one only or other our out
    please rather s should so some such sure t than that the their them then there these they this those to
    too up us use used uses using very via was way we were what when whenever where which while who why will
    with without would you your""".split()  # noqa: SIM905
)
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ments", "ment", "ing", "ies", "ed", "es", "s")
_PATH = r"(?:[\w.@*-]+/)+[\w.@*-]*|[\w*-]*(?:\.[\w-]+)*\.[a-z][a-z0-9]{0,7}|(?:Docker|Make)file"
_TRIGGER_VALUES = 3


def terms(text: str) -> set[str]:
    """Stems of its uncommon words. In a script without spaces, each pair of letters stands for a word."""
    found: set[str] = set()
    for unspaced, run in groupby(words(fold(text)), key=lambda word: is_unspaced(word[0])):
        if unspaced:
            found.update(map("".join, pairwise(run)))
        else:
            found.update(_stem(word) for word in run if word not in _COMMON)
    return found


def word_count(some_terms: set[str]) -> float:
    """Overlapping pairs of letters are not each a word."""
    pairs = {term for term in some_terms if is_unspaced(term[0])}
    return len(some_terms - pairs) + len(set("".join(pairs))) / 2


def alike(ours: set[str], theirs: set[str]) -> bool:
    """Whether two titles say the same thing. "SQL injection in login" is not "SQL comments in login"."""
    shared = ours & theirs
    if ours == theirs or word_count(shared) < 2:
        return ours == theirs and bool(ours)
    return len(shared) / len(ours | theirs) > 0.5 or len(shared) / min(len(ours), len(theirs)) >= 0.75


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
    if telling := _telling(title):
        return Trigger(on=["prompt-submit"], match=Match(terms=telling))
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


def _telling(title: str) -> list[str]:
    """Its longest words, since those are the least likely to come up by chance."""
    runs = re.findall(r"[^\s!-/:-@\[-`{-~、。，：；！？（）「」—…]+", fold(title))
    spaced = [run for run in runs if run not in _COMMON and not run.isdecimal() and len(run) > 2]
    return _first(sorted(spaced, key=len, reverse=True))


def _first(values: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))[:_TRIGGER_VALUES]


def _stem(word: str) -> str:
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    if len(word) > 3 and (word[-1] in "ey" or (word[-1] == word[-2] and word.isalpha())):
        return word[:-1]
    return word
