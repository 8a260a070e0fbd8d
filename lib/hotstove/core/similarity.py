"""Comparing texts: whether two are the same (`wording`), and how alike they are (`alike`, `cosine`).

Ids of lessons and findings are made from `wording` and `terms`, and sync servers store `sparse`. So what
these three return is a stored format.
"""

import math
from collections import Counter
from itertools import groupby, pairwise
from zlib import crc32

from hotstove.base.redact import scrub
from hotstove.base.text import fold, is_unspaced, one_line, words

DIMENSIONS = 256
Sparse = dict[int, float]
_FUNCTION_WORDS = """
    a about after again all also an and any are as at be been before both but by can could did do does each
    for from had has have here how i if in into is it its just ll m me my now of on one only or our out re s
    should so some still t than that the their them then there these they this those to too up us ve was we
    were what when where which while who why will with would you your"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
# Also words such as "use" and "never", which say nothing of what a piece of advice is about.
COMMON_WORDS = frozenset(
    """a about after again all also always am an and any are as at be because been before being but by can
    cannot could did do does doesn doing don done each for from get had has have here how i if in instead into
    is isn it its just make me more must my need needs never no not now of on once one only or other our out
    please rather s should so some such sure t than that the their them then there these they this those to
    too up us use used uses using very via was way we were what when whenever where which while who why will
    with without would you your""".split()  # noqa: SIM905
)
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ments", "ment", "ing", "ies", "ed", "es", "s")


def wording(text: str) -> str:
    """What two lessons must share to be the same lesson."""
    return fold(one_line(text)).rstrip(".。 ")


def key_words(text: str) -> list[str]:
    """Its uncommon words. In a script without spaces, each pair of letters stands for a word."""
    found: list[str] = []
    for unspaced, run in groupby(words(fold(text)), key=lambda word: is_unspaced(word[0])):
        said = list(run)
        found += map("".join, pairwise(said)) if unspaced else [w for w in said if w not in COMMON_WORDS]
    return found


def terms(text: str) -> set[str]:
    return set(map(_stem, key_words(text)))


def overlap(ours: set[str], theirs: set[str]) -> float:
    """The share of all their words that both have."""
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else 0.0


def word_count(some_terms: set[str]) -> float:
    """Overlapping pairs of letters are not each a word."""
    pairs = {term for term in some_terms if is_unspaced(term[0])}
    return len(some_terms - pairs) + len(set("".join(pairs))) / 2


def alike(ours: set[str], theirs: set[str]) -> bool:
    """Whether two titles say the same thing. "SQL injection in login" is not "SQL comments in login"."""
    shared = ours & theirs
    if ours == theirs or word_count(shared) < 2:
        return ours == theirs and bool(ours)
    return overlap(ours, theirs) > 0.5 or len(shared) / min(len(ours), len(theirs)) >= 0.75


def sparse(text: str) -> Sparse:
    """A hashed bag of words, signed and L2-normalised, without its zeros. It needs no model."""
    sums: dict[int, int] = {}
    for feature, count in Counter(features(text)).items():
        digest = crc32(feature.encode("utf-8", "replace"))
        dimension = digest % DIMENSIONS
        sums[dimension] = sums.get(dimension, 0) + (count if digest >> 31 else -count)
    length = math.hypot(*sums.values())
    return {dimension: value / length for dimension, value in sums.items() if value}


def features(text: str) -> list[str]:
    """Words and, in a script without spaces, pairs of neighbouring letters too."""
    found = words(fold(text))
    if text.isascii():
        return found
    return found + [a + b for a, b in pairwise(found) if is_unspaced(a[0]) and is_unspaced(b[0])]


def cosine(one: Sparse, other: Sparse) -> float:
    return round(sum([one[dimension] * other[dimension] for dimension in one.keys() & other.keys()]), 9)


def _stem(word: str) -> str:
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    if len(word) > 3 and (word[-1] in "ey" or (word[-1] == word[-2] and word.isalpha())):
        return word[:-1]
    return word


def indexed_text(text: str) -> str:
    """As a search index takes it. Scrubbed first: split into words, a secret would pass the gate.

    Sorted, so that the phrase "x x" finds a text that repeats x. Letters that are matched in pairs
    keep their order.
    """
    found = words(fold(scrub(text)))
    return " ".join(sorted(found, key=lambda word: "" if is_unspaced(word[0]) else word))
