"""What each release's misses and false alarms cost."""

import pytest

from tests.core.review.studies import comparison

# Of 22 positives this release finds 17 with 9 false alarms, and the baseline 12 with 4.
TWO_RELEASES = "12 yyy, 5 yyn, 5 ynn, 4 nyy, 5 nyn, 60 nnn"


@pytest.mark.parametrize(("false_alarm", "miss"), [(2, 30), (0, 3), (3, 0)])
def test_both_releases_are_priced_alike(false_alarm, miss):
    trade = comparison(TWO_RELEASES, cost_fp=false_alarm, cost_fn=miss).trade
    assert (trade.cost, trade.old_cost) == (5 * miss + 9 * false_alarm, 10 * miss + 4 * false_alarm)


def test_a_trade_is_priced_only_with_costs_and_two_classes():
    trade = comparison(TWO_RELEASES).trade
    assert (trade.found, trade.cost, trade.old_cost) == (17, None, None)
    assert comparison(f"{TWO_RELEASES}, 20 zzz", costs={"y": {"n": 2}}).trade is None
