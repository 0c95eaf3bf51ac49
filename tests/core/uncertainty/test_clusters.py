"""Intervals and tests where rows come in clusters."""

import numpy as np
import pytest
from msgspec.structs import replace

from reportgen.core.data.table import Table
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.clusters.spread import ClusteredValues
from tests.core.build import cases_of, changes_of_labels, column, ends, estimate, figures, weaknesses


def release(seed, size=200):
    truth = np.arange(size) % 2
    scores = 1 / (1 + np.exp(-2 * (np.random.default_rng(seed).normal(size=size) + 2 * truth - 1)))
    return cases_of(truth, scores >= 0.5, scores=scores)


def copied(cases, times):
    rows = np.repeat(np.arange(cases.mass.size), times)
    return replace(cases.take(rows), clusters=rows)


def width(figure):
    return figure.high - figure.low


def test_clusters_of_one_row_change_nothing():
    new, old = release(1), release(2)
    new_alone, old_alone = (replace(cases, clusters=np.arange(200)[::-1] * 3) for cases in (new, old))
    assert figures(new_alone) == figures(new)
    assert changes_of_labels(new_alone, old_alone) == changes_of_labels(new, old)


@pytest.mark.parametrize("metric", ["accuracy", "f1", "mcc", "roc_auc", "average_precision", "log_loss", "brier"])
def test_copies_of_a_row_say_no_more_than_the_row(metric):
    once, tenfold = estimate(release(1), metric), estimate(copied(release(1), 10), metric)
    assert tenfold.value == pytest.approx(once.value)
    assert 0.9 < width(tenfold) / width(once) < 1.3


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc", "log_loss"])
def test_copies_of_a_row_say_no_more_of_a_change(metric):
    once = changes_of_labels(release(1), release(2), metric)[metric]
    tenfold = changes_of_labels(copied(release(1), 10), copied(release(2), 10), metric)[metric]
    assert 0.8 < width(tenfold) / width(once) < 1.3


def test_a_mean_allows_for_a_whole_cluster_of_costs_that_was_not_seen():
    truth, said = np.arange(30) % 2, np.arange(30) % 2 ^ (np.arange(30) % 4 == 0)

    def cost(cases):
        table = Table.of(cases)
        return uncertainty_of(cases).mean_estimate(table, 1.0 * (table.truth != table.prediction), 100)

    once = cases_of(truth, said)
    assert cost(copied(once, 10)).high == pytest.approx(cost(once).high, rel=0.1)


@pytest.mark.parametrize(("values", "unseen"), [([1, 1, 5, 5], 1 / 2), ([1, 5, 1, 5], 1 / 4), ([3, 3, 3, 3], 1 / 2)])
def test_the_pseudo_cluster_is_a_cluster_where_rows_are_alike_and_a_row_where_not(values, unseen):
    rows = ClusteredValues(np.array([0, 0, 1, 1]), np.array(values, float), np.ones(4), np.ones(4))
    assert rows.unseen == pytest.approx(unseen)


def test_one_cluster_says_nothing_of_others():
    cases = replace(release(1), clusters=np.zeros(200, int))
    assert ends(estimate(cases, "accuracy")) == (0, 1)
    assert estimate(cases, "log_loss").why == "few_clusters"


def test_one_bad_cluster_is_no_weak_group():
    rows = np.arange(1000)
    is_wrong = (rows < 50) | (rows % 25 == 0)
    cases = cases_of(rows % 2, rows % 2 ^ is_wrong, slices={"site": column(rows // 250)})
    assert any(weaknesses(cases))
    assert not any(weaknesses(replace(cases, clusters=rows // 50)))
