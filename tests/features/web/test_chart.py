from hypothesis import given
from hypothesis import strategies as st

from hotstove.features.web.chart import chart
from hotstove.miner.effect import Week
from hotstove.reports.trend import Trend


def test_bars_are_rates_on_a_round_scale():
    weeks = [Week(0, 1, 200, 14, 6), Week(1), Week(2, 1, 50, 1, 1), Week(3, 1, 50, 0, 0)]
    drawn = chart(weeks, Trend("unclear", 3.0, 1.0, since=2))
    assert drawn.ticks == [(0, 0), (2, 25), (4, 50), (6, 75), (8, 100)]
    heights = [(bar.centre, bar.failures, bar.repeats) for bar in drawn.bars]
    assert heights == [(12.5, 87.5, 37.5), (37.5, 0, 0), (62.5, 25, 25), (87.5, 0, 0)]
    assert drawn.averages == [(0, 50, 37.5), (50, 100, 12.5)]


@given(st.lists(st.lists(st.integers(0, 10**6), min_size=3, max_size=3), min_size=1, max_size=12))
def test_every_bar_stays_inside_the_plot(triples):
    drawn = chart([Week(at, 1, *sorted(triple, reverse=True)) for at, triple in enumerate(triples)], None)
    assert all(0 <= bar.repeats <= bar.failures <= 100.001 for bar in drawn.bars)
    assert 2 <= len(drawn.ticks) <= 5
