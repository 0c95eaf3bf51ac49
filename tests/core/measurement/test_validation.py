"""KS, Gini, tenths and the slider's stops, against scipy and picking out the rows."""

import numpy as np
import pytest
from msgspec.structs import astuple, replace
from pytest import approx
from scipy.stats import ks_2samp

from reportgen.core.measurement.validation.separation import with_gini
from tests.core.build import analysis, cases_of, changes_of_scores, ends, estimate, figures
from tests.core.references import clopper_pearson

RANDOM = np.random.default_rng(0)
TRULY = RANDOM.random(200) < 0.4
SCORES = 1 / (1 + np.exp(1 - 2 * TRULY - RANDOM.normal(size=200)))
WEIGHTS = RANDOM.uniform(0.5, 3, 200)
CASES = cases_of(TRULY, SCORES >= 0.5, scores=SCORES, threshold=0.5)


@pytest.mark.parametrize("weight", [None, np.full(200, 2.0)])
def test_ks_is_scipys_with_newcombes_interval_stretched_downwards(weight):
    test = ks_2samp(SCORES[~TRULY], SCORES[TRULY])
    counts = [(int((SCORES[side] > test.statistic_location).sum()), int(side.sum())) for side in (TRULY, ~TRULY)]
    hits, alarms = (abs(np.subtract(clopper_pearson(top, size - top), top / size)) for top, size in counts)
    down, up = np.hypot(hits, alarms[::-1])
    found = estimate(cases_of(TRULY, scores=SCORES, weight=weight), "ks")
    expected = test.statistic, test.statistic - 1.39 * down, test.statistic + up, 0
    assert (found.value, *ends(found), found.no_skill) == approx(expected)
    assert astuple(analysis(CASES).separation) == (*counts[0], *counts[1])


def test_ks_stays_within_its_range_and_needs_both_classes():
    assert ends(estimate(cases_of([0, 1], scores=[0.1, 0.9]), "ks")) == (0, 1)
    assert estimate(cases_of([1, 0], scores=[0.1, 0.9]), "ks").value == 0
    assert estimate(cases_of([1, 1], scores=[0.1, 0.9]), "ks").why == "one_class"


def test_gini_and_its_change_are_the_aucs_stretched():
    found = figures(CASES, "gini", "roc_auc").metrics
    auc, gini = found["roc_auc"], found["gini"]
    assert (gini.value, *ends(gini), gini.no_skill) == approx((2 * auc.value - 1, 2 * auc.low - 1, 2 * auc.high - 1, 0))
    changes = changes_of_scores(CASES, cases_of(TRULY, scores=SCORES.round()), "roc_auc")
    auc, gini = changes["roc_auc"], with_gini(changes | {"gini": None})["gini"]
    assert (gini.value, *ends(gini), gini.p) == approx((2 * auc.value, 2 * auc.low, 2 * auc.high, auc.p))
    assert (gini.new, gini.old, with_gini(changes)) == (approx(2 * auc.new - 1), approx(2 * auc.old - 1), changes)


@pytest.mark.parametrize("digits", [1, 12])
@pytest.mark.parametrize("weights", [np.ones(200), WEIGHTS], ids=["plain", "weighted"])
def test_each_tenth_holds_the_rows_between_its_scores(digits, weights):
    scores = SCORES.round(digits)
    tenths = analysis(cases_of(TRULY, scores=scores, weight=weights if weights is WEIGHTS else None)).tenths
    reaches = {cut: weights @ (scores >= cut) / weights.sum() for cut in scores}
    edges = {max(cut for cut in scores if reaches[cut] >= part / 10 - 1e-9) for part in range(1, 11)}
    assert [tenth.last for tenth in tenths] == sorted(edges, reverse=True)
    for tenth, above in zip(tenths, [2, *(tenth.last for tenth in tenths)], strict=False):
        own = weights * ((scores >= tenth.last) & (scores < above))
        observed = own @ TRULY / own.sum()
        assert astuple(tenth) == approx(
            (
                scores[own > 0].max(),
                tenth.last,
                own.sum(),
                own @ TRULY,
                own @ scores / own.sum(),
                observed,
                weights @ (TRULY & (scores >= tenth.last)) / (weights @ TRULY),
                observed / np.average(TRULY, weights=weights),
            )
        )


def test_low_scores_that_point_to_the_positive_class_are_given_as_written():
    points = (900 - 600 * SCORES).round()
    turned = cases_of(TRULY, scores=-points, scale="other")
    ours, written = analysis(turned), analysis(replace(turned, scores=replace(turned.scores, is_negated=True)))
    assert (written.tenths[0].first, written.tenths[-1].last) == (points.min(), points.max())
    assert written.tenths[0].predicted is None
    assert written.stops.found == [(points[TRULY] <= cut).sum() for cut in written.stops.threshold]
    assert written.stops.false_alarms == [(points[~TRULY] <= cut).sum() for cut in written.stops.threshold]
    assert written.stops.threshold[written.stops.start] == -ours.stops.threshold[ours.stops.start]
    assert [row.threshold for row in written.thresholds] == [-row.threshold for row in ours.thresholds]
    assert written.curves["1"].threshold == [-cut for cut in ours.curves["1"].threshold]
    assert written.histogram.edges[::20] == [points.min(), points.max()]
    assert written.histogram.positives == ours.histogram.positives[::-1]
    assert written.histogram.negatives == ours.histogram.negatives[::-1]


def test_every_stop_is_exact_and_the_first_is_how_the_model_works_now():
    found = analysis(CASES)
    stops = found.stops
    for cut, *counts in zip(stops.threshold, stops.found, stops.missed, stops.false_alarms, strict=True):
        assert counts == [(SCORES[TRULY] >= cut).sum(), (SCORES[TRULY] < cut).sum(), (SCORES[~TRULY] >= cut).sum()]
    assert stops.threshold[stops.start] == 0.5 and {row.threshold for row in found.thresholds} <= set(stops.threshold)
    unknown = analysis(replace(CASES, threshold=None)).stops
    assert (unknown.found[unknown.start], unknown.false_alarms[unknown.start]) == (
        stops.found[stops.start],
        stops.false_alarms[stops.start],
    )


@pytest.mark.parametrize(("least", "most", "step"), [(0, 100, 1), (1, 151, 2), (-203, 97, 5), (5, 905, 10)])
def test_stops_come_at_round_steps_over_all_scores(least, most, step):
    stops = analysis(cases_of([0, 1], scores=[least, most], scale="other")).stops.threshold
    even = set(range(least // step * step, most + step, step))
    assert even <= set(stops) and len(stops) <= len(even) + 2


def test_scores_that_crowd_together_get_stops_of_their_own():
    scores = [0.000_123, 0.000_456, 0.000_789, 1]
    assert {0.000_12, 0.000_45, 0.000_78} <= set(analysis(cases_of([1, 1, 1, 0], scores=scores)).stops.threshold)
