"""Curves, histograms and the threshold table, against trying every threshold."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from tests.core.build import analysis, cases_of, work_in_small_pieces


def scored(size=120, digits=3):
    random = np.random.default_rng(0)
    truly = random.random(size) < 0.35
    return truly, expit(random.normal(size=size) + 2 * truly - 1).round(digits), random.uniform(0.5, 3, size)


def at(cut, truly, scores, weights):
    flagged = scores >= cut
    found, missed, alarms = (weights @ cell for cell in (truly & flagged, truly & ~flagged, ~truly & flagged))
    return {
        "found": found,
        "missed": missed,
        "false_alarms": alarms,
        "recall": found / (found + missed),
        "precision": found / (found + alarms) if flagged.any() else None,
        "f1": 2 * found / (2 * found + missed + alarms),
    }


def rows(cases, **settings):
    return {row.purpose: row for row in analysis(cases, **settings).thresholds}


def assert_row(row, expected):
    assert {name: getattr(row, name) for name in expected} == approx(expected)


def test_every_point_of_a_curve_is_exact():
    truly, scores, weights = scored(60)
    found = analysis(cases_of(truly, scores=scores, weight=weights))
    curve = found.curves["1"]
    points = [at(cut, truly, scores, weights) for cut in curve.threshold]
    expected = {name: [point[name] for point in points] for name in ("recall", "precision", "f1")}
    expected["false_positive_rate"] = [point["false_alarms"] / weights[~truly].sum() for point in points]
    expected["flagged"] = [np.average(scores >= cut, weights=weights) for cut in curve.threshold]
    for name, values in expected.items():
        assert getattr(curve, name) == approx(values, rel=6e-5), name
    assert (found.scale, found.cases, curve.base_rate) == approx(
        ("probability", 60, np.average(truly, weights=weights))
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.skipif(np.__version__ < "2", reason="The reference needs weighted quantiles.")
def test_curves_are_thinned_to_each_classs_quantiles_and_the_top_sliver_of_negatives(weighted):
    truly, scores, weights = scored(4000, digits=12)
    weights = weights if weighted else np.ones(4000)
    even = np.linspace(0, 1, 81)
    cuts = [
        np.quantile(scores[side], shares, weights=weights[side] if weighted else None, method="inverted_cdf")
        for side, shares in (
            (truly, even),
            (truly, np.geomspace(0.001, 0.05, 12)),
            (~truly, even),
            (~truly, 1 - np.geomspace(1e-5, 0.01, 16)),
        )
    ]
    found = analysis(cases_of(truly, scores=scores, weight=weights if weighted else None))
    assert found.curves["1"].threshold == sorted(set(np.concatenate(cuts)), reverse=True)


@pytest.mark.parametrize("scale", ["probability", "other"])
def test_the_histogram_is_numpys(scale):
    truly, scores, weights = scored(digits=12)
    found = analysis(cases_of(truly, scores=scores, weight=weights, scale=scale)).histogram
    edges = np.histogram_bin_edges(scores, 20, (0, 1) if scale == "probability" else None)
    assert found.edges == approx(edges)
    for shares, side in ((found.positives, truly), (found.negatives, ~truly)):
        assert shares == approx(
            np.histogram(scores[side], edges, weights=weights[side])[0] / weights[side].sum(), abs=1e-5
        )


@pytest.mark.parametrize(("score", "span"), [(0.25, (-0.25, 0.75)), (-8, (-12, -4))])
def test_a_histogram_of_one_score_has_room_around_it(score, span):
    found = analysis(cases_of([0, 1], scores=[score] * 2, scale="other")).histogram
    assert (found.edges[0], found.edges[-1], sum(found.positives)) == (*span, 1)


@pytest.mark.parametrize(("digits", "lift"), [(1, 0), (3, 0), (3, -2)])
def test_the_top_tenth_shares_the_ties_at_its_edge(digits, lift):
    truly, scores, weights = scored(digits=digits)
    scores = scores + lift * truly
    cuts = [np.inf, *np.unique(scores)[::-1]]
    flagged, found = ([weights @ ((scores >= cut) & among) for cut in cuts] for among in (True, truly))
    expected = np.interp(weights.sum() / 10, flagged, found) / found[-1]
    assert analysis(cases_of(truly, scores=scores, weight=weights, scale="other")).top_tenth_finds == approx(expected)


@pytest.mark.parametrize(("positives", "expected"), [([39], 1), ([39, 38, 0], 2 / 3), ([38, 36, 35], 2 / 3)])
def test_the_top_tenth_of_forty_is_four_cases(positives, expected):
    cases = cases_of(np.isin(np.arange(40), positives), scores=np.arange(40), scale="other")
    assert analysis(cases).top_tenth_finds == approx(expected)


@pytest.mark.parametrize("in_pieces", [False, True])
def test_each_listed_threshold_is_the_best_for_its_purpose(in_pieces, monkeypatch):
    if in_pieces:
        work_in_small_pieces(monkeypatch)
    truly, scores, weights = scored()
    every = [at(cut, truly, scores, weights) for cut in np.unique(scores[truly])]
    for one in every:
        one["cost"] = 5 * one["missed"] + 2 * one["false_alarms"]
    best = {
        "current": at(0.5, truly, scores, weights) | {"threshold": 0.5, "target": None},
        "best_f1": max(every, key=lambda one: one["f1"]),
        "least_cost": min(every, key=lambda one: one["cost"]),
        "recall": [one for one in every if one["recall"] >= 0.8][-1] | {"target": 0.8},
        "precision": next(one for one in every if one["precision"] >= 0.85) | {"target": 0.85},
    }
    cases = cases_of(truly, scores >= 0.5, scores=scores, weight=weights, threshold=0.5)
    found = rows(cases, cost_fn=5, cost_fp=2, target_recall=0.8, target_precision=0.85, threshold=0.5)
    assert list(found) == list(best)
    for purpose, row in found.items():
        assert_row(row, best[purpose])
        assert_row(row, at(row.threshold, truly, scores, weights))


def test_a_target_that_is_met_exactly_is_met():
    found = rows(cases_of([1, 0, 1, 1, 1, 0, 1], scores=np.arange(7) / 10), target_recall=0.8, target_precision=0.8)
    assert (found["recall"].found, found["precision"].found, found["recall"].cost) == (4, 4, None)


@pytest.mark.parametrize(
    ("truths_from_the_top", "flagged"),
    [([1, 0, 0, 0, 0, 1], 1), ([1, 0, 1, 0], 3), ([0, 0, 0, 1, 1], 4), ([1, 1, 0], 2), ([0, 1, 0, 1, 1, 0], 4)],
)
def test_without_answers_the_cut_flags_as_nearly_as_many_as_are_positive(truths_from_the_top, flagged):
    row = rows(cases_of(truths_from_the_top, scores=0.9 - np.arange(len(truths_from_the_top)) / 10))["as_many"]
    assert row.found + row.false_alarms == flagged


def test_a_precision_out_of_reach_has_no_row():
    assert rows(cases_of([1, 0], scores=[0.2, 0.8])).keys() == {"as_many", "best_f1", "recall"}


@pytest.mark.parametrize(("miss", "threshold", "found"), [(2, None, 0), (3, 0.2, 1)])
def test_flagging_nothing_is_listed_where_it_is_cheapest(miss, threshold, found):
    row = rows(cases_of([1, 0], [0, 1], scores=[0.2, 0.8]), cost_fp=3, cost_fn=miss)["least_cost"]
    assert_row(row, {"threshold": threshold, "found": found, "cost": miss, "precision": 0.5 if found else None})


def test_the_current_row_follows_the_positive_class():
    assert rows(cases_of([0, 0, 0, 1], [0, 0, 1, 1], scores=[0.9, 0.8, 0.3, 0.1], positive=0))["current"].found == 2


@pytest.mark.parametrize(("given", "found"), [(0.7, 2), (0.71, 1), (0.1, 3)])
def test_a_given_threshold_is_reached_by_a_score_stored_in_32_bits(given, found):
    row = rows(cases_of([1, 0, 1, 1], [0, 0, 1, 1], scores=np.float32([0.2, 0.4, 0.7, 0.9])), threshold=given)["given"]
    assert (row.threshold, row.found) == (given, found)


@pytest.mark.parametrize(
    ("below", "score", "plainest"),
    [
        (0.1, 0.5312, 0.53),
        (0.1, 0.53, 0.53),
        (0.1, 0.53002, 0.53),
        (0.1, 0.53998, 0.53),
        (0.1, 0.5372, 0.53),
        (0.531, 0.5378, 0.537),
        (0.53, 0.5342, 0.534),
        (-3, -1.2345, -1.24),
        (1e-20, 2e-20, 2e-20),
    ],
)
def test_a_threshold_is_the_shortest_decimal_that_flags_the_same_cases(below, score, plainest):
    cases = cases_of([0, 0, 0, 1], scores=[-9, -8, below, score], scale="other")
    assert rows(cases)["best_f1"].threshold == plainest


def test_several_classes_show_the_curves_of_the_four_weakest():
    truth = np.arange(240) % 6
    skill = np.array([-3, 9, 2, -1, 0.5, 4, 0])
    scores = np.random.default_rng(0).normal(size=(240, 7)) + skill * np.eye(7)[truth]
    found = analysis(cases_of(truth, classes=7, scores=scores, scale="other", background=0))
    assert (list(found.curves), found.scale, found.cases, found.calibration) == (["3", "4", "2", "5"], "other", 240, [])
    curve = found.curves["4"]
    assert curve.recall == approx([np.mean(scores[truth == 4, 4] >= cut) for cut in curve.threshold])


def test_one_class_has_calibration_and_no_curve():
    found = analysis(cases_of([1, 1, 1], scores=[0.25, 0.85, np.nan]))
    assert (found.cases, found.curves, [one.said for one in found.calibration]) == (2, {}, [0.25, 0.85])


def test_without_scores_there_is_no_analysis():
    assert analysis(cases_of([0, 1], [0, 1])) is analysis(cases_of([0, 1], scores=[np.nan] * 2)) is None
