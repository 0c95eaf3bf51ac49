"""Changes in ROC AUC and in means of scores, between two releases that scored the same cases."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy.special import expit, ndtr, softmax

from tests.core.build import cases_of, changes_of_scores, ends, work_in_small_pieces
from tests.core.references import Z, effective_size, mean_change, placements


def two_models(positives, negatives=70, better=0.5):
    random, truth = np.random.default_rng(1), np.repeat([1, 0], [positives, negatives])
    old = random.normal(size=len(truth)) + truth
    new = old + 0.5 * random.normal(size=len(truth)) + better * truth
    return truth, expit(new.round(1) - 1), expit(old.round(1) - 1)


def changes(truth, new, old, *ids, **more):
    return changes_of_scores(cases_of(truth, scores=new, **more), cases_of(truth, scores=old, **more), *ids)


def delong(truly, new, old):
    """The two AUCs and the standard error of their difference, as in DeLong's covariance form."""
    placed = np.array([placements(truly, scores, np.ones(len(truly))) for scores in (new, old)])
    covariance = sum(np.cov(placed[:, side]) / side.sum() for side in (truly, ~truly))
    return *placed[:, truly].mean(1), np.sqrt([1, -1] @ covariance @ [1, -1])


def padded(change, error, pseudo):
    half = Z * np.hypot(error, pseudo) + pseudo
    return change - half, change + half


@pytest.mark.parametrize(("sizes", "better", "outcome"), [((30, 70), 0.9, "better"), ((80, 40), -0.6, "worse")])
def test_auc_has_delongs_p_value_from_thirty_cases_a_class(sizes, better, outcome):
    truth, new, old = two_models(*sizes, better)
    now, before, error = delong(truth == 1, new, old)
    found = changes(truth, new, old, "roc_auc")["roc_auc"]
    assert (found.new, found.old, found.p) == approx((now, before, 2 * ndtr(-abs(now - before) / error)))
    assert ends(found) == approx(padded(now - before, error, 0.25 / (min(sizes) + 1)))
    assert (found.method, found.outcome) == ("delong", outcome)


@pytest.mark.parametrize("positives", [2, 29])
def test_a_smaller_class_gets_a_whole_pseudo_case_in_the_p_value_too(positives):
    truth, new, old = two_models(positives, better=1.5)
    (now, before, error), pseudo = delong(truth == 1, new, old), 1 / (positives + 1)
    found = changes(truth, new, old, "roc_auc")["roc_auc"]
    assert found.p == approx(2 * ndtr(-max(abs(now - before) - pseudo, 0) / np.hypot(error, pseudo)))
    assert ends(found) == approx(np.clip(padded(now - before, error, pseudo), -1, 1))


def test_one_positive_case_rules_out_no_change():
    found = changes(*two_models(1), "roc_auc")["roc_auc"]
    assert (found.low, found.high, found.p) == (-1, 1, 1)


def test_the_same_ranking_still_has_width():
    truth, new, _ = two_models(40)
    found = changes(truth, new, new / 2, "roc_auc")["roc_auc"]
    assert (found.value, found.p, *ends(found)) == approx((0, 1, *padded(0, 0, 1 / 41)))


def test_a_p_value_under_five_percent_is_not_clear_while_the_interval_holds_zero():
    for better in (0.4, -0.4):
        truth, _, old = two_models(30)
        found = changes(truth, old + better / 40 * truth, old, "roc_auc", scale="other")["roc_auc"]
        assert found.p < 0.05 and found.low < 0 < found.high
        assert found.outcome == "unclear"


@pytest.mark.parametrize("size", [60, 240])
def test_the_mean_auc_of_several_classes_adds_each_cases_influences(size):
    random, truth = np.random.default_rng(2), np.arange(size) % 4 + 1
    weight, marks = random.uniform(1, 3, size), np.eye(5)[truth]
    new, old = (random.normal(size=(size, 5)) + skill * marks for skill in (2, 1))
    influences, moves, sizes = np.zeros(size), [], []
    for label in (1, 3, 4):
        truly = truth == label
        moved = placements(truly, new[:, label], weight) - placements(truly, old[:, label], weight)
        moves.append(np.average(moved[truly], weights=weight[truly]))
        for side in (truly, ~truly):
            sizes.append(effective_size(weight[side]))
            influences[side] += (moved[side] - moves[-1]) / weight[side].sum() * (sizes[-1] / (sizes[-1] - 1)) ** 0.5
    pseudo = (0.25 if min(sizes) >= 30 else 1) / (min(sizes) + 1) / 3
    found = changes(truth, new, old, "roc_auc", weight=weight, scale="other", background=2)["roc_auc"]
    assert ends(found) == approx(padded(np.mean(moves), np.linalg.norm(weight * influences) / 3, pseudo))


def test_columns_of_scores_are_matched_by_class():
    truth = np.arange(60) % 3
    scores = softmax(np.random.default_rng(3).normal(size=(60, 3)) + np.eye(3)[truth], axis=1)
    new = cases_of(truth, scores=scores)
    old = replace(new, scores=replace(new.scores, values=new.scores.values[::-1], of=(2, 1, 0)))
    assert [one.value for one in changes_of_scores(new, old, "roc_auc", "brier").values()] == approx([0, 0])


@pytest.mark.parametrize(("better", "worst_of"), [(1.5, None), (-1.5, None), (0.0, "new"), (0.0, "old")])
def test_means_change_by_their_differences_case_by_case(better, worst_of, monkeypatch):
    work_in_small_pieces(monkeypatch)
    truth, new, old = two_models(30, 30, better)
    if worst_of:
        {"new": new, "old": old}[worst_of][0] = 1e-4
    weight = np.linspace(1, 3, 60)
    found = changes(truth, new, old, "brier", "log_loss", weight=weight)
    errors = np.abs(truth - np.array([new, old]))
    losses = -np.log(1 - errors)
    assert found.keys() == {"brier", "log_loss"}
    for metric, values, worst in (("brier", errors**2, 1), ("log_loss", losses, max(losses.max(), np.log(61)))):
        one = found[metric]
        assert (one.new, one.old) == approx(np.average(values, axis=1, weights=weight))
        assert (*ends(one), one.p) == approx(mean_change(values[0] - values[1], weight, worst))


def test_only_cases_that_both_scored_are_compared_and_only_if_they_are_nine_in_ten():
    truth, new, old = two_models(30)
    new[:4], old[-6:] = np.nan, np.nan
    assert changes(truth, new, old, "roc_auc", "brier") == changes(
        truth[4:-6], new[4:-6], old[4:-6], "roc_auc", "brier"
    )
    new[4] = np.nan
    assert changes(truth, new, old, "roc_auc", "brier") == {}


def test_only_what_both_releases_support_is_compared():
    truth, new, old = two_models(30)
    ours = cases_of(truth, scores=new)
    for theirs, expected in (
        (cases_of(truth, scores=old, scale="other"), {"roc_auc"}),
        (cases_of(truth, scores=old, positive=0), set()),
        (cases_of(truth, truth), set()),
    ):
        assert changes_of_scores(ours, theirs).keys() == changes_of_scores(theirs, ours).keys() == expected
    assert changes(truth[:30], new[:30], old[:30], "roc_auc") == {}
