"""Comparing short statements: which are alike, and which deny each other."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate, pairwise

from hotstove.base.text import fold, words
from hotstove.core.similarity import FUNCTION_WORDS, cosine, features, overlap, sparse

_CUE_WORDS = """
    not no never without avoid avoids neither nor none nothing nicht kein keine nie niemals pas jamais nunca
    não не нет никогда 不 没 沒 未 勿 别 无 無 안"""
_CUES = frozenset(_CUE_WORDS.split())
# Each sets the next word against another, so that exchanging the two says the opposite.
_CONTRASTS = _CUES | {"instead", "than", "over", "before", "after", "from"}
_IRREGULAR = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "ません": "ます not",
    "ない": " not ",
}
_CONTRACTION = re.compile(r"n't\b|(?:(?<=\bdo)|(?<=\bdoes)|(?<=\bdid)|(?<=\bis)|(?<=\bshould))nt\b")
_FILLERS = FUNCTION_WORDS | {"use", "using", "run", "running"}  # "Never use npm" rules out npm.
_SAME_SUBJECT = 0.6


class Statement:
    def __init__(self, id: str, text: str, scope: str = "") -> None:
        """Statements are compared only within one `scope`."""
        self.id, self.text, self.scope = id, text, scope
        plain = _spelled_out(text)
        self.bag = Counter(features(plain))
        self.vector = sparse(plain)
        self.mask = sum(1 << dimension for dimension in self.vector)
        self.negations = sum(self.bag[cue] for cue in _CUES & self.bag.keys())
        self.subject = {word for word in self.bag if word not in _CUES and not _holds_cue(word)}

    def denies(self, other: "Statement") -> bool:
        return not self.negates_alike(other) and self.shares_subject(other)

    def reverses(self, other: "Statement") -> bool:
        """As "pnpm, not npm" does "npm, not pnpm". No count of words tells them apart."""
        if not (self.negates_alike(other) and self.shares_subject(other)):
            return False
        ours, theirs = self._contrasted - other._contrasted, other._contrasted - self._contrasted
        return not ours.isdisjoint(other.subject) and not theirs.isdisjoint(self.subject)

    @cached_property
    def _contrasted(self) -> set[str]:
        said = [word for word in words(_spelled_out(self.text)) if word in _CONTRASTS or word not in _FILLERS]
        return {word for before, word in pairwise(said) if before in _CONTRASTS}

    def swapped(self, other: "Statement") -> set[str]:
        """The words that differ, where each has some of its own and negation does not tell them apart."""
        ours, theirs = self.subject - other.subject, other.subject - self.subject
        alike = ours and theirs and self.negates_alike(other) and self.shares_subject(other)
        return ours | theirs if alike else set()

    def negates_alike(self, other: "Statement") -> bool:
        return self.negations == other.negations

    def shares_subject(self, other: "Statement") -> bool:
        return overlap(self.subject, other.subject) >= _SAME_SUBJECT


class Neighbours:
    """Finds the added statements that reach a cosine, without looking at every one.

    Two statements that reach it share a word among the rarest few of each: their other words together
    weigh too little. So only those few are indexed.
    """

    def __init__(self, statements: Iterable[Statement], threshold: float) -> None:
        self._frequency = Counter(word for statement in statements for word in statement.bag)
        self._threshold = threshold
        self._by_word: dict[tuple[str, str], list[tuple[int, int, Statement]]] = {}

    def add(self, statement: Statement) -> None:
        entry = (statement.mask, self._needed(statement), statement)
        for word in self._rarest(statement):
            self._by_word.setdefault((statement.scope, word), []).append(entry)

    def near(self, statement: Statement, relevant: Callable[[Statement, Statement], bool]) -> list[Statement]:
        """Nearest first. `relevant` is asked before the cosine is worked out, which costs more."""
        mask, needed = statement.mask, self._needed(statement)
        likely = {
            other: None
            for word in self._rarest(statement)
            for other_mask, other_needs, other in self._by_word.get((statement.scope, word), ())
            if needed <= (mask & other_mask).bit_count() >= other_needs
        }
        cosines = {
            other: cosine(statement.vector, other.vector) for other in likely if relevant(statement, other)
        }
        close = [other for other, value in cosines.items() if value >= self._threshold]
        return sorted(close, key=lambda other: -cosines[other])

    def _needed(self, statement: Statement) -> int:
        """The fewest dimensions that a neighbour must share: it takes that many of the heaviest."""
        weights = sorted((value * value for value in statement.vector.values()), reverse=True)
        return bisect_left(list(accumulate(weights)), self._threshold**2 - 1e-9) + 1

    def _rarest(self, statement: Statement) -> list[str]:
        left = sum(count * count for count in statement.bag.values())
        too_little = self._threshold**2 * left - 1e-9
        rarest = []
        for word in sorted(statement.bag, key=lambda word: (self._frequency[word], word)):
            if left < too_little:
                break
            rarest.append(word)
            left -= statement.bag[word] ** 2
        return rarest


def _spelled_out(text: str) -> str:
    plain = fold(text).replace("’", "'")
    for short, full in _IRREGULAR.items():
        plain = plain.replace(short, full)
    return _CONTRACTION.sub(" not", plain)


def _holds_cue(feature: str) -> bool:
    """A pair of CJK letters, one of which negates."""
    return len(feature) == 2 and not _CUES.isdisjoint(feature)
