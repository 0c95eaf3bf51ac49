"""The cost of mistakes, against adding it up case by case."""

import numpy as np
import pytest
from pytest import approx

from reportgen import InputError
from tests.core.build import costs, ends, of_counts, of_matrix
from tests.core.references import mean_interval

MATRIX = np.array([[40, 3, 1], [4, 25, 0], [2, 6, 19]])


def assert_priced(found, matrix, prices):
    prices = np.array(prices, float)
    always = matrix.sum(1) @ prices
    assert (found.total, found.per_case.value) == approx(((matrix * prices).sum(), np.average(prices, weights=matrix)))
    assert ends(found.per_case) == approx(mean_interval(prices.repeat(matrix.ravel()), None, 0, prices.max() or 1))
    assert list(found.always) == [str(label) for label in np.argsort(always)[:2]]
    assert list(found.always.values()) == approx(np.sort(always)[:2])


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize(
    ("given", "false_alarm", "miss"),
    [
        ({"cost_fp": 2, "cost_fn": 30}, 2, 30),
        ({"cost_fp": 0.2, "cost_fn": 0.5}, 0.2, 0.5),
        ({"cost_fn": 0.25}, 1, 0.25),
        ({"cost_fp": 0}, 0, 1),
        ({"cost_fp": 0, "cost_fn": 0}, 0, 0),
    ],
)
def test_two_classes_price_a_false_alarm_and_a_miss(given, false_alarm, miss, positive):
    matrix = np.array([[60, 9], [5, 17]])
    found = costs(of_matrix(matrix, positive=positive), **given)
    assert_priced(found, matrix, [[0, false_alarm], [miss, 0]] if positive else [[0, miss], [false_alarm, 0]])
    assert (found.false_alarm, found.miss) == (false_alarm, miss)


def test_a_mistake_without_a_price_costs_one():
    found = costs(of_matrix(MATRIX, positive=1), costs={"2": {"0": 9, "2": 0}, "0": {"1": 0.5}})
    assert_priced(found, MATRIX, [[0, 0.5, 1], [1, 0, 1], [9, 1, 0]])
    assert (found.false_alarm, found.miss) == (None, None)


@pytest.mark.parametrize("last", [0.6, None])
def test_the_dearest_mistake_bounds_the_interval(last):
    table = {"0": {"1": 0.1, "2": 0.2}, "1": {"0": 0.3, "2": 0.4}, "2": {"0": 0.5} | ({"1": last} if last else {})}
    assert_priced(costs(of_matrix(MATRIX), costs=table), MATRIX, [[0, 0.1, 0.2], [0.3, 0, 0.4], [0.5, last or 1, 0]])


def test_a_flag_overrides_its_cell_of_the_table_alone():
    found = costs(of_counts(17, 5, 9, 60), costs={"0": {"1": 3}, "1": {"0": 4}}, cost_fn=8)
    assert (found.false_alarm, found.miss) == (3, 8)


def test_without_prices_there_are_no_costs():
    assert costs(of_counts(17, 5, 9, 60)) is None


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"11": {"0": 2}}, "name '11', which is no class here. Did you mean '1'"),
        ({"0": {"cat": 2}}, "name 'cat', which is no class"),
        ({"1": {"1": 2}}, "a price on a right answer, '1'"),
    ],
)
def test_prices_that_fit_no_mistake_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        costs(of_matrix(MATRIX), costs=table)
