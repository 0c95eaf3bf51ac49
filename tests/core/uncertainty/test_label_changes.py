"""Changes in label metrics between two releases that answered the same cases."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.special import ndtr
from statsmodels.stats.contingency_tables import mcnemar

from tests.core.build import cases_of, changes_by_class, changes_of_labels, ends, of_joint, of_label_sets
from tests.core.references import (
    OF_MATRIX,
    Z,
    clopper_pearson,
    f1_scores,
    is_average,
    mean_change,
    near,
    precisions,
    recalls,
    simulated,
    single_cases,
)

# By truth, new answer and old answer.
TWO = np.array([[[40, 3], [8, 4]], [[3, 2], [9, 12]]])
THREE = np.array(
    [
        [[25, 4, 2], [1, 2, 0], [0, 0, 1]],
        [[2, 1, 0], [5, 9, 1], [0, 1, 1]],
        [[1, 0, 1], [0, 2, 2], [2, 1, 4]],
    ]
)
JOINT = {2: TWO, 3: THREE}
OF_CLASSES = {
    "recall": recalls,
    "precision": precisions,
    "f1": f1_scores,
    "specificity": lambda two: recalls(two)[..., ::-1],
}


def change_in(figure):
    return lambda joint: figure(joint.sum(-1)) - figure(joint.sum(-2))


@cache
def by_simulation(classes, metric, weights=(1,)):
    joint, weights = JOINT[classes], np.array(weights)[:, None, None]
    return simulated(
        change_in(OF_MATRIX[metric]), joint, single_cases(joint.shape, weights), weights, is_average(metric)
    )


@cache
def of_one_class(metric, label, weights):
    change, weights = change_in(lambda matrix: OF_CLASSES[metric](matrix)[..., label]), np.array(weights)[:, None, None]
    joint = THREE if len(weights) == 3 else TWO
    return change(joint * weights), *simulated(change, joint, single_cases(joint.shape, weights), weights)


def assert_as_simulated(found, low, high, p):
    assert ends(found) == near(low, high)
    assert found.p == approx(p, rel=0.1, abs=0.006)


@pytest.mark.parametrize(
    ("classes", "metric"),
    [(2, "recall"), (2, "f1"), (2, "false_positive_rate"), (2, "kappa"), (3, "macro_f1"), (3, "macro_precision")],
)
def test_changes_are_drawn_over_the_joint_counts(classes, metric):
    joint = JOINT[classes]
    found = changes_of_labels(*of_joint(joint), metric)[metric]
    new, old = (float(OF_MATRIX[metric](joint.sum(axis))) for axis in (-1, -2))
    assert (found.new, found.old, found.value, found.method) == approx((new, old, new - old, "draws"))
    assert_as_simulated(found, *by_simulation(classes, metric))


def test_weighted_changes_are_drawn_too():
    found = changes_of_labels(*of_joint(TWO, weights=[[[6]], [[0.5]]]), "accuracy", "recall")
    assert found["accuracy"].method == "draws"
    assert_as_simulated(found["recall"], *by_simulation(2, "recall"))


def paired(fixed, broken, same=50):
    """Of the positive cases. Twenty negatives are right in both releases."""
    return of_joint([[[20, 0], [0, 0]], [[0, broken], [fixed, same]]])


@pytest.mark.parametrize(
    ("fixed", "broken", "outcome"),
    [(12, 3, "better"), (3, 12, "worse"), (9, 3, "unclear"), (5, 0, "unclear"), (0, 7, "worse"), (0, 0, "unclear")],
)
def test_accuracy_and_its_equals_have_mcnemars_exact_p_value(fixed, broken, outcome):
    for found in changes_of_labels(*paired(fixed, broken), "accuracy", "micro_f1").values():
        assert found.p == approx(mcnemar([[0, fixed], [broken, 0]], exact=True).pvalue)
        assert (found.outcome, found.method) == (outcome, "mcnemar")


def test_a_large_change_in_accuracy_has_walds_interval():
    half = Z * (900 - 100**2 / 10_000) ** 0.5 / 10_000
    assert ends(changes_of_labels(*paired(500, 400, 9080), "accuracy")["accuracy"]) == near(0.01 - half, 0.01 + half)


def test_fewer_misses_are_better_by_either_name():
    found = changes_of_labels(*paired(20, 2), "recall", "false_negative_rate")
    assert [(one.value > 0, one.outcome) for one in found.values()] == [(True, "better"), (False, "better")]


@pytest.mark.parametrize(("fixed", "broken"), [(500, 400), (400, 560)])
def test_a_p_value_beyond_the_reach_of_the_draws_follows_the_normal_tail(fixed, broken):
    found = changes_of_labels(*paired(fixed, broken, 5000), "recall")["recall"]
    assert np.log(found.p) == approx(np.log(mcnemar([[0, fixed], [broken, 0]]).pvalue), rel=0.12)


@pytest.mark.parametrize(("extra", "effort"), [(0, 0.1), (1, 0.1), (-1, 0.1)])
def test_the_few_draws_of_a_large_table_give_the_normal_test(extra, effort):
    joint, labels = np.zeros((60, 60, 60)), np.arange(60)
    joint[labels, labels, labels], joint[labels, labels - 1, labels], joint[labels, labels, labels - 1] = (
        900,
        20,
        20 + extra,
    )
    size, moved = joint.sum(), 60 * (40 + extra)
    value, error = 60 * extra / size, moved**0.5 / size
    found = changes_of_labels(*of_joint(joint), "macro_recall", effort=effort)["macro_recall"]
    assert ends(found) == near(value - Z * error, value + Z * error, within=0.1)
    assert found.p == approx(2 * ndtr(-abs(value) / error), rel=0.3)


def test_a_change_in_kappa_can_exceed_one():
    found = changes_of_labels(*of_joint([[[2, 40], [1, 2]], [[2, 1], [40, 2]]]), "kappa")["kappa"]
    assert 1 < found.low < found.value < found.high < 2


def test_changes_that_cannot_be_tested_say_why():
    found = changes_of_labels(*of_joint([[[40, 3], [0, 0]], [[3, 2], [0, 0]]]), "precision", "macro_recall")
    undefined, small = found["precision"], found["macro_recall"]
    assert (undefined.new, undefined.old, undefined.value, undefined.why) == (None, 0.4, None, "undefined_change")
    assert (small.new, small.old, small.why) == approx((0.5, (40 / 43 + 0.4) / 2, "small_classes"))
    assert {(one.low, one.high, one.p) for one in found.values()} == {(None, None, None)}


@pytest.mark.parametrize(
    ("metric", "weights"),
    [
        ("specificity", (6, 0.5)),
        ("recall", (1, 1, 1)),
        ("precision", (1, 1, 1)),
        ("f1", (1, 1, 1)),
        ("recall", (6, 0.5)),
    ],
)
def test_each_class_has_a_pseudo_case_of_its_own(metric, weights):
    releases = of_joint(THREE) if len(weights) == 3 else of_joint(TWO, weights=np.array(weights)[:, None, None])
    for label, found in enumerate(changes_by_class(*releases, metric)):
        value, *expected = of_one_class(metric, label, weights)
        assert (found.value, found.new - found.old, found.method) == approx((value, value, "draws"))
        assert_as_simulated(found, *expected)


def test_a_class_that_one_release_never_names_has_no_change_in_precision():
    joint = np.array([[[40, 3], [0, 0]], [[3, 2], [0, 0]]])
    for counts, figures in ((joint, (None, 0.4)), (joint.swapaxes(1, 2), (0.4, None))):
        found = changes_by_class(*of_joint(counts), "precision")[1]
        assert (found.new, found.old, found.p, found.why) == (*figures, None, "undefined_change")


@pytest.mark.parametrize("flipped", [(0.03, 0.1), (0.1, 0.08)])
def test_means_over_label_sets_change_by_their_differences_case_by_case(flipped):
    random = np.random.default_rng(0)
    truth, weight = random.random((60, 20)) < 0.1, random.uniform(1, 3, 60)
    truth[:, 0] = True
    answers = [truth ^ (random.random(truth.shape) < share) for share in flipped]
    found = changes_of_labels(
        *of_label_sets(truth, *answers, weight=weight), "hamming_loss", "samples_recall", effort=0.1
    )
    largest = max(marks.sum(1).max() for marks in (truth, *answers))
    for metric, (new, old), worst in (
        ("hamming_loss", [(said != truth).mean(1) for said in answers], 2 * largest / 20),
        ("samples_recall", [(said & truth).sum(1) / truth.sum(1) for said in answers], 1),
    ):
        one = found[metric]
        assert (one.new, one.old) == approx(np.average([new, old], axis=1, weights=weight))
        assert (*ends(one), one.p, one.method) == approx((*mean_change(new - old, weight, worst), "paired_means"))


def test_few_draws_judge_each_class_on_its_own():
    joint, labels = np.zeros((200, 200, 200)), np.arange(200)
    joint[labels, labels, labels], joint[labels, labels - 1, labels], joint[labels, labels, labels - 1] = 900, 50, 50
    joint[0, 0, -1], joint[1, 0, 1], joint[-1] = 120, 120, 0
    found = changes_by_class(*of_joint(joint), "recall", effort=0.5)
    assert [one.outcome for one in found[:3]] == ["better", "worse", "unclear"]
    for one, fixed, broken in zip(found, (120, 50, 50), (50, 120, 50), strict=False):
        size = 900 + fixed + broken
        value, half = (fixed - broken) / size, (Z * (fixed + broken) ** 0.5 + 1) / size
        assert ends(one) == near(value - half, value + half, within=0.1)
    assert (found[2].p, found[-1].p) == (approx(1, abs=0.2), None)
    assert -np.log10(found[0].p) == approx(-np.log10(mcnemar([[0, 120], [50, 0]]).pvalue), rel=0.2)


@pytest.mark.parametrize("weight", [None, [5.0] * 30])
def test_a_test_of_one_class_allows_for_another_answer(weight):
    cases = cases_of([0] * 30, [0] * 30, classes=1, positive=0, weight=weight)
    found, most = changes_of_labels(cases, cases, "accuracy", "recall", "precision"), clopper_pearson(0, 30)[1]
    assert ends(found["accuracy"]) == ends(found["recall"]) == near(-most, most)
    assert found["precision"].value == 0


def test_the_interval_of_a_change_in_an_average_is_centred_on_its_value_less_its_bias():
    tp, fn, fp = np.random.default_rng(0).standard_gamma([4, 6, 6], (100_000, 3)).T
    bias = np.mean(2 * tp / (2 * tp + fn + fp)) - 0.4
    truth = np.tile(np.arange(300), 2)
    new, old = (
        cases_of(truth, said, count=np.repeat([4, 6], 300)) for said in ((truth + (np.arange(600) >= 300)) % 300, truth)
    )
    assert -0.6 - np.mean(ends(changes_of_labels(new, old, "macro_f1")["macro_f1"])) == approx(bias, rel=0.3)


def test_a_change_is_the_same_either_way_round_where_one_release_seldom_gives_an_answer():
    joint = np.zeros((5, 5, 5), int)
    for label, size in enumerate([40, 50, 60, 70, 200]):
        joint[label, label, label] = size
    joint[3, 3, 3], joint[3, 3, 4] = 2, 68
    new, old = of_joint(joint)
    forward = changes_of_labels(new, old, "macro_precision")["macro_precision"]
    backward = changes_of_labels(old, new, "macro_precision")["macro_precision"]
    assert (forward.low, forward.high) == pytest.approx((-backward.high, -backward.low), abs=0.01)
