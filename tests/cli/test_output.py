import pytest

from hotstove.cli.output import print_table

TEXT = "Run the migrations before the tests, or they fail in ways that look unrelated."


@pytest.mark.parametrize("columns", [50, 80, 200])
def test_a_table_loses_nothing_in_a_narrow_terminal(capsys, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    row = ("a-rather-long-id-" * 2 + "0123456789", "established", "learn:correction", TEXT)
    print_table(("id", "confidence", "source", "lesson"), [row], wrap=["lesson"])
    assert " ".join(row) in " ".join(capsys.readouterr().out.split())
