"""What hotstove must know of a language to find rules in it. Each file of languages/ has one `LANGUAGE`."""

import re
from functools import cache

from msgspec import Struct

from hotstove.base.discovery import load, module_names
from hotstove.base.text import fold, is_unspaced, words

_PACKAGE = "hotstove.features.corrections.languages"


class Language(Struct, kw_only=True):
    """All but the first four fields are regular expressions, which are matched without regard to case."""

    script: str = ""  # The first and last of the letters that tell it apart. Empty for the Latin alphabet.
    # These three are written as `fold` gives them.
    cues: str  # Words of which a rule has at least one. Without one, no pattern is compiled.
    fact_cues: str = ""  # Those of which `remember` has one. Empty if it is always to be tried.
    fillers: str  # Words that say nothing of what a rule is about. They also tell the language.

    # The markers, and what may stand around them.
    courtesy: str  # Opens a sentence without being part of its rule.
    lasting: str  # "From now on".
    remember: str  # Before or after a fact, and anchored there.
    always: str  # "Always", "never" and "every time".
    order: str  # A sentence, without its `lasting`, tells the agent what to do.
    choice: str  # It says to use, or not to use, something that has a name.
    instead: str  # It gives what to do in place of what the sentence before it ruled out.

    # What makes a rule more certain, or less.
    ours: str  # "In this repository".
    work: str  # It is about the way of working: commits, tests, replies.
    product: str  # It is about what the program that is being built must do.
    task: str  # It asks for something to be built, so the sentences after it may specify that.
    fleeting: str  # It is a question, a report or someone else's words, or holds only for now.
    limit: str  # It narrows the sentence before it: "Only on my own branches."
    retraction: str  # It takes back what came before.

    # The parts of a rule, for comparing two.
    reason: str
    condition: str  # Where or when it holds.
    unwanted: str  # What it rules out, with the word that does so.


def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def without(pattern: str, text: str, gap: str = " ") -> str:
    return re.sub(pattern, gap, text, flags=re.IGNORECASE)


def without_courtesy(language: Language, text: str) -> str:
    return without(rf"^[¡\s]*(?:(?:{language.courtesy})(?![\w'])[\s,.:;!，、：！—–-]*)*", text, "")


def likely(text: str) -> list[Language]:
    """The language that it is in; or several, where nothing tells them apart."""
    said = words(fold(text))
    if not text.isascii() and 2 * sum(is_unspaced(word[0]) for word in said) >= len(said):
        for language in _all():
            if language.script and any(language.script[0] <= char <= language.script[1] for char in text):
                return [language]
    latin = [each for each in _all() if not each.script]
    counts = [len(_vocabulary(f"{each.fillers} {each.cues}").intersection(said)) for each in latin]
    return [each for each, count in zip(latin, counts, strict=True) if count == max(counts)]


def may_state_a_fact(language: Language, text: str) -> bool:
    return not language.fact_cues or has_a_word(language.fact_cues, text)


def has_a_word(listed: str, text: str) -> bool:
    return not _vocabulary(listed).isdisjoint(words(fold(text)))


def cued(text: str, among: list[Language] | None = None) -> list[Language]:
    """The languages of which it has a cue."""
    said = set(words(fold(text)))
    return [
        each
        for each in among or _all()
        if (
            any(map(text.__contains__, _vocabulary(each.cues)))
            if each.script
            else said & _vocabulary(each.cues)
        )
    ]


@cache
def _vocabulary(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@cache
def _all() -> list[Language]:
    """English first, since it is the guess where nothing tells."""
    names = sorted(module_names(_PACKAGE), key=lambda name: name != "en")
    return [load(f"{_PACKAGE}.{name}").LANGUAGE for name in names]
