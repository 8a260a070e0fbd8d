import pytest

from hotstove.miner.effect import Week
from hotstove.reports.trend import Trend, trend


def weeks(*pairs):
    return [Week(start, 1, calls, repeats, repeats) for start, (calls, repeats) in enumerate(pairs)]


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([(500, 20), (500, 20), (500, 5), (500, 5)], Trend("falling", 4.0, 1.0, 2)),
        ([(1000, 5), (1000, 40)], Trend("rising", 0.5, 4.0, 1)),
        ([(2000, 80), (100, 4)], Trend("unclear", 4.0, 4.0, 1)),  # Fewer repeats, in a quiet week.
        ([(100, 3), (100, 0)], Trend("unclear", 3.0, 0.0, 1)),
        ([(100, 0), (100, 0)], Trend("unclear", 0.0, 0.0, 1)),
        ([(1000, 40), (0, 0), (0, 0), (1000, 5)], Trend("falling", 4.0, 0.5, 3)),
        ([(1000, 40), (49, 0)], None),
        ([(1000, 40)], None),
        ([], None),
    ],
)
def test_a_trend_is_claimed_only_for_a_clear_change_of_rate(pairs, expected):
    assert trend(weeks(*pairs)) == expected


def test_a_thin_first_week_does_not_hide_two_full_ones():
    found = trend([Week(0, calls=10), Week(1, calls=290, repeats=30), Week(2, calls=300, repeats=3)])
    assert (found.direction, found.before, found.after, found.since) == ("falling", 10, 1, 2)
