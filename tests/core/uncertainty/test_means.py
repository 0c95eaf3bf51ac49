"""Means over cases: log loss, Brier score, top-k accuracy, and the means over label sets."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import logit, softmax
from scipy.stats import entropy

from tests.core.build import cases_of, ends, estimate, figures, of_label_sets, work_in_small_pieces
from tests.core.references import Z, clopper_pearson, mean_interval, near

MEANS = ("log_loss", "brier", "top_2_accuracy", "top_5_accuracy")


def probabilities(classes, size=70):
    random = np.random.default_rng(classes)
    truth = (random.random(size) ** 2 * classes).astype(int)
    return truth, softmax(random.normal(size=(size, classes)) + np.eye(classes)[truth], axis=1)


def assert_is_mean(found, values, weights, worst, no_skill):
    assert (found.value, found.no_skill) == approx((np.average(values, weights=weights), no_skill))
    assert ends(found) == approx(mean_interval(values, weights, 0, worst))


@pytest.mark.parametrize("scale", ["probability", "logit"])
def test_two_classes(scale):
    truth, scores = probabilities(2)
    stated, shares = scores[:, 1], np.bincount(truth) / 70
    found = figures(cases_of(truth, scores=logit(stated) if scale == "logit" else stated, scale=scale), *MEANS).metrics
    assert found.keys() == {"log_loss", "brier"}
    assert_is_mean(found["brier"], (stated - truth) ** 2, None, 1, shares.prod())
    assert_is_mean(found["log_loss"], -np.log(scores[np.arange(70), truth]), None, np.log(71), entropy(shares))


def test_several_classes_with_weights(monkeypatch):
    work_in_small_pieces(monkeypatch)
    (truth, scores), weights = probabilities(6), np.linspace(0.5, 3, 70)
    scores[3] = np.roll([1e-4, 0.5, 0.2, 0.15, 0.1, 0.0499], truth[3])
    marks, shares = np.eye(6, dtype=bool)[truth], np.bincount(truth, weights) / weights.sum()
    found = figures(cases_of(truth, scores=scores, weight=weights), *MEANS).metrics
    assert_is_mean(found["brier"], ((scores - marks) ** 2).sum(1), weights, 2, 1 - shares @ shares)
    assert_is_mean(found["log_loss"], -np.log(scores[marks]), weights, -np.log(1e-4), entropy(shares))
    for k in (2, 5):
        is_among = (np.argsort(-scores)[:, :k] == truth[:, None]).any(1)
        assert_is_mean(found[f"top_{k}_accuracy"], is_among, weights, 1, np.sort(shares)[-k:].sum())


def test_a_mean_of_hits_is_clopper_pearson():
    cases = cases_of([0, 2], scores=[[3, 2, 1]] * 2, scale="other", count=[31, 9])
    assert ends(estimate(cases, "top_2_accuracy")) == approx(clopper_pearson(31, 9))


def test_a_large_test_has_the_normal_interval():
    truth, scores = probabilities(2, size=20_000)
    errors = (scores[:, 1] - truth) ** 2
    half = Z * errors.std() / 20_000**0.5
    found = estimate(cases_of(truth, scores=scores[:, 1]), "brier")
    assert ends(found) == near(errors.mean() - half, errors.mean() + half)


def test_ties_share_the_places_that_are_left():
    cases = cases_of([3, 1], scores=[[9, 1, 1, 1], [5, 5, 5, 5]], scale="other")
    assert estimate(cases, "top_2_accuracy").value == approx((1 / 3 + 1 / 2) / 2)


def test_log_loss_clips_at_the_precision_of_a_float():
    assert estimate(cases_of([1, 0], scores=[0, 1]), "log_loss").value == approx(52 * np.log(2))


@pytest.mark.parametrize(
    ("classes", "scale", "expected"),
    [(5, "probability", {*MEANS[:3], "ece"}), (6, "other", {*MEANS[2:]}), (3, "other", {"top_2_accuracy"})],
)
def test_losses_need_probabilities_and_top_k_more_than_k_classes(classes, scale, expected):
    truth, scores = probabilities(classes)
    assert figures(cases_of(truth, scores=scores, scale=scale), *MEANS, "ece").metrics.keys() == expected


@pytest.mark.parametrize(("labels", "shares"), [(4, (0.6, 0.5)), (40, (0.05, 0.1)), (40, (0.1, 0.02)), (10, (0, 0))])
def test_the_worst_hamming_loss_swaps_the_largest_set_for_another(labels, shares):
    random, weights = np.random.default_rng(0), np.linspace(1, 2, 30)
    truth, said = (random.random((30, labels)) < share for share in shares)
    found = figures(*of_label_sets(truth, said, weight=weights), "hamming_loss", "samples_recall").metrics
    worst = min(2 * max(truth.sum(1).max(), said.sum(1).max(), 1) / labels, 1)
    commonest = np.average(truth, axis=0, weights=weights) > 0.5
    no_skill = np.average((truth != commonest).mean(1), weights=weights)
    assert_is_mean(found["hamming_loss"], (truth != said).mean(1), weights, worst, no_skill)
    assert_is_mean(found["samples_recall"], (truth & said).sum(1) / np.maximum(truth.sum(1), 1), weights, 1, None)
