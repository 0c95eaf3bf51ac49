"""Values, counts and no-skill references from labels, and the reasons for having none."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

from tests.core import oracles
from tests.core.build import cases_of, estimate, figures, of_counts, of_label_sets, of_matrix
from tests.core.references import OF_MATRIX

MATRIX = np.array([[40, 3, 1], [4, 25, 0], [2, 6, 19]])


def answers(classes, weighted):
    random = np.random.default_rng(classes)
    truth = random.integers(classes, size=90)
    said = np.where(random.random(90) < 0.4, random.integers(classes, size=90), truth)
    return truth, said, random.lognormal(size=90) if weighted else None


def marks():
    random = np.random.default_rng(0)
    truth = random.random((60, 4)) < [0.2, 0.3, 0.4, 0.7]
    return truth, truth ^ (random.random((60, 4)) < 0.2), random.lognormal(size=60)


@cache
def by_scikit_learn(classes, weighted):
    return oracles.of_labels(*answers(classes, weighted)) if classes else oracles.of_label_sets(*marks())


def values(metrics):
    return {name: one.value for name, one in metrics.items()}


@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (4, True)])
def test_values_are_scikit_learns(classes, weighted):
    truth, said, weight = answers(classes, weighted)
    assert values(figures(cases_of(truth, said, weight=weight)).metrics) == approx(by_scikit_learn(classes, weighted))


def test_values_of_label_sets_are_scikit_learns():
    truth, said, weight = marks()
    found = values(figures(*of_label_sets(truth, said, weight=weight)).metrics)
    assert found == approx(by_scikit_learn(None, True) | {"no_answer_rate": 0})


def test_averages_leave_out_the_background_and_a_class_that_never_occurs():
    truth, said, _ = answers(4, False)
    found = figures(cases_of(truth, said, classes=5, background=0), "macro_f1", "weighted_f1", "micro_f1").metrics
    for kind in ("macro", "weighted", "micro"):
        assert found[f"{kind}_f1"].value == approx(sk.f1_score(truth, said, labels=[1, 2, 3], average=kind))


def test_averages_count_an_undefined_precision_as_zero():
    found = figures(of_matrix([[6, 0, 0], [2, 4, 0], [0, 4, 0]]), "macro_precision", "weighted_precision").metrics
    assert values(found) == approx({"macro_precision": (0.75 + 0.5) / 3, "weighted_precision": (4.5 + 3) / 16})


def test_balanced_accuracy_runs_over_the_true_classes():
    assert estimate(of_matrix([[6, 0, 2], [2, 2, 0], [0, 0, 0]]), "balanced_accuracy").value == approx(0.625)


def test_answers_that_are_always_wrong_reach_minus_one():
    assert values(figures(of_counts(0, 9, 9, 0), "mcc", "kappa").metrics) == approx({"mcc": -1, "kappa": -1})


def test_counts_are_weighted_and_cases_are_not():
    found = figures(of_matrix(MATRIX, weights=[[0.5], [2], [1]], background=0), "accuracy")
    one, whole = found.counts["1"], found.overall
    assert (found.cases, one.tp, one.fn, one.fp, one.tn, one.cases) == (100, 50, 8, 7.5, 41.5, 29)
    assert (whole.total, whole.right, whole.wrong, whole.tp, whole.fn, whole.fp) == (107, 89, 18, 69, 16, 8)
    assert (type(one.tp), type(one.cases), whole.unlabelled) == (int, int, 0)
    assert whole.lucky == approx((22 * 30 + 58 * 57.5 + 27 * 19.5) / 107)


def test_without_predictions_each_class_has_only_its_size():
    found = figures(cases_of([0, 1, 1, 2], classes=4, count=[3, 1, 4, 2], weight=[1, 2, 0.5, 3]))
    counts = [(one.tp, one.fn, one.fp, one.tn, one.cases) for one in found.counts.values()]
    assert counts == [(0, 3, 0, 10, 3), (0, 4, 0, 9, 5), (0, 6, 0, 7, 2), (0, 0, 0, 13, 0)]
    assert (found.cases, found.overall, found.metrics, found.per_class) == (10, None, {}, {})


def test_label_sets_are_counted_label_by_label():
    truth, said, weight = marks()
    found = figures(*of_label_sets(truth, said, weight=weight), "subset_accuracy")
    expected = sk.multilabel_confusion_matrix(truth, said, sample_weight=weight)
    assert np.array([[[one.tn, one.fp], [one.fn, one.tp]] for one in found.counts.values()]) == approx(expected)
    assert found.overall.unlabelled == approx(weight[~truth.any(1)].sum())


def test_rounding_invents_no_true_negatives():
    cases = cases_of([1, 1, 0], [1, 0, 1], weight=[0.1, 0.2, 0.3])
    assert figures(cases, "specificity").counts["1"].tn == 0


@pytest.mark.parametrize("matrix", [np.array([[60, 9], [5, 17]]), np.array([[6, 1], [1, 2]]) / 100, MATRIX])
def test_no_skill_is_the_same_answers_shuffled_or_for_accuracy_the_commonest(matrix):
    shuffled = np.outer(matrix.sum(1), matrix.sum(0)) / matrix.sum()
    found = figures(of_matrix(matrix > 0, weights=matrix, positive=1), *OF_MATRIX).metrics
    expected = {metric: float(of(shuffled)) for metric, of in OF_MATRIX.items()} | {
        "accuracy": matrix[0].sum() / matrix.sum()
    }
    if len(matrix) > 2:
        del expected["false_positive_rate"], expected["positive_likelihood_ratio"]
    assert {metric: found[metric].no_skill for metric in expected} == approx(expected, abs=1e-12)


UNDEFINED = {
    (0, 0, 3, 9): {
        "recall": "no_true_cases",
        "false_negative_rate": "no_true_cases",
        "mcc": "one_class_or_answer",
        "positive_likelihood_ratio": "one_class",
        "precision_at_prevalence": "one_class",
    },
    (3, 9, 0, 0): {"specificity": "no_other_cases", "negative_likelihood_ratio": "one_class"},
    (0, 1, 0, 9): {
        "precision": "never_predicted",
        "precision_at_prevalence": "never_predicted",
        "positive_likelihood_ratio": "no_false_alarms",
    },
    (3, 0, 9, 0): {
        "npv": "always_predicted",
        "npv_at_prevalence": "always_predicted",
        "negative_likelihood_ratio": "none_cleared",
    },
    (0, 0, 0, 9): {"f1": "class_absent", "f_beta": "class_absent", "kappa": "one_class"},
}


@pytest.mark.parametrize("table", UNDEFINED)
def test_zero_over_zero_is_undefined_with_its_reason(table):
    found = figures(of_counts(*table), *UNDEFINED[table]).metrics
    assert {name: one.why for name, one in found.items()} == UNDEFINED[table]
    assert {(one.value, one.low, one.high) for one in found.values()} == {(None, None, None)}


def test_averages_over_nothing_but_background_are_undefined():
    reasons = {"macro_f1": "class_absent", "weighted_f1": "no_true_cases", "micro_precision": "never_predicted"}
    found = figures(of_matrix(np.diag([9, 0, 0]), background=0), *reasons).metrics
    assert {name: one.why for name, one in found.items() if one.value is None} == reasons


def test_false_alarms_count_in_micro_averages_where_two_classes_have_no_true_positive():
    assert figures(cases_of([0] * 50, [0, 1] * 25), "micro_precision").metrics["micro_precision"].value == 0.5
