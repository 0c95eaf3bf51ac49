"""Each metric as scikit-learn or seqeval computes it. A test fails when one of ours is missing here."""

import warnings

import numpy as np
from seqeval import metrics as seqeval
from sklearn import metrics as sk

BETA, PREVALENCE = 2.0, 0.1
ASKED = {"beta": BETA, "prevalence": PREVALENCE}


def _averages(truth, said, weight, kinds, labels):
    found = {}
    for kind in kinds:
        options = {"average": kind, "sample_weight": weight, "zero_division": 0, "labels": labels}
        precision, recall, f1, _ = sk.precision_recall_fscore_support(truth, said, **options)
        f_beta = sk.fbeta_score(truth, said, beta=BETA, **options)
        found |= {f"{kind}_precision": precision, f"{kind}_recall": recall, f"{kind}_f1": f1, f"{kind}_f_beta": f_beta}
    return found


def of_class(truly, flagged, weight):
    options = {"sample_weight": weight, "zero_division": np.nan}
    recall, specificity = sk.recall_score(truly, flagged, **options), sk.recall_score(~truly, ~flagged, **options)
    return {
        "precision": sk.precision_score(truly, flagged, **options),
        "recall": recall,
        "f1": sk.f1_score(truly, flagged, **options),
        "f_beta": sk.fbeta_score(truly, flagged, beta=BETA, **options),
        "specificity": specificity,
        "npv": sk.precision_score(~truly, ~flagged, **options),
        "false_positive_rate": 1 - specificity,
        "false_negative_rate": 1 - recall,
    }


def of_labels(truth, said, weight, classes=None):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        true_classes = np.unique(truth)
        found = _averages(truth, said, weight, ("macro", "weighted", "micro"), true_classes) | {
            "no_answer_rate": np.average(said < 0, weights=weight),
            "accuracy": sk.accuracy_score(truth, said, sample_weight=weight),
            "balanced_accuracy": sk.balanced_accuracy_score(truth, said, sample_weight=weight),
            # scikit-learn gives 0 for this 0/0.
            "mcc": sk.matthews_corrcoef(truth, said, sample_weight=weight)
            if min(map(len, map(set, (truth, said)))) > 1
            else np.nan,
            "kappa": sk.cohen_kappa_score(truth, said, sample_weight=weight),
        }
        if classes == 2:
            found |= _averages(truth, said, weight, ["micro"], [0, 1])
        elif not np.isin(said, true_classes).any():
            found["micro_precision"] = np.nan  # scikit-learn gives 0 for this 0/0.
        if set(truth) == {0, 1} >= set(said):
            ratios = sk.class_likelihood_ratios(truth, said, sample_weight=weight)
            found |= dict(zip(("positive_likelihood_ratio", "negative_likelihood_ratio"), ratios, strict=True))
            weight = np.ones(len(truth)) if weight is None else weight
            restated = weight * np.where(
                truth, PREVALENCE / weight[truth == 1].sum(), (1 - PREVALENCE) / weight[truth == 0].sum()
            )
            there = of_class(truth == 1, said == 1, restated)
            found |= of_class(truth == 1, said == 1, weight) | {
                f"{m}_at_prevalence": there[m] for m in ("precision", "npv")
            }
    return found


def of_label_sets(truth, said, weight):
    occurring = np.flatnonzero(truth.any(0))
    return (
        _averages(truth, said, weight, ("macro", "weighted"), occurring)
        | _averages(truth, said, weight, ("micro", "samples"), None)
        | {
            "subset_accuracy": sk.accuracy_score(truth, said, sample_weight=weight),
            "hamming_loss": sk.hamming_loss(truth, said, sample_weight=weight),
        }
    )


def of_grades(truth, said, weight):
    """For whole numbers. Listing those that never occur keeps their neighbours two apart."""
    every = np.arange(min(*truth, *said), max(*truth, *said) + 1)
    return {
        "quadratic_kappa": sk.cohen_kappa_score(truth, said, labels=every, weights="quadratic", sample_weight=weight),
        "mean_absolute_error": sk.mean_absolute_error(truth, said, sample_weight=weight),
        "within_one": np.average(abs(said - truth) <= 1, weights=weight),
        "too_high": np.average(said > truth, weights=weight),
        "too_low": np.average(said < truth, weights=weight),
    }


def of_entities(truth, said):
    """From a list of tags for each sentence, in seqeval's default mode."""
    return {
        "entity_precision": seqeval.precision_score(truth, said),
        "entity_recall": seqeval.recall_score(truth, said),
        "entity_f1": seqeval.f1_score(truth, said),
    }


def of_entity_types(truth, said):
    rows = seqeval.classification_report(truth, said, output_dict=True, zero_division=0)
    return {
        name: {"precision": row["precision"], "recall": row["recall"], "f1": row["f1-score"]}
        for name, row in rows.items()
        if not name.endswith(" avg")
    }


def _calibration_error(stated, happened, weight):
    """scikit-learn has no ECE. These are the bins of its calibration_curve."""
    weight = np.ones(len(stated)) if weight is None else weight
    bins = np.searchsorted(np.linspace(0, 1, 11)[1:-1], stated)
    return sum(abs((weight * (happened - stated))[bins == place].sum()) for place in range(10)) / weight.sum()


def of_scores(truth, scores, weight):
    options = {"sample_weight": weight}
    found = {"log_loss": sk.log_loss(truth, scores, **options), "brier": sk.brier_score_loss(truth, scores, **options)}
    if scores.ndim == 1:
        marked, found["ece"] = truth, _calibration_error(scores, truth, weight)
        false_alarms, finds, _ = sk.roc_curve(truth, scores, **options)
        found |= {"ks": max(finds - false_alarms), "gini": 2 * sk.auc(false_alarms, finds) - 1}
    else:
        marked = np.eye(scores.shape[1], dtype=int)[truth]
        found["ece"] = _calibration_error(scores.max(1), scores.argmax(1) == truth, weight)
        found |= {
            f"top_{k}_accuracy": sk.top_k_accuracy_score(truth, scores, k=k, **options)
            for k in (2, 5)
            if k < scores.shape[1]
        }
    return found | {
        "roc_auc": sk.roc_auc_score(marked, scores, **options),
        "average_precision": sk.average_precision_score(marked, scores, **options),
    }


def of_confidence(confidence, is_right, least, weight):
    is_handled = confidence >= least
    weight = np.ones(len(confidence)) if weight is None else weight
    return {
        "automated_rate": np.average(is_handled, weights=weight),
        "automated_accuracy": np.average(is_right[is_handled], weights=weight[is_handled]),
    }
