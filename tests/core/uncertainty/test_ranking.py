"""ROC AUC and average precision, against every pair of cases compared."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from reportgen.core.data.ranking import Ranking
from reportgen.core.data.tally import Mass
from reportgen.core.uncertainty.rows.ranked_class import RankedClass
from tests.core.build import cases_of, ends, estimate, figures, of_label_sets, work_in_small_pieces
from tests.core.references import (
    Z,
    beta_end,
    clopper_pearson,
    effective_size,
    mean_and_variance,
    near,
    placements,
    typical,
    with_case,
)

BOTH = ("roc_auc", "average_precision")


def scored(positives, negatives, separation=1.2):
    """With ties."""
    random = np.random.default_rng(0)
    truly = random.permutation(np.arange(positives + negatives) < positives)
    return truly, (random.normal(size=len(truly)) + separation * truly).round(1)


def ranked(truth, scores, **more):
    return figures(cases_of(truth, scores=scores, scale="other", **more), *BOTH)


def auc_interval(truly, scores, weights):
    placed = placements(truly, scores, weights)
    smaller, larger = sorted((truly, ~truly), key=lambda side: effective_size(weights[side]))
    rest = mean_and_variance(placed[larger], weights[larger])[1]
    padded = (with_case(placed[smaller], weights[smaller], value) for value in (0, 1))
    return [beta_end(mean, own + rest, share) for (mean, own), share in zip(padded, (0.025, 0.975), strict=True)]


def average_precision(truly, scores, weights):
    flagged = (scores >= scores[truly, None]) * weights
    return np.average(flagged[:, truly].sum(1) / flagged.sum(1), weights=weights[truly])


def wilson(share, size):
    return proportion_confint(share * size, size, method="wilson")


def test_values_are_scikit_learns():
    (truly, scores), weight = scored(25, 60), np.linspace(0.001, 0.03, 85)
    auc, precision = ranked(truly, scores, weight=weight).metrics.values()
    assert (auc.value, auc.no_skill) == approx((roc_auc_score(truly, scores, sample_weight=weight), 0.5))
    assert precision.value == approx(average_precision_score(truly, scores, sample_weight=weight))
    assert precision.no_skill == approx(np.average(truly, weights=weight))


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize(
    ("sizes", "weighted"), [((25, 150), False), ((150, 12), False), ((40, 110), True), ((1, 1), False)]
)
def test_auc_has_a_beta_with_delongs_variance_and_a_case_added_to_the_smaller_class(
    sizes, weighted, in_pieces, monkeypatch
):
    if in_pieces:
        work_in_small_pieces(monkeypatch)
    truly, scores = scored(*sizes)
    weights = np.linspace(0.5, 4, len(truly)) if weighted else np.ones(len(truly))
    found = ranked(truly, scores, weight=weights if weighted else None).metrics["roc_auc"]
    assert ends(found) == approx(auc_interval(truly, scores, weights))


def test_work_in_pieces_changes_nothing(monkeypatch):
    truth, _, scores = of_classes([150, 130, 140])
    shuffled = np.random.default_rng(0).permutation(len(truth))
    whole = ranked(truth, scores).metrics
    work_in_small_pieces(monkeypatch)
    for metric, one in ranked(truth[shuffled], scores[shuffled]).metrics.items():
        assert (one.value, *ends(one)) == approx((whole[metric].value, *ends(whole[metric])))


def test_a_large_test_has_delongs_plain_interval():
    truly, scores = scored(500, 700)
    placed = placements(truly, scores, np.ones(1200))
    auc, half = placed.mean(), Z * sum(placed[side].var(ddof=1) / side.sum() for side in (truly, ~truly)) ** 0.5
    assert ends(ranked(truly, scores).metrics["roc_auc"]) == near(auc - half, auc + half)


def test_a_perfect_ranking_is_as_sure_as_its_smaller_class_all_right():
    found = ranked(*scored(12, 50, separation=20)).metrics
    assert ends(found["roc_auc"]) == approx(clopper_pearson(12, 0))
    assert ends(found["average_precision"]) == approx(wilson(1, 12))


def test_counts_equal_repeated_rows():
    (truly, scores), times = scored(20, 30), 1 + np.arange(50) % 3
    counted, repeated = ranked(truly, scores, count=times), ranked(truly.repeat(times), scores.repeat(times))
    for metric in BOTH:
        assert ends(counted.metrics[metric]) == approx(ends(repeated.metrics[metric]))


@pytest.mark.parametrize(("sizes", "of_a_positive"), [((25, 60), 1), ((60, 25), 1), ((25, 60), 3), ((2, 300), 1)])
def test_average_precision_has_wilsons_interval_on_the_smaller_class(sizes, of_a_positive):
    truly, scores = scored(*sizes)
    found = ranked(truly, scores, weight=np.where(truly, of_a_positive, 1)).metrics["average_precision"]
    assert ends(found) == approx(wilson(found.value, min(sizes)))


@pytest.mark.parametrize(("separation", "near_the_top"), [(0.5, 0), (20, 0), (20, 3)])
def test_heavy_negatives_add_their_variance_to_average_precision(separation, near_the_top, monkeypatch):
    work_in_small_pieces(monkeypatch)
    truly, scores = scored(20, 40, separation)
    scores[np.flatnonzero(~truly)[::-1][:near_the_top]] = np.sort(scores)[[-1, -4, -12][:near_the_top]]
    weights = np.where(truly, 2.0, np.linspace(6, 14, 60))
    value = average_precision(truly, scores, weights)
    # The delta method: how far each negative's own weight moves the figure.
    nudged = (weights * (1 + 1e-6 * (np.arange(60) == row)) for row in np.flatnonzero(~truly))
    variance = sum(((average_precision(truly, scores, own) - value) / 1e-6) ** 2 for own in nudged)
    heavy = typical(weights[~truly])
    added = max(variance / max(value * (1 - value), 1e-9), heavy / weights[truly].sum() / 4)
    found = ranked(truly, scores, weight=weights).metrics["average_precision"]
    assert ends(found) == approx(wilson(value, 1 / (1 / 20 + (1 - 2 / heavy) * added)), rel=1e-5)


def of_classes(sizes, separation=1.2):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    marks = np.eye(len(sizes), dtype=bool)[truth]
    return truth, marks, (np.random.default_rng(1).normal(size=marks.shape) + separation * marks).round(1)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_mean_auc_allows_for_classes_sharing_their_cases(weighted, monkeypatch):
    if weighted:
        work_in_small_pieces(monkeypatch)
    truth, marks, scores = of_classes([50, 30, 14, 45])
    weights = np.linspace(0.5, 3, len(truth)) if weighted else np.ones(len(truth))
    placed = {label: placements(marks[:, label], scores[:, label], weights) for label in (1, 2, 3)}
    aucs = {label: np.average(own, weights=weights) for label, own in placed.items()}
    sides = {
        label: np.where(truth == label, weights @ (truth == label), weights @ (truth != label)) for label in placed
    }
    variance = np.sum((weights * sum((placed[label] - aucs[label]) / sides[label] for label in placed) / 3) ** 2)
    shifts = [(with_case(placed[2][truth == 2], weights[truth == 2], value)[0] - aucs[2]) / 3 for value in (0, 1)]
    auc = np.mean(list(aucs.values()))
    expected = [
        beta_end(auc + one, variance + one**2, share) for one, share in zip(shifts, (0.025, 0.975), strict=True)
    ]
    found = ranked(truth, scores, weight=weights if weighted else None, background=0)
    mean = found.metrics["roc_auc"]
    assert (mean.value, *ends(mean), mean.no_skill) == approx((auc, *expected, 0.5))
    assert ends(found.per_class["3"]["roc_auc"]) == approx(auc_interval(marks[:, 3], scores[:, 3], weights))


@pytest.mark.parametrize(("sizes", "separation"), [([50, 30, 10], 1.2), ([10] * 12, -3)])
def test_the_mean_average_precision_allows_for_its_upward_bias(sizes, separation):
    truth, marks, scores = of_classes(sizes, separation)
    each = np.array([average_precision(*pair, np.ones(len(truth))) for pair in zip(marks.T, scores.T, strict=True)])
    smaller = np.minimum(sizes, len(truth) - np.array(sizes))
    low, high = wilson(each.mean(), len(sizes) ** 2 / np.sum(1 / smaller))
    found = ranked(truth, scores).metrics["average_precision"]
    assert (found.value, found.no_skill) == approx((each.mean(), 1 / len(sizes)))
    assert ends(found) == approx((max(low - np.mean((1 - each) / smaller), 0), high))


def test_means_have_no_interval_when_over_a_tenth_of_the_classes_are_small():
    truth, _, scores = of_classes([9] + [10] * 9, separation=20)
    assert ranked(truth, scores).metrics["roc_auc"].low < 1
    found = ranked(truth, scores, background=9).metrics
    assert [(one.value, one.low, one.high, one.why) for one in found.values()] == [(1, None, None, "small_classes")] * 2
    assert [found[metric].no_skill for metric in BOTH] == approx([0.5, 89 / 9 / 99])


def test_a_class_without_cases_is_left_out_of_the_mean():
    truth, marks, scores = of_classes([20, 0, 20])
    found = ranked(truth, scores)
    assert found.metrics["roc_auc"].value == approx(roc_auc_score(marks[:, ::2], scores[:, ::2]))
    assert {(one.value, one.why) for one in found.per_class["1"].values()} == {(None, "one_class")}


def test_one_class_cannot_be_ranked():
    for found in (ranked([1, 1], [1, 2]), ranked([0, 0], [1, 2]), ranked([2, 2], np.eye(3)[:2])):
        assert [(one.value, one.why) for one in found.metrics.values()] == [(None, "one_class")] * 2


def test_labels_are_ranked_one_by_one():
    random = np.random.default_rng(2)
    truth = random.random((50, 3)) < 0.4
    scores = random.normal(size=(50, 3)) + truth
    found = estimate(*of_label_sets(truth, scores > 0.5, scores=scores, scale="other"), "roc_auc")
    assert found.value == approx(roc_auc_score(truth, scores))


def test_rows_without_a_score_are_left_out():
    truly, scores = scored(20, 30)
    assert ranked(truly, np.append(scores[:-5], [np.nan] * 5)).metrics == ranked(truly[:-5], scores[:-5]).metrics
    assert ranked(truly, scores * np.nan).metrics == {}


def test_auc_variance_is_delongs():
    random = np.random.default_rng(1)
    truth, scores = random.random(200) < 0.3, random.normal(size=200).round(1)
    wins = (np.sign(scores[truth][:, None] - scores[~truth]) + 1) / 2
    ranked = RankedClass.of(Ranking(scores, truth.__getitem__, Mass(200)), [])
    expected = wins.mean(1).var() / truth.sum() + wins.mean(0).var() / (~truth).sum()
    assert sum(side.variance for side in ranked.placements) == pytest.approx(expected)
