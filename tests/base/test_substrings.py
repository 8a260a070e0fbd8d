from hypothesis import given
from hypothesis import strategies as st

from hotstove.base import substrings
from hotstove.base.substrings import Substrings

LETTERS = "ab .|(\\\né错"


@given(st.lists(st.text(LETTERS, min_size=1, max_size=4), min_size=1), st.text(LETTERS))
def test_the_answer_is_the_same_however_many_searches_came_before(strings, text):
    search, held = Substrings(strings), {each for each in strings if each in text}
    for _ in range(2):
        assert (search.found_in(text), search.any_in(text)) == (held, bool(held))
        for _ in range(substrings._WORTH_A_PATTERN):
            search.any_in("")
    assert search._pattern


def test_strings_that_overlap_or_begin_alike_are_all_found(monkeypatch):
    monkeypatch.setattr(substrings, "_WORTH_A_PATTERN", 0)
    search = Substrings(["not", "not found", "found in", "no", "none"])
    assert search.found_in("it was not found in PATH") == {"no", "not", "not found", "found in"}
