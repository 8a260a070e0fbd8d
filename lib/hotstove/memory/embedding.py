"""A hashed bag of words: 256 dimensions, signed and L2-normalised. It needs no model."""

import math
from collections import Counter
from itertools import pairwise
from zlib import crc32

from hotstove.base.text import fold, is_unspaced, words

DIMENSIONS = 256
Sparse = dict[int, float]


def sparse(text: str) -> Sparse:
    """The embedding without its zeros."""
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
