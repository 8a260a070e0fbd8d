"""Whether the agent's own instruction files already say what a lesson says. No I/O.

A wrong yes hides a lesson, and a wrong no only repeats one. So the words of a lesson must stand together in
one paragraph, and each must be advised, or advised against, as in the lesson.
"""

import re
from functools import cached_property

from hotstove.base.text import fold
from hotstove.core.similarity import terms

_PARAGRAPH = r"\n\s*(?:\n|(?=[-*+#|] |#+ |\d+[.)] ))"
_NEGATION = (
    r"\b(?:no|not|never|nor|avoid|without|instead of|rather than|cannot|fails?|missing|broken|lacks?|"
    r"rejects?|unavailable|deprecated)\b|n['’]t\b"
)
# A clause also ends before the "not" of "use a not b", though not before that of "a is not found".
_CLAUSE = (
    r"[;,.!?:](?:\s|$)|[()—|]| (?:-|but|so) | (?=instead of|rather than)|"
    r"(?<! is)(?<! are)(?<! do)(?<! does)(?<! will)(?<! must)(?<! should) (?=not |never )"
)
_LEAST_SHARE = 0.8  # Of a lesson's uncommon words.


class Instructions:
    def __init__(self, documents: list[str]) -> None:
        self._text = fold("\n\n".join(documents))

    @cached_property
    def _paragraphs(self) -> list[str]:
        visible = "".join(
            part.rpartition("-->")[2] if at else part for at, part in enumerate(self._text.split("<!--"))
        )
        return [" ".join(each.split()) for each in re.split(_PARAGRAPH, visible)]

    def say(self, lesson: str, is_mined: bool = False, subject: str = "") -> bool:
        """`subject` has words that any note about a mined lesson's mistake would have."""
        if not self._text:
            return False
        said = fold(lesson)
        words, spans = terms(said), said.split("`")[1::2]
        if is_mined and spans and any(_gives_the_fix(each, said) for each in self._having(set(spans), 1.0)):
            return True
        if any(_is_a_rewording(each, said, words) for each in self._having(words, _LEAST_SHARE)):
            return True
        about, remedy = terms(subject), terms(said.rpartition(";")[2])
        notes = map(terms, self._having(about, 1.0)) if len(about) > 1 else ()
        return any(about <= note and note & (remedy - about) for note in notes)

    def _having(self, parts: set[str], share: float) -> list[str]:
        """The paragraphs with that share of these, by their letters alone. Most lessons end here."""
        present, needed = [part for part in parts if part in self._text], max(share * len(parts), 1)
        paragraphs = self._paragraphs if len(present) >= needed else []
        return [each for each in paragraphs if sum([part in each for part in present]) >= needed]


def _gives_the_fix(paragraph: str, lesson: str) -> bool:
    """A mined lesson reads "`this` fails; use `that`"."""
    failing, _, working = (part.split("`")[1::2] for part in lesson.rpartition(";"))
    if not all(_stances(paragraph, span) for span in failing + working):
        return False
    if not working:
        return any(True in _stances(paragraph, f"`{span}`") for span in failing)
    is_warned_of = any(True in _stances(paragraph, span) for span in failing)
    is_implied = any(_stances(fix, span) for fix in working for span in failing[:1])  # As by `uv run pytest`.
    return (is_warned_of or is_implied) and all(False in _stances(paragraph, span) for span in working)


def _is_a_rewording(paragraph: str, lesson: str, words: set[str]) -> bool:
    """In sentences that say little else, and with every number and piece of code."""
    sentences = [each for each in re.split(r"(?<=[.!?。])\s", paragraph) if terms(each) & words]
    advised, against = _by_stance(" ".join(sentences))
    ours, ours_against = _by_stance(lesson)
    shared = (ours & advised) | (ours_against & against)
    exact = [*lesson.split("`")[1::2], *re.findall(r"\b\d+\b", lesson)]
    return (
        len(shared) >= _LEAST_SHARE * len(words)
        and 2 * len(shared) > len(advised | against)
        and (words - shared).isdisjoint(advised | against)
        and all(_stances(lesson, each) <= _stances(paragraph, each) for each in exact)
    )


def _by_stance(text: str) -> tuple[set[str], set[str]]:
    """The uncommon words of its plain clauses, and those of its negated ones."""
    found: tuple[set[str], set[str]] = (set(), set())
    for clause in re.split(_CLAUSE, text):
        found[bool(re.search(_NEGATION, clause))].update(terms(clause))
    return found


def _stances(text: str, code: str) -> set[bool]:
    """For each clause that has this piece of code whole, whether it is negated."""
    whole = rf"(?<![\w./-]){re.escape(code)}(?![\w-]|[:./]\w)"
    clauses = re.split(_CLAUSE, re.sub(whole, "\0", text))
    return {bool(re.search(_NEGATION, clause)) for clause in clauses if "\0" in clause}
