import json

from hypothesis import given
from hypothesis import strategies as st

from hotstove.base import quickjson

scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


@given(values)
def test_agrees_with_the_json_module(value):
    assert json.loads(quickjson.dumps(value)) == value
    assert quickjson.loads(json.dumps(value, ensure_ascii=False).encode()) == value


def test_torn_lines_are_left_out():
    assert quickjson.load_lines(b'{"a": 1}\n{"a": \n\xff\n3\n{"b": 2}') == [{"a": 1}, {"b": 2}]
