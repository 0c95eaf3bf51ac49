"""Intervals from draws over the cells: against exact ones, large-sample formulas and a plain simulation."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.inter_rater import cohens_kappa

from reportgen.core.measurement.measure import measure
from reportgen.core.metrics.definition import PERCENTAGE
from reportgen.core.metrics.label_kinds import OfTotals
from reportgen.core.metrics.shares import RECALL
from reportgen.core.uncertainty.rows import draws
from tests.core.build import (
    drawn_totals,
    ends,
    estimate,
    figures,
    of_counts,
    of_label_sets,
    of_matrix,
    work_in_small_pieces,
)
from tests.core.references import OF_MATRIX, Z, clopper_pearson, is_average, near, simulated, single_cases

MATRICES = {
    "two": [[30, 4], [3, 9]],
    "perfect": [[30, 0], [0, 12]],
    "three": [[30, 3, 1], [4, 9, 0], [2, 5, 4]],
    "rare last": np.diag([60, 50, 40, 30, 20, 10]) + np.eye(6, k=1, dtype=int),
    "rare first": np.diag([10, 20, 30, 40, 50, 60]) + np.eye(6, k=-1, dtype=int),
    "seldom said": [[40, 1, 0, 0, 0], [1, 20, 0, 0, 0], [0, 0, 21, 0, 0], [0, 0, 0, 70, 0], [0, 0, 0, 28, 2]],
}


@cache
def by_simulation(name, metric, weights=(1,)):
    matrix, weights = np.array(MATRICES[name]), np.array(weights)[:, None]
    return simulated(OF_MATRIX[metric], matrix, single_cases(matrix.shape, weights), weights, is_average(metric))[:2]


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("two", "kappa"),
        ("two", "balanced_accuracy"),
        ("perfect", "kappa"),
        ("three", "macro_f1"),
        ("three", "weighted_f1"),
        ("rare last", "macro_f1"),
        ("rare first", "balanced_accuracy"),
        ("seldom said", "macro_precision"),
    ],
)
def test_ends_are_those_of_gamma_cells_and_the_least_favourable_added_case(name, metric):
    assert ends(estimate(of_matrix(MATRICES[name]), metric)) == near(*by_simulation(name, metric))


def test_weighted_cells_are_drawn_by_their_cases_and_then_weighed():
    found = estimate(of_matrix(MATRICES["two"], weights=[[20], [3]]), "balanced_accuracy")
    assert ends(found) == near(*by_simulation("two", "balanced_accuracy", (20, 3)))


def test_a_drawn_proportion_is_clopper_pearson():
    found = figures(of_matrix(MATRICES["three"], background=0), "micro_recall", "micro_precision").metrics
    assert ends(found["micro_recall"]) == near(*clopper_pearson(13, 11))
    assert ends(found["micro_precision"]) == near(*clopper_pearson(13, 9))


def test_averages_that_equal_accuracy_have_its_exact_interval():
    for found in figures(of_matrix(MATRICES["three"]), "micro_f1", "weighted_recall").metrics.values():
        assert ends(found) == approx(clopper_pearson(43, 15))


def test_large_tests_agree_with_statsmodels():
    found = figures(of_counts(1700, 500, 900, 6000), "kappa", "positive_likelihood_ratio").metrics
    table = np.array([[1700, 500], [900, 6000]])
    kappa = cohens_kappa(table)
    assert ends(found["kappa"]) == near(kappa.kappa_low, kappa.kappa_upp)
    assert ends(found["positive_likelihood_ratio"]) == near(*Table2x2(table).riskratio_confint())


def test_labels_that_always_come_together_are_one_piece_of_evidence():
    truth, said = np.ones((30, 3), bool), np.repeat(np.arange(30)[:, None] < 24, 3, axis=1)
    assert ends(estimate(*of_label_sets(truth, said), "micro_recall")) == near(*clopper_pearson(24, 6))


@pytest.mark.parametrize("metric", ["micro_recall", "micro_precision"])
def test_a_perfect_test_of_label_sets_allows_for_one_case_with_every_label_wrong(metric):
    truth = np.tile([[1, 1, 0, 0, 0], [0, 0, 1, 1, 0]], (15, 1))
    assert ends(estimate(*of_label_sets(truth, truth), metric)) == near(*clopper_pearson(30, 0))


def many_classes(classes):
    return 80 * np.eye(classes) + 20 * np.roll(np.eye(classes), 1, axis=1)


def test_the_few_draws_of_a_large_table_give_the_normal_interval():
    half = Z * (0.8 * 0.2 / 40_000) ** 0.5
    assert ends(estimate(of_matrix(many_classes(400)), "macro_recall")) == near(0.8 - half, 0.8 + half, within=0.12)


def test_a_weighted_test_of_label_sets_adds_a_typical_case():
    truth, said = np.ones((30, 1), bool), np.arange(30)[:, None] < 24
    assert ends(estimate(*of_label_sets(truth, said, weight=[7] * 30), "micro_recall")) == near(*clopper_pearson(24, 6))


def test_a_likelihood_ratio_is_that_of_the_positive_class():
    found = estimate(of_matrix(MATRICES["two"]), "positive_likelihood_ratio")
    assert np.log(ends(found)) == near(*np.log(by_simulation("two", "positive_likelihood_ratio")))


@pytest.mark.parametrize("metric", ["macro_f1", "weighted_f1"])
def test_the_interval_of_an_average_is_centred_on_its_value_less_its_bias(metric):
    tp, fn, fp = np.random.default_rng(0).standard_gamma([4, 6, 6], (100_000, 3)).T
    bias = np.average(2 * tp / (2 * tp + fn + fp), weights=None if metric == "macro_f1" else tp + fn) - 0.4
    found = estimate(of_matrix(4 * np.eye(300) + 6 * np.roll(np.eye(300), 1, axis=1)), metric)
    assert 0.4 - np.mean(ends(found)) == approx(bias, rel=0.3)


def test_a_pseudo_case_weighs_as_its_own_cell():
    counts, weights = np.array([[300, 40], [30, 2]]), np.array([[1, 1], [1, 20]])
    expected = simulated(OF_MATRIX["balanced_accuracy"], counts, single_cases((2, 2), weights), weights, unbiased=True)
    assert ends(estimate(of_matrix(counts, weights), "balanced_accuracy")) == near(*expected[:2])


def test_a_class_that_is_never_predicted_might_be_predicted_rightly():
    matrix = np.diag([20, 30, 40, 0, 200, 300])
    matrix[3, 5] = 50
    found = estimate(of_matrix(matrix), "macro_precision")
    assert found.high - found.value > 1 / 6


def test_the_positive_class_gets_a_pseudo_case_whatever_its_size():
    many = estimate(of_matrix(np.diag([20, 30, 40, 50, 200, 300]), positive=3), "negative_likelihood_ratio")
    assert ends(many) == near(*clopper_pearson(0, 50), within=0.1)


def test_the_pseudo_case_of_label_sets_has_as_many_labels_as_the_largest_set():
    truth = np.repeat([[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [0, 1, 1, 1, 1]], [40, 10, 2], axis=0)
    found, missed = (
        np.random.default_rng(0).standard_gamma([40, 10, 2, 1], (30_000, 4)) @ [[1, 0], [2, 0], [4, 0], [0, 4]]
    ).T
    low = np.quantile(found / (found + missed), 0.025)
    assert ends(estimate(*of_label_sets(truth, truth), "micro_recall")) == near(low, 1, within=0.1)


def test_draws_have_each_cells_weight_as_mean_and_squared_weight_as_variance():
    found = drawn_totals(of_counts(17, 5, 9, 60, weights=[[3], [0.5]]))
    assert (found.tp.mean(0), found.tp.var(0)) == (approx([180, 8.5], rel=0.01), approx([540, 4.25], rel=0.05))


def test_draws_number_from_200_to_10_000_and_fewer_with_less_effort():
    small, large = of_counts(17, 5, 9, 60), of_matrix(many_classes(200))
    asked = [(small, 1), (small, 0.5), (small, 0.1), (large, 0.01)]
    assert [len(drawn_totals(cases, effort=effort).tp) for cases, effort in asked] == [10_000, 5000, 2000, 200]


@pytest.mark.parametrize(
    ("sizes", "withheld"),
    [
        ([10, 10, 10], set()),
        ([9, 10, 10], {"macro_f1", "weighted_f1", "balanced_accuracy"}),
        ([9, 40, 41], {"macro_f1", "balanced_accuracy"}),
        ([9, 40, 40], {"macro_f1", "weighted_f1", "balanced_accuracy"}),
        ([1] + [10] * 9, set()),
        ([1] + [10] * 8, {"macro_f1", "balanced_accuracy"}),
        ([0, 10, 10], set()),
        ([1, 40], {"macro_f1"}),
    ],
)
def test_an_average_has_no_interval_when_over_a_tenth_comes_from_classes_under_ten(sizes, withheld):
    found = figures(
        of_matrix(np.diag(sizes), weights=4), "macro_f1", "weighted_f1", "balanced_accuracy", "kappa"
    ).metrics
    assert {name for name, one in found.items() if one.low is None} == withheld
    for name in withheld:
        assert (found[name].value, found[name].high, found[name].why) == (1, None, "small_classes")


def test_a_small_background_counts_against_balanced_accuracy_alone():
    found = figures(of_matrix(np.diag([3, 20, 20]), background=0), "macro_f1", "balanced_accuracy").metrics
    assert (found["macro_f1"].why, found["balanced_accuracy"].why) == (None, "small_classes")


def test_one_true_class_gives_averages_and_kappa_no_interval():
    found = figures(of_counts(30, 10, 0, 0), "balanced_accuracy", "weighted_f1", "kappa").metrics
    assert {(one.low, one.high, one.why) for one in found.values()} == {(None, None, "one_class")}


def test_draws_that_are_made_and_used_in_blocks_give_the_same_interval(monkeypatch):
    cases = of_matrix(MATRICES["three"])
    whole = ends(estimate(cases, "macro_f1"))
    work_in_small_pieces(monkeypatch)
    monkeypatch.setattr(draws, "WORK_AT_ONCE", 30_000)
    monkeypatch.setattr(draws, "CLASS_TOTALS_AT_ONCE", 4000)
    assert ends(estimate(cases, "macro_f1")) == approx(whole, rel=1e-12)


def test_a_drawn_figure_of_each_class_agrees_with_its_exact_twin():
    twin = OfTotals(id="twin", template="twin", compute=RECALL.compute, unit=PERCENTAGE, most=1.0, of_class=True)
    for found in measure(of_matrix(MATRICES["three"]), [twin, RECALL]).figures.per_class.values():
        drawn, exact = found["twin"], found["recall"]
        assert (drawn.value, drawn.no_skill) == approx((exact.value, exact.no_skill))
        assert ends(drawn) == approx(ends(exact), abs=0.012)
