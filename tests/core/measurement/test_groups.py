"""A group's figures are those of its cases taken alone."""

import statistics

import numpy as np
import pytest
from pytest import approx

from tests.core.build import cases_of, column, ends, figures, folds, group_metrics, groups, metrics_named
from tests.core.references import clopper_pearson, near

RANDOM = np.random.default_rng(0)
TRUTH, GROUP = np.arange(100) % 2, np.repeat([2, 0, 3], [41, 30, 29])
SCORES = (RANDOM.random(100) + 0.4 * TRUTH) / 1.4
EXACT = ("accuracy", "recall", "roc_auc")


def model(rows=slice(None)):
    return cases_of(TRUTH[rows], SCORES[rows] > 0.5, scores=SCORES[rows])


def test_each_group_is_measured_alone_and_marked_if_small():
    found = groups(
        model(), column(GROUP), metrics_named(*EXACT), 30, [(metric, "*") for metric in metrics_named(*EXACT)]
    )
    assert [(name, one.cases, one.small) for name, one in found.items()] == [
        ("0", 30, False),
        ("2", 41, False),
        ("3", 29, True),
    ]
    for name, group in found.items():
        alone = figures(model(int(name) == GROUP), *EXACT)
        assert (group.metrics, group.per_class) == (alone.metrics, alone.per_class)
        assert group.per_class["1"].keys() >= {"recall", "roc_auc"}


def test_a_groups_fewer_draws_give_much_the_same_interval():
    group = groups(model(), column(GROUP), metrics_named("kappa", "roc_auc"), 30)["2"]
    assert ends(group.metrics["kappa"]) == near(*ends(figures(model(GROUP == 2), "kappa").metrics["kappa"]), within=0.1)
    assert group.per_class == {}


def test_groups_get_their_base_rate_and_selection_rate():
    found = groups(model(), column(GROUP), group_metrics(model(), [], []), 30)["2"].metrics
    for metric, marked in (("base_rate", TRUTH[:41]), ("selection_rate", SCORES[:41] > 0.5)):
        assert ends(found[metric]) == approx(clopper_pearson(marked.sum(), 41 - marked.sum()))


@pytest.mark.parametrize(("scores", "is_ranked"), [(None, False), (np.eye(20), True), (np.eye(21), False)])
def test_groups_get_the_cheap_the_usual_and_the_named_metrics(scores, is_ranked):
    cases = cases_of(np.arange(20 if scores is None else len(scores)), scores=scores)
    chosen = {metric.id for metric in group_metrics(cases, metrics_named(), ["mcc"])}
    assert chosen >= {"npv", "mcc", "balanced_accuracy", "macro_f1", "hamming_loss"}
    assert chosen >= {"micro_f1", "micro_precision", "micro_recall"}
    assert chosen & {"kappa", "log_loss", "roc_auc"} == ({"roc_auc"} if is_ranked else set())


def test_folds_spread_over_those_where_a_figure_is_defined():
    cases = cases_of([1, 1, 0, 1, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0])
    by_fold = groups(cases, column([0, 0, 0, 1, 1, 2, 2]), metrics_named("accuracy", "recall", "precision"), 1)
    found = folds(by_fold, ["accuracy", "recall", "precision", "roc_auc"])
    assert (found.groups, list(found.spread)) == (by_fold, ["accuracy", "recall"])
    for metric, values in (("accuracy", [2 / 3, 1 / 2, 1]), ("recall", [1 / 2, 0])):
        one = found.spread[metric]
        assert (one.folds, one.least, one.most) == (len(values), min(values), max(values))
        assert (one.mean, one.deviation) == approx((statistics.mean(values), statistics.stdev(values)))
