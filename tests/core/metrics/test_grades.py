"""The metrics of ordered classes, against scikit-learn and plain means."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from reportgen.core.tasks.task import ORDERED
from tests.core.build import NO_ANSWER, cases_of, figures

PLACES = np.array([0, 1, 2, 4])
"""The grade at 3 never occurs."""


def graded(truth, said, **more):
    grades = {str(label): float(place) for label, place in enumerate(PLACES)}
    return figures(cases_of(truth, said, classes=len(PLACES), task=ORDERED, grades=grades, **more))


def plain_figures(true, said, weights):
    sums = {
        "within_one": abs(said - true) <= 1,
        "too_high": said > true,
        "too_low": said < true,
        "mean_absolute_error": abs(said - true),
    }
    kappa = cohen_kappa_score(true, said, labels=range(5), weights="quadratic", sample_weight=weights)
    return {name: np.average(terms, weights=weights) for name, terms in sums.items()} | {"quadratic_kappa": kappa}


def test_values_and_those_of_shuffled_answers():
    random = np.random.default_rng(0)
    truth, weights = random.integers(4, size=80), random.uniform(0.5, 3, 80)
    said = np.clip(truth + random.integers(-2, 2, size=80), 0, 3)
    found = graded(truth, said, weight=weights)
    expected = plain_figures(PLACES[truth], PLACES[said], weights)
    every_pair = np.repeat(PLACES[truth], 80), np.tile(PLACES[said], 80), np.outer(weights, weights).ravel()
    assert {name: found.metrics[name].value for name in expected} == approx(expected)
    assert {name: found.metrics[name].no_skill for name in expected} == approx(plain_figures(*every_pair), abs=1e-9)
    counted = found.overall.near, found.overall.too_high, found.overall.too_low
    assert counted == approx([weights.sum() * expected[name] for name in ("within_one", "too_high", "too_low")])


@pytest.mark.parametrize(("truth", "distance"), [(0, 4), (1, 3), (2, 2), (3, 4)])
def test_no_answer_is_the_farthest_grade_but_neither_high_nor_low(truth, distance):
    metrics = graded([truth, 0], [NO_ANSWER, 0]).metrics
    names = ("mean_absolute_error", "within_one", "too_high", "too_low")
    assert [metrics[name].value for name in names] == [distance / 2, 0.5, 0, 0]


def test_kappa_runs_from_minus_one_and_needs_some_spread():
    assert graded([0, 3], [3, 0]).metrics["quadratic_kappa"].value == -1
    assert graded([2, 2], [2, 2], weight=[0.1, 0.7]).metrics["quadratic_kappa"].why == "one_class"
