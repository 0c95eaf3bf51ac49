"""Figures, intervals and costs where some answers are missing, or are no true class."""

from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from sklearn.metrics import f1_score

from tests.core import oracles
from tests.core.build import (
    NO_ANSWER,
    analysis,
    cases_of,
    changes_of_labels,
    costs,
    default_averages,
    ends,
    estimate,
    figures,
    of_label_sets,
)
from tests.core.references import Z, clopper_pearson, mean_interval, near

TRUTH, SAID, COUNTS = [1, 1, 1, 0, 0, 0], [1, 0, NO_ANSWER] * 2, [18, 2, 3, 5, 30, 7]
HITS_AND_MISSES = {
    "accuracy": (48, 17),
    "no_answer_rate": (10, 55),
    "recall": (18, 5),
    "precision": (18, 5),
    "specificity": (30, 12),
    "false_positive_rate": (5, 37),
    "npv": (30, 2),
}


@pytest.mark.parametrize("weight", [None, [0.1] * 6])
def test_no_answer_is_wrong_and_neither_flags_nor_clears(weight):
    found = figures(cases_of(TRUTH, SAID, count=COUNTS, weight=weight), *HITS_AND_MISSES).metrics
    for metric, (hits, misses) in HITS_AND_MISSES.items():
        one = found[metric]
        assert (one.value, *ends(one)) == approx((hits / (hits + misses), *clopper_pearson(hits, misses))), metric
    assert found["no_answer_rate"].no_skill is None


def test_unanswered_cases_are_counted_for_their_own_class_and_for_the_others():
    found = figures(cases_of(TRUTH, SAID, count=COUNTS), "accuracy")
    one = found.counts["1"]
    assert (one.tp, one.fn, one.fp, one.tn, one.unanswered, one.others_unanswered) == (18, 5, 5, 30, 3, 7)
    assert (found.overall.unanswered, found.overall.lucky) == approx((10, (23 * 23 + 42 * 32) / 65))


def test_no_skill_shuffles_the_missing_answers_too():
    found = figures(cases_of(TRUTH, SAID, count=COUNTS), "specificity", "npv").metrics
    assert (found["specificity"].no_skill, found["npv"].no_skill) == approx((32 / 65, 42 / 65))


def test_restating_at_another_prevalence_counts_only_the_answers_given():
    cleared, missed = 0.9 * 30 / 42, 0.1 * 2 / 23
    found = estimate(cases_of(TRUTH, SAID, count=COUNTS), "npv_at_prevalence")
    assert found.value == approx(cleared / (cleared + missed))


def test_missing_answers_are_drawn_like_any_other_cell():
    """Against the usual interval for the log of a ratio of proportions."""
    cases = cases_of(TRUTH, SAID, count=[50, 30, 20, 100, 300, 500])
    found = figures(cases, "negative_likelihood_ratio").metrics["negative_likelihood_ratio"]
    half = Z * (1 / 50 - 1 / 100 + 1 / 300 - 1 / 900) ** 0.5
    assert np.log(ends(found)) == near(np.log(1.5) - half, np.log(1.5) + half, within=0.1)


def with_strays():
    """Class 3 is never true."""
    random = np.random.default_rng(0)
    truth = random.integers(3, size=90)
    return truth, np.where(random.random(90) < 0.6, truth, random.integers(NO_ANSWER, 4, size=90))


@cache
def by_scikit_learn():
    return oracles.of_labels(*with_strays(), None), f1_score(*with_strays(), average="macro")


def test_values_are_scikit_learns_over_the_true_classes():
    found = figures(cases_of(*with_strays(), classes=4)).metrics
    assert {name: one.value for name, one in found.items()} == approx(by_scikit_learn()[0])


def test_scikit_learns_default_averages_are_given_where_they_differ():
    truth, said = with_strays()
    found = default_averages(cases_of(truth, said, classes=4))
    assert found.keys() == {"macro_precision", "macro_recall", "macro_f1", "macro_f_beta"}
    assert found["macro_f1"] == approx(by_scikit_learn()[1])
    assert (
        default_averages(cases_of(truth, truth))
        == default_averages(cases_of(truth, said, classes=4, background=0))
        == {}
    )
    assert default_averages(*of_label_sets([[1, 0, 0]], [[1, 1, 0]]))["macro_f1"] == approx(1 / 3)


def test_micro_recall_stays_accuracy_and_micro_precision_is_among_the_true_classes():
    truth, said = with_strays()
    right, claimed = np.sum(truth == said), np.isin(said, truth).sum()
    found = figures(cases_of(truth, said, classes=4), "micro_recall", "weighted_recall", "micro_precision").metrics
    assert ends(found["micro_recall"]) == ends(found["weighted_recall"]) == approx(clopper_pearson(right, 90 - right))
    assert ends(found["micro_precision"]) == near(*clopper_pearson(right, claimed - right))


def test_a_stray_label_is_a_false_alarm_where_a_case_may_have_nothing_to_find():
    with_background = cases_of([1, 0, 0], [1, 2, 0], classes=3, background=0)
    for cases in (with_background, *of_label_sets([[1, 0], [0, 0]], [[1, 0], [0, 1]])):
        assert estimate(cases, "micro_precision").value == 0.5


def test_a_missing_set_of_labels_gets_every_label_wrong():
    truth = np.eye(10, k=-1, dtype=bool)
    (cases,) = of_label_sets(truth, truth)
    cases = replace(cases, prediction=np.where(np.arange(10) < 2, NO_ANSWER, cases.prediction))
    found = estimate(cases, "hamming_loss")
    assert (found.value, *ends(found)) == approx((0.2, *clopper_pearson(2, 8)))


def test_micro_precision_changes_as_itself_if_either_release_leaves_cases_unanswered():
    whole, partial = (cases_of(TRUTH, said, count=COUNTS) for said in ([1, 0, 0, 1, 0, 0], SAID))
    for new, old, sign in ((whole, partial, 1), (partial, whole, -1)):
        found = changes_of_labels(new, old, "micro_precision", "no_answer_rate")
        assert {name: one.value for name, one in found.items()} == approx(
            {"micro_precision": sign * (55 / 65 - 48 / 55)}
        )


@pytest.mark.parametrize(("miss", "false_alarm"), [(10, 2), (0.5, 0.25)])
def test_no_answer_costs_as_much_as_the_mistake(miss, false_alarm):
    cases = cases_of(TRUTH, SAID, count=COUNTS, scores=[0.9, 0.1, 0.5] * 2)
    found = costs(cases, cost_fn=miss, cost_fp=false_alarm)
    assert (
        found.total
        == analysis(cases, cost_fn=miss, cost_fp=false_alarm).thresholds[0].cost
        == 5 * miss + 12 * false_alarm
    )
    assert ends(found.per_case) == approx(mean_interval(np.repeat([0, miss, false_alarm], [48, 5, 12]), None, 0, miss))


@pytest.mark.parametrize(("row", "dearest"), [({"1": 0.5}, 1), ({"1": 0.5, "2": 0.25}, 0.5), ({"2": 4}, 4)])
def test_no_answer_costs_as_much_as_the_dearest_of_several_mistakes(row, dearest):
    assert costs(cases_of([0, 1, 2], [NO_ANSWER, 1, 2]), costs={"0": row, "1": {"0": 9}}).total == dearest
