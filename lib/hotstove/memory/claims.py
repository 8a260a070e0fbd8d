"""Comparing short statements: which are alike, and which deny each other."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from hotstove.base.text import fold
from hotstove.memory.embedding import cosine, features, sparse

_CUE_WORDS = """
    not no never without avoid avoids neither nor none nothing nicht kein keine nie niemals pas jamais nunca
    não не нет никогда 不 没 沒 未 勿 别 无 無 안"""
_CUES = frozenset(_CUE_WORDS.split())
_IRREGULAR = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "ません": "ます not",
    "ない": " not ",
}
_CONTRACTION = re.compile(r"n't\b|(?:(?<=\bdo)|(?<=\bdoes)|(?<=\bdid)|(?<=\bis)|(?<=\bshould))nt\b")
_SAME_SUBJECT = 0.6


class Claim:
    def __init__(self, id: str, text: str, scope: str = "") -> None:
        """Claims are compared only within one `scope`."""
        self.id, self.text, self.scope = id, text, scope
        plain = _spelled_out(text)
        self.bag = Counter(features(plain))
        self.vector = sparse(plain)
        self.mask = sum(1 << dimension for dimension in self.vector)
        self.negations = sum(self.bag[cue] for cue in _CUES & self.bag.keys())
        self.subject = {word for word in self.bag if word not in _CUES and not _holds_cue(word)}

    def denies(self, other: "Claim") -> bool:
        return self.negations != other.negations and self._shares_subject(other)

    def swapped(self, other: "Claim") -> set[str]:
        """The words that differ, where each has some of its own and negation does not tell them apart."""
        ours, theirs = self.subject - other.subject, other.subject - self.subject
        alike = ours and theirs and self.negations == other.negations and self._shares_subject(other)
        return ours | theirs if alike else set()

    def _shares_subject(self, other: "Claim") -> bool:
        shared = len(self.subject & other.subject)
        return shared > 0 and shared / len(self.subject | other.subject) >= _SAME_SUBJECT


class Neighbours:
    """Finds the added claims that reach a cosine, without looking at every one.

    Two claims that reach it share a word among the rarest few of each: their other words together
    weigh too little. So only those few are indexed.
    """

    def __init__(self, claims: Iterable[Claim], threshold: float) -> None:
        self._frequency = Counter(word for claim in claims for word in claim.bag)
        self._threshold = threshold
        self._by_word: dict[tuple[str, str], list[Claim]] = {}

    def add(self, claim: Claim) -> None:
        for word in self._rarest(claim):
            self._by_word.setdefault((claim.scope, word), []).append(claim)

    def near(self, claim: Claim) -> list[Claim]:
        """Nearest first."""
        if not claim.vector:
            return []
        # Each dimension that the other lacks costs at least the smallest weight.
        smallest = min(map(abs, claim.vector.values()))
        needed = len(claim.vector) - math.floor((1 - self._threshold**2) / smallest**2 + 1e-9)
        mask = claim.mask
        likely = {
            other.id: other
            for word in self._rarest(claim)
            for other in self._by_word.get((claim.scope, word), ())
            if (mask & other.mask).bit_count() >= needed
        }
        cosines = {id: cosine(claim.vector, other.vector) for id, other in likely.items()}
        close = [other for id, other in likely.items() if cosines[id] >= self._threshold]
        return sorted(close, key=lambda other: -cosines[other.id])

    def _rarest(self, claim: Claim) -> list[str]:
        left = sum(count * count for count in claim.bag.values())
        too_little = self._threshold**2 * left - 1e-9
        rarest = []
        for word in sorted(claim.bag, key=lambda word: (self._frequency[word], word)):
            if left < too_little:
                break
            rarest.append(word)
            left -= claim.bag[word] ** 2
        return rarest


def _spelled_out(text: str) -> str:
    plain = fold(text).replace("’", "'")
    for short, full in _IRREGULAR.items():
        plain = plain.replace(short, full)
    return _CONTRACTION.sub(" not", plain)


def _holds_cue(feature: str) -> bool:
    """A pair of CJK letters, one of which negates."""
    return len(feature) == 2 and not _CUES.isdisjoint(feature)
