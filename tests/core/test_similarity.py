import math

import pytest

from hotstove.core.similarity import cosine, sparse


@pytest.mark.parametrize("text", ["cart totals round up", "缓存失效", "Кэш сброшен", "कैश साफ़"])
def test_any_script_gives_a_unit_vector(text):
    assert set(sparse(text)) <= set(range(256))
    assert math.hypot(*sparse(text).values()) == pytest.approx(1)


def test_it_is_a_signed_bag_of_words():
    assert cosine(sparse("Cart, TOTALS!"), sparse("totals cart")) == 1
    assert cosine(sparse("cart totals"), sparse("cart coupon")) == pytest.approx(0.5)
    vector = sparse("one two three four five six seven eight").values()
    assert min(vector) < 0 < max(vector)
    assert sparse("?!") == {}
