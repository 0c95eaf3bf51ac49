"""What a model could handle alone, against picking out the rows."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from reportgen.core.data.confidence import confidences
from reportgen.core.measurement.automation import automation
from reportgen.settings import Settings
from tests.core.build import NO_ANSWER, cases_of, ends, estimate, figures, of_label_sets
from tests.core.references import clopper_pearson

RANDOM = np.random.default_rng(0)
SCORES = RANDOM.random(600).round(3)
TRULY, FLAGGED, WEIGHTS = RANDOM.random(600) < SCORES, SCORES >= 0.5, RANDOM.uniform(0.5, 3, 600)
SURE = np.maximum(SCORES, 1 - SCORES).round(3)
CASES = cases_of(TRULY, FLAGGED, scores=SCORES, weight=WEIGHTS)


def sums_at(cut):
    """The weights handled, right and missed."""
    return [WEIGHTS @ ((cut <= SURE) & among) for among in (True, TRULY == FLAGGED, TRULY & ~FLAGGED)]


def cuts_of(confidence, is_wrong, **settings):
    cases = cases_of(np.zeros(len(is_wrong)), is_wrong, classes=3, scores=confidence, scale="confidence")
    found = automation(cases, Settings(**settings))
    return found and [(cut.purpose, cut.confidence) for cut in found.cuts]


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        (cases_of([0] * 4, [1, 0, 1, NO_ANSWER], scores=[0.9, 0.2, 0.3, 0.6]), [0.9, 0.8, 0.3, np.nan]),
        (cases_of([0, 0], [1, 0], scores=[np.log(3)] * 2, scale="logit"), [0.75, 0.25]),
        (cases_of([0, 2], [2, 1], scores=[[0.1, 0.2, 0.7], [0.5, 0.4, 0.1]]), [0.7, 0.4]),
        (cases_of([0, 2], [2, 3], classes=4, scores=[[0.1, 0.2, 0.7], [0.5, 0.4, 0.1]]), [0.7, np.nan]),
        (cases_of([0, 2], [2, 1], scores=[0.6, 0.3], scale="confidence"), [0.6, 0.3]),
        (*of_label_sets([[1, 0]] * 2, [[1, 0], [1, 1]], scores=[[0.9, 0.3], [0.6, 0.8]]), [0.7, 0.6]),
    ],
)
def test_confidence_is_the_probability_of_the_answer_given(cases, expected):
    assert confidences(cases) == approx(expected, nan_ok=True)


def test_every_cut_counts_the_rows_that_reach_it():
    found = automation(CASES, Settings(min_confidence=0.7, target_accuracy=0.9))
    assert (found.total, found.target) == approx((WEIGHTS.sum(), 0.9))
    assert [cut.confidence for cut in found.cuts] == sorted(cut.confidence for cut in found.cuts)
    assert (found.cut("fixed").confidence, len(found.cuts)) == (0.7, 6)
    for cut in found.cuts:
        assert [cut.handled, cut.right, cut.missed] == approx(sums_at(cut.confidence))


@pytest.mark.parametrize("target", [0.7, 0.85, 0.9])
def test_the_cut_for_a_target_meets_it_and_handles_nearly_all_that_any_could(target):
    cut = automation(CASES, Settings(target_accuracy=target)).cut("target")
    most = max(handled for handled, right, _ in map(sums_at, np.unique(SURE)) if right >= target * handled)
    assert cut.right >= target * cut.handled and cut.handled >= 0.98 * most


@pytest.mark.parametrize(("lowest_right", "cut"), [(0.9, 0.82), (0.818, 0.813), (0.812349, 0.812346)])
def test_the_cut_for_a_target_has_as_few_decimals_as_will_do(lowest_right, cut):
    confidence = [0.812345] * 30 + [lowest_right] * 30
    assert ("target", cut) in cuts_of(confidence, [1] * 30 + [0] * 30, target_accuracy=1)


def test_a_target_that_only_a_handful_meet_is_not_met():
    found = cuts_of([0.6] * 71 + [0.9] * 29, [1] * 71 + [0] * 29, target_accuracy=1)
    assert found == [("example", 0.7)]


def test_examples_are_round_cuts_that_differ():
    assert cuts_of([0.55] * 97 + [0.65] + [0.85] * 2, [0] * 100) == [("example", 0.6)]
    assert cuts_of([0.55] * 96 + [0.65, 0.65, 0.85, 0.85], [0] * 100) == [("example", 0.6), ("example", 0.7)]
    spread = cuts_of(np.linspace(0.25, 0.96, 200), [0] * 200)
    assert [confidence for _, confidence in spread] == [0.3, 0.6, 0.7, 0.9]


def test_equal_confidence_or_none_gives_nothing_to_choose():
    assert cuts_of([0.9] * 50, [0] * 50) is None
    assert cuts_of([0.9] * 50, [1] * 50, target_accuracy=0.5) == []
    assert automation(cases_of(TRULY, FLAGGED, scores=SCORES, scale="other"), Settings()) is None


def test_every_point_of_the_curve_is_exact_and_rests_on_enough_cases():
    found = automation(CASES, Settings())
    enough = [sums_at(cut) for cut in np.unique(SURE) if (cut <= SURE).sum() >= 30]
    exact = {round(handled / WEIGHTS.sum(), 5): 1 - right / handled for handled, right, _ in enough}
    assert found.shares_wrong == approx([exact[share] for share in found.shares_handled], abs=1e-7)
    assert (
        found.shares_handled[-1] == 1
        and 0 < np.diff(found.shares_handled).min() <= np.diff(found.shares_handled).max() < 0.03
    )


def test_the_figures_at_a_fixed_confidence_are_proportions():
    cases = cases_of(TRULY, FLAGGED, scores=SCORES, min_confidence=0.8)
    handled, right = (SURE >= 0.8).sum(), ((SURE >= 0.8) & (TRULY == FLAGGED)).sum()
    for metric, top, whole in (("automated_rate", handled, 600), ("automated_accuracy", right, handled)):
        found = estimate(cases, metric)
        assert (found.value, *ends(found)) == approx((top / whole, *clopper_pearson(top, whole - top)))
        assert found.no_skill is None
        assert estimate(replace(cases, clusters=SURE.argsort().argsort() // 60), metric).low < found.low
    unsure = cases_of([0, 1], [0, 1], scores=[0.4, 0.6], min_confidence=0.8)
    assert estimate(unsure, "automated_accuracy").why == "never_sure"
    assert "automated_rate" not in figures(CASES).metrics
