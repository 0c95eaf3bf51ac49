"""The metrics of scores: how well they rank the cases, and how good they are as probabilities."""

from functools import partial

import numpy as np

from reportgen.core.data.tally import Bools, Floats
from reportgen.core.metrics.definition import PERCENTAGE, THREE_DECIMALS, Metric
from reportgen.core.metrics.score_kinds import CalibrationError, OfLoneScore, OfRanking, OfScores
from reportgen.core.metrics.shares import PRECISION

EPSILON = float(np.finfo(float).eps)


def _log_loss(probabilities: Floats, truly: Bools) -> Floats:
    """-log of the probability given to the true class."""
    is_lone_score = len(probabilities) == 1
    of_truth = np.abs(~truly[0] - probabilities[0]) if is_lone_score else probabilities.sum(0, where=truly)
    return np.asarray(-np.log(np.clip(of_truth, EPSILON, 1 - EPSILON)))


def _brier(probabilities: Floats, truly: Bools) -> Floats:
    """Σ over the scored classes of (probability - 1 if true)²."""
    return np.asarray(((probabilities - truly) ** 2).sum(0))


def in_top(k: int, scores: Floats, truly: Bools) -> Floats:
    """Whether the true class is among the k highest. Classes tied with it share the places that are left."""
    of_truth = scores.sum(0, where=truly)
    places_left = k - (scores > of_truth).sum(0)
    return np.asarray(np.clip(places_left / (scores == of_truth).sum(0), 0, 1))


# The chance that a positive outranks a negative, with ties counting half: the Mann-Whitney form of the area.
ROC_AUC = OfRanking(
    id="roc_auc",
    template="scores/roc_auc",
    compute=lambda steps: steps.placement,
    unit=THREE_DECIMALS,
    most=1.0,
    no_skill=lambda base_rate: 0.5,
    varies_as="placement",
    aliases=("auc", "auroc", "auc_roc", "roc_auc_score", "c_statistic"),
    watched_in_classes="roc_auc",
    depends_on=frozenset({"background", "true_classes"}),
)
# The mean precision at each positive's score, which is Σ (rise in recall) * precision, without interpolation.
AVERAGE_PRECISION = OfRanking(
    id="average_precision",
    template="scores/average_precision",
    compute=lambda steps: PRECISION.compute(steps.totals),
    unit=PERCENTAGE,
    most=1.0,
    no_skill=lambda base_rate: base_rate,
    varies_as="precision",
    aliases=("ap", "auprc", "pr_auc", "auc_pr"),
)
GINI = OfLoneScore(
    id="gini", template="scores/gini", unit=THREE_DECIMALS, least=-1.0, most=1.0, aliases=("somers_d", "accuracy_ratio")
)
KS = OfLoneScore(
    id="ks",
    template="scores/ks",
    unit=THREE_DECIMALS,
    most=1.0,
    aliases=("ks_statistic", "kolmogorov_smirnov"),
    in_groups=False,
)
LOG_LOSS = OfScores(
    id="log_loss",
    template="scores/log_loss",
    compute=_log_loss,
    unit=THREE_DECIMALS,
    most=np.inf,
    higher_is_better=False,
    aliases=("cross_entropy", "nll"),
    in_groups=False,
)
BRIER = OfScores(
    id="brier",
    template="scores/brier",
    compute=_brier,
    unit=THREE_DECIMALS,
    most=2,
    most_of_a_lone_score=1.0,
    higher_is_better=False,
    aliases=("brier_score",),
    in_groups=False,
)
ECE = CalibrationError(
    id="ece",
    template="scores/ece",
    unit=PERCENTAGE,
    most=1.0,
    higher_is_better=False,
    family="one_label",
    aliases=("calibration_error", "expected_calibration_error"),
    in_groups=False,
    depends_on=frozenset({"positive"}),
)
PSI = Metric(
    id="psi",
    template="scores/psi",
    unit=THREE_DECIMALS,
    most=np.inf,
    higher_is_better=False,
    aliases=("population_stability_index",),
    why_undefined="no_reference",
    in_groups=False,
    describes_cases=True,
    needs_truth=False,
)


def top_k_accuracy(k: int) -> OfScores:
    return OfScores(
        id=f"top_{k}_accuracy",
        template="scores/top",
        compute=partial(in_top, k),
        unit=PERCENTAGE,
        most=1.0,
        rank=k,
        family="many_classes",
        needs_probabilities=False,
        fewest_classes=k + 1,
        aliases=(f"top_{k}",),
        in_groups=False,
        watched_in_classes="recall",
    )
