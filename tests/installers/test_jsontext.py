import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove_installers import jsontext

scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
keys = st.sampled_from(["a", "b", "é", '"', "x y", ":", ","])
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=8
)
objects = st.dictionaries(keys, values)


@settings(max_examples=100)
@given(old=objects, new=objects, indent=st.sampled_from([None, 0, 2, "\t"]), ascii_only=st.booleans())
def test_the_result_means_the_new_value_in_its_order(old, new, indent, ascii_only):
    text = json.dumps(old, indent=indent, ensure_ascii=ascii_only)
    assert json.dumps(json.loads(jsontext.rewrite(text, new))) == json.dumps(new)


def test_what_is_not_changed_keeps_its_spelling():
    text = '{\n    "n": 1.50,\n    "e": "\\u00e9",\n    "list": [1,  2]\n}\n'
    result = jsontext.rewrite(text, jsontext.parse(text) | {"list": [1, 2, 3], "new": {"k": "é"}})
    assert result == (
        '{\n    "n": 1.50,\n    "e": "\\u00e9",\n'
        '    "list": [1,  2,  3],\n    "new": {\n        "k": "é"\n    }\n}\n'
    )


def test_a_repeated_key_is_refused_only_where_it_is_edited():
    text = '{"env": {"A": 1, "A": 2}}'
    assert jsontext.rewrite(text, {"env": {"A": 2}, "b": 1}) == '{"env": {"A": 1, "A": 2}, "b": 1}'
    with pytest.raises(ValueError, match='"A" appears twice'):
        jsontext.rewrite(text, {"env": {"A": 2, "B": 3}})


def test_constants_that_only_python_reads_are_refused():
    with pytest.raises(ValueError, match="NaN"):
        jsontext.parse('{"a": NaN}')
