"""Calibration bins, and the error with its interval."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import ndtri
from sklearn.calibration import calibration_curve

from tests.core.build import analysis, cases_of, ends, estimate, work_in_small_pieces
from tests.core.references import Z, clopper_pearson, mean_interval, near


def stated(*bins, weight=None):
    """Each bin is its probability, its positives and its negatives."""
    scores, count = np.repeat([one[0] for one in bins], 2), np.ravel([one[1:] for one in bins])
    weight = weight and np.full(len(count), weight)
    return cases_of([1, 0] * len(bins), scores=scores, count=count, weight=weight)


def test_bins_are_scikit_learns_with_exact_intervals():
    random = np.random.default_rng(0)
    scores = np.append(random.random(150), [0, 0.1, 0.5, 1])
    truth = random.random(154) < scores
    bins = analysis(cases_of(truth, scores=scores)).calibration
    happened, said = calibration_curve(truth, scores, n_bins=10)
    assert ([one.said for one in bins], [one.happened.value for one in bins]) == (approx(said), approx(happened))
    assert sum(one.cases for one in bins) == 154
    for one, share in zip(bins, happened, strict=True):
        hits = round(share * one.cases)
        assert ends(one.happened) == approx(clopper_pearson(hits, one.cases - hits))


def test_a_weighted_bin_that_is_clearly_off_has_the_normal_interval(monkeypatch):
    work_in_small_pieces(monkeypatch)
    random = np.random.default_rng(1)
    scores, truth, weights = random.uniform(0.81, 0.89, 300), random.random(300) < 0.4, random.uniform(0.5, 3, 300)
    cases = cases_of(truth, scores=scores, weight=weights, count=np.ones(300))
    (only,) = analysis(cases).calibration
    assert (only.cases, only.said) == approx((300, np.average(scores, weights=weights)))
    assert ends(only.happened) == approx(mean_interval(truth, weights))
    gaps = scores - truth
    gap = np.average(gaps, weights=weights)
    half = Z * (weights**2 @ (gaps**2 - gap**2)) ** 0.5 / weights.sum()
    found = estimate(cases, "ece")
    assert (found.value, found.high, found.no_skill) == approx((gap, gap + half, 0))
    assert ends(found) == near(gap - half, gap + half)


@pytest.mark.parametrize(("positives", "quantile"), [(5140, ndtri(1 - 0.0125)), (5160, Z)])
def test_noise_only_adds_to_a_bin_within_three_standard_errors(positives, quantile):
    found, gap = estimate(stated((0.5, positives, 10_000 - positives)), "ece"), positives / 10_000 - 0.5
    assert ends(found) == near(gap - quantile * 0.005, gap + Z * 0.005)


def test_noise_adds_up_over_the_bins():
    found = estimate(stated((0.2, 200, 800), (0.5, 500, 500), (0.9, 600, 400), weight=0.01), "ece")
    errors = np.sqrt([160, 250, 240]) / 3000
    calm, even, off = (np.random.default_rng(0).normal(size=(40_000, 3)) * errors).T
    down = np.quantile(abs(calm) + abs(even) + off, 0.975)
    assert found.value == approx(0.1)
    assert ends(found) == near(0.1 - down, 0.1 + Z * np.linalg.norm(errors))


def test_a_bin_without_scatter_has_the_noise_that_its_probability_implies():
    found = estimate(stated((0.8, 100, 0)), "ece")
    assert ends(found) == near(0.2 - Z * 0.04, 0.2 + Z * 0.04)


@pytest.mark.parametrize("weight", [None, 7.0])
def test_certain_scores_keep_the_margin_of_no_events_in_so_many_cases(weight):
    margin = -np.log(0.025) / 100
    assert ends(estimate(stated((0, 0, 60), (1, 40, 0), weight=weight), "ece")) == approx((0, margin))
    assert ends(estimate(stated((0, 60, 0), (1, 0, 40), weight=weight), "ece")) == approx((1 - margin, 1))


def test_several_classes_are_judged_by_their_top_confidence():
    truth, said = [0, 1, 2, 2], [0, 0, 2, 2]
    scores = np.array([[0.7, 0.2, 0.1], [0.7, 0.2, 0.1], [0.3, 0.25, 0.45], [0.05, 0, 0.95]])
    expected = (abs(1.4 - 1) + 0.55 + 0.05) / 4
    assert estimate(cases_of(truth, scores=scores), "ece").value == approx(expected)
    assert estimate(cases_of(truth, said, scores=scores.max(1), scale="confidence"), "ece").value == approx(expected)


def test_the_same_cases_give_the_same_interval():
    assert len({estimate(stated((0.5, 5140, 4860)), "ece") for _ in range(2)}) == 1


def test_a_weighted_bin_counts_its_cases():
    assert [one.cases for one in analysis(stated((0.2, 3, 9), weight=2.5)).calibration] == [12]


def test_a_gap_of_less_than_one_case_reaches_zero():
    assert ends(estimate(stated((0.25, 3, 7), weight=0.01), "ece"))[0] == 0
