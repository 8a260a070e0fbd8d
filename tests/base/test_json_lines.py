from hotstove.base.json_lines import load_lines


def test_unfinished_lines_are_left_out():
    assert load_lines(b'{"a": 1}\n{"a": \n\xff\n3\n{"b": 2}') == [{"a": 1}, {"b": 2}]
