"""The intervals of proportions and F scores, with and without weights."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest

from tests.core.build import cases_of, ends, estimate, figures, of_counts, of_matrix
from tests.core.references import clopper_pearson, mean_interval, typical

PROPORTIONS = {
    "recall": ("tp", "fn"),
    "precision": ("tp", "fp"),
    "specificity": ("tn", "fp"),
    "npv": ("tn", "fn"),
    "false_positive_rate": ("fp", "tn"),
    "false_negative_rate": ("fn", "tp"),
}
CELLS = ("tp", "fn", "fp", "tn")
TABLES = [(17, 5, 9, 60), (12, 0, 3, 40), (0, 7, 2, 30), (1, 1, 0, 1)]


def test_accuracy_has_scipys_exact_interval():
    found = estimate(of_counts(17, 5, 9, 60), "accuracy")
    assert (found.value, *ends(found)) == approx((77 / 91, *binomtest(77, 91).proportion_ci()))


@pytest.mark.parametrize("table", TABLES)
def test_proportions_are_clopper_pearson(table):
    cells, found = dict(zip(CELLS, table, strict=True)), figures(of_counts(*table), *PROPORTIONS).metrics
    for metric, (hit, miss) in PROPORTIONS.items():
        if cells[hit] + cells[miss]:
            assert ends(found[metric]) == approx(clopper_pearson(cells[hit], cells[miss])), metric


@pytest.mark.parametrize("table", TABLES)
def test_f1_is_bounded_through_the_jaccard_index(table):
    tp, fn, fp, _ = table
    assert ends(estimate(of_counts(*table), "f1")) == approx([2 * j / (1 + j) for j in clopper_pearson(tp, fn + fp)])


def test_f2_counts_a_miss_as_four_false_alarms():
    found, weights = np.repeat([1, 0, 0], [17, 5, 9]), np.repeat([1, 4, 1], [17, 5, 9])
    expected = [5 * j / (1 + 4 * j) for j in mean_interval(found, weights, pseudo=(4, 1))]
    assert ends(estimate(of_counts(17, 5, 9, 60), "f_beta")) == approx(expected)


def test_each_class_is_taken_against_the_rest():
    matrix = np.array([[20, 3, 1], [4, 15, 0], [2, 6, 9]])
    found = figures(of_matrix(matrix, positive=2), "recall", "precision")
    for label, hits in enumerate(np.diag(matrix)):
        own = found.per_class[str(label)]
        assert ends(own["recall"]) == approx(clopper_pearson(hits, matrix[label].sum() - hits))
        assert ends(own["precision"]) == approx(clopper_pearson(hits, matrix[:, label].sum() - hits))
    assert found.metrics == found.per_class["2"]


def test_the_first_class_can_be_the_positive_one():
    assert estimate(of_counts(17, 5, 9, 60, positive=0), "recall").value == approx(60 / 69)


def test_sampling_by_the_truth_leaves_recall_and_specificity_exact():
    found = figures(of_counts(17, 5, 9, 60, weights=[[20], [0.5]]), "recall", "specificity").metrics
    assert ends(found["recall"]) == approx(clopper_pearson(17, 5))
    assert ends(found["specificity"]) == approx(clopper_pearson(60, 9))


@pytest.mark.parametrize("table", [(17, 5, 9, 60), (12, 0, 3, 40), (0, 7, 2, 30), (9, 4, 0, 30), (9, 4, 6, 0)])
@pytest.mark.parametrize("each", [(1, 2, 5, 11), (11, 5, 2, 1), (0.3, 0.02, 0.01, 0.2), (1, 7, 9, 2)])
def test_a_weighted_pseudo_case_weighs_as_its_cell_row_and_column_suggest(table, each):
    weights = {cell: np.full(count, float(one)) for cell, count, one in zip(CELLS, table, each, strict=True)}

    def pseudo(cell):
        lines = [("tp", "fn"), ("fp", "tn"), ("tp", "fp"), ("fn", "tn")]
        around = [typical(np.append(weights[a], weights[b])) for a, b in lines if cell in (a, b)]
        return max(weights[cell][0], min(around)) if len(weights[cell]) else max(around)

    found = figures(of_counts(*table, weights=np.reshape(each[::-1], (2, 2))), *PROPORTIONS).metrics
    for metric, (hit, miss) in PROPORTIONS.items():
        hits = np.repeat([1, 0], [len(weights[hit]), len(weights[miss])])
        expected = mean_interval(hits, np.append(weights[hit], weights[miss]), pseudo=(pseudo(miss), pseudo(hit)))
        assert ends(found[metric]) == approx(expected, abs=1e-9), metric


@pytest.mark.parametrize("of_a_mistake", [0.1, 8.0, None])
def test_the_pseudo_case_of_weighted_accuracy_is_no_lighter_than_a_typical_case(of_a_mistake):
    is_right = np.arange(40) >= (6 if of_a_mistake else 0)
    weights = np.where(is_right, np.linspace(2, 4, 40), of_a_mistake or 1)
    truth = np.arange(40) % 2
    pseudo = max(of_a_mistake or 0, typical(weights)), max(typical(weights[is_right]), typical(weights))
    found = estimate(cases_of(truth, np.where(is_right, truth, 1 - truth), weight=weights), "accuracy")
    assert ends(found) == approx(mean_interval(is_right, weights, pseudo=pseudo))
