"""Each metric's direction and range, held to what a good and a bad model get."""

import numpy as np
import pytest
from scipy.special import softmax

from tests.core.build import cases_of, catalogue, figures, metric_named, metrics_named, of_label_sets


def model(task, skill):
    random = np.random.default_rng(0)
    if task == "multilabel":
        truth = random.random((80, 3)) < 0.5
        scores = random.normal(size=truth.shape) + skill * (truth - 0.5)
        return of_label_sets(truth, scores > 0, scores=scores, scale="logit")[0]
    truth = np.arange(120) % (2 if task == "binary" else 6)
    scores = softmax(2 * (random.normal(size=(120, truth.max() + 1)) + skill * np.eye(truth.max() + 1)[truth]), axis=1)
    return cases_of(truth, scores.argmax(1), scores=scores[:, 1] if task == "binary" else scores)


@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel"])
def test_a_better_model_moves_each_metric_its_stated_way_within_its_range(task):
    good, bad = (figures(model(task, skill)).metrics for skill in (2, -2))
    for metric in metrics_named(*good):
        ours, theirs = good[metric.id], bad[metric.id]
        assert (ours.value > theirs.value) is metric.higher_is_better is metric_named(metric.id).higher_is_better, (
            metric.id
        )
        for one in (ours, theirs):
            assert metric.least <= one.low <= one.high <= metric.most, metric.id


def test_ranges_are_the_textbook_ones():
    ranges = {metric.id: (metric.least, metric.most) for metric in metrics_named()}
    assert {name: own for name, own in ranges.items() if own != (0, 1)} == {
        "mcc": (-1, 1),
        "gini": (-1, 1),
        "kappa": (-1, 1),
        "quadratic_kappa": (-1, 1),
        "mean_absolute_error": (0, np.inf),
        "positive_likelihood_ratio": (0, np.inf),
        "negative_likelihood_ratio": (0, np.inf),
        "log_loss": (0, np.inf),
        "brier": (0, 2),
    }


def test_f_beta_and_restated_figures_exist_only_when_asked_for():
    assert catalogue(beta=3.0).keys() - catalogue().keys() == {
        f"{kind}f_beta" for kind in ("", "macro_", "weighted_", "micro_", "samples_")
    }
    assert catalogue(prevalence=0.1).keys() - catalogue().keys() == {"precision_at_prevalence", "npv_at_prevalence"}


def test_label_sets_get_only_ranking_metrics_from_their_scores():
    of_scores = "roc_auc average_precision log_loss brier ece top_2_accuracy top_5_accuracy"
    assert figures(model("multilabel", 1), *of_scores.split()).metrics.keys() == {"roc_auc", "average_precision"}


@pytest.mark.parametrize(
    ("metric", "aliases"),
    [
        ("macro_recall", {"macro_sensitivity", "sensitivity_macro", "recall_macro"}),
        ("samples_f_beta", {"samples_f_beta_score", "f_beta_samples"}),
        ("precision_at_prevalence", {"ppv_at_prevalence"}),
        ("subset_accuracy", {"exact_match"}),
        ("npv", {"negative_predictive_value"}),
        ("positive_likelihood_ratio", {"plr"}),
    ],
)
def test_metrics_have_their_usual_names(metric, aliases):
    assert aliases <= set(*(one.aliases for one in metrics_named(metric)))


@pytest.mark.parametrize(
    ("metric", "choices"),
    [
        ("f_beta", {"beta"}),
        ("npv_at_prevalence", {"prevalence"}),
        ("macro_f_beta", {"beta", "background", "true_classes"}),
        ("weighted_recall", {"background", "true_classes"}),
        ("micro_f1", {"background"}),
        ("samples_f1", set()),
    ],
)
def test_a_metric_names_the_choices_that_change_its_meaning(metric, choices):
    assert [one.depends_on for one in metrics_named(metric)] == [choices]


def test_an_average_or_restatement_takes_withheld_answers_as_its_metric_does():
    found = metrics_named("macro_recall", "micro_precision", "weighted_f1", "precision_at_prevalence")
    assert [metric.withholding for metric in found] == ["hurts", "is_free", "may_help", "is_free"]
