"""Intervals for ranking metrics: of each class against the rest, and of the mean over classes."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reportgen.core.data.cases import Cases
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.score_kinds import OfRanking
from reportgen.core.result import Estimate, Metrics, undefined
from reportgen.core.uncertainty.interface import ScoreEstimates
from reportgen.core.uncertainty.intervals import (
    MOST_LEANING,
    SMALL_CLASS,
    TAIL,
    beta_quantile,
    bounded,
    padded_means,
    wilson,
    with_pseudo_case,
)
from reportgen.core.uncertainty.rows.ranked_class import RankedClass


def ranking_estimates(cases: Cases, metrics: Sequence[OfRanking]) -> ScoreEstimates:
    if not metrics:
        return ScoreEstimates()
    return _of_lone_score(cases, metrics) if cases.task.is_yes_or_no else _of_many_classes(cases, metrics)


def _of_lone_score(cases: Cases, metrics: Sequence[OfRanking]) -> ScoreEstimates:
    assert cases.scores
    (label,) = cases.scores.of
    ranking = Ranking.of(cases, label)
    estimates = _class_estimates(_ranked(ranking, metrics), metrics)
    return ScoreEstimates(estimates, {cases.classes[label]: estimates}, ranking)


def _of_many_classes(cases: Cases, metrics: Sequence[OfRanking]) -> ScoreEstimates:
    assert cases.scores
    per_class = {}
    averaged = []
    # Classes share their cases, so the variance of the mean AUC comes from each row's summed influence.
    influences = np.zeros(cases.mass.size)
    for label, scores in zip(cases.scores.of, cases.scores.values, strict=True):
        ranking = Ranking(scores, partial(cases.truly, label), cases.mass, cases.known(label))
        ranked = _ranked(ranking, metrics)
        per_class[cases.classes[label]] = _class_estimates(ranked, metrics)
        if ranked and label != cases.background:
            averaged.append(ranked)
            influences += _influence(cases, scores, label, ranking, ranked.negative_placements.mean)
    if not averaged:
        return ScoreEstimates(_class_estimates(None, metrics), per_class)
    auc_variance = float((cases.mass.squares * influences**2).sum()) / len(averaged) ** 2
    means = {metric.id: _mean_over_classes(metric, averaged, auc_variance) for metric in metrics}
    return ScoreEstimates(means, per_class)


def _ranked(ranking: Ranking, metrics: Sequence[OfRanking]) -> RankedClass | None:
    return RankedClass.of(ranking, metrics) if ranking.has_both_classes else None


def _influence(cases: Cases, scores: Floats, label: int, ranking: Ranking, auc: float) -> Floats:
    """What a unit of weight on each row adds to the class's AUC: (its placement - AUC) / the weight of its side."""
    truly = cases.truly(label)
    side_weights = np.where(truly, ranking.positives.weight, ranking.negatives.weight)
    influences: Floats = (ranking.placements(scores, truly) - auc) / side_weights
    known = cases.known(label)
    return influences if known is None else influences * known


def _no_skill(metric: OfRanking, base_rate: float) -> float | None:
    return metric.no_skill(base_rate) if metric.no_skill else None


def _wilson_on_its_range(metric: OfRanking, value: float, size: float) -> tuple[float, float]:
    width = metric.most - metric.least
    low, high = wilson((value - metric.least) / width, size)
    return metric.least + width * low, metric.least + width * high


def _class_estimates(ranked: RankedClass | None, metrics: Sequence[OfRanking]) -> Metrics:
    if ranked is None:
        return {metric.id: undefined(metric.why_undefined) for metric in metrics}
    return {metric.id: _class_estimate(metric, ranked) for metric in metrics}


def _class_estimate(metric: OfRanking, ranked: RankedClass) -> Estimate:
    """The AUC has a Beta matched to DeLong's variance, with the pseudo-case in the smaller class. Others, Wilson's."""
    no_skill = _no_skill(metric, ranked.base_rate)
    if metric.varies_as != "placement":
        value = min(ranked.means[metric.id].mean, metric.most)
        return bounded(value, *_wilson_on_its_range(metric, value, ranked.size_for(metric)), no_skill)
    smaller, larger = ranked.placements
    lower, upper = padded_means(smaller, 0, 1)
    low = float(beta_quantile(lower.mean, lower.variance + larger.variance, TAIL))
    high = float(beta_quantile(upper.mean, upper.variance + larger.variance, 1 - TAIL))
    return bounded(min(smaller.mean, 1.0), low, high, no_skill)


def _mean_over_classes(metric: OfRanking, classes: list[RankedClass], auc_variance: float) -> Estimate:
    """But for the AUC, a mean of k proportions: Wilson's with n = k² / Σ (1 / each class's n)."""
    values = np.array([ranked.means[metric.id].mean for ranked in classes])
    value = min(float(values.mean()), metric.most)
    no_skill = _no_skill(metric, float(np.mean([ranked.base_rate for ranked in classes])))
    sizes = np.array([ranked.placements[0].effective_size for ranked in classes])
    if np.mean(sizes < SMALL_CLASS) > MOST_LEANING:
        return Estimate(value, None, None, "small_classes", no_skill)
    if metric.varies_as == "placement":
        rarest = classes[int(sizes.argmin())]
        return bounded(value, *_mean_auc_interval(value, auc_variance, rarest, len(classes)), no_skill)
    size = len(classes) ** 2 / sum(1 / ranked.size_for(metric) for ranked in classes)
    low, high = _wilson_on_its_range(metric, value, size)
    if metric.varies_as == "precision":
        # Each positive counts itself among the flagged. That lifts a class's average precision by about
        # (1 - AP) / n, and averaging does not cancel it.
        low = max(low - float(np.mean((1 - values) / sizes)), 0)
    return bounded(value, low, high, no_skill)


def _mean_auc_interval(auc: float, variance: float, rarest: RankedClass, classes: int) -> tuple[float, float]:
    """A pseudo-case in the rarest class shifts the mean, and the square of that shift joins the variance."""
    placements = rarest.placements[0]

    def end(placement: float, level: float) -> float:
        shift = (with_pseudo_case(placements, placement).mean - placements.mean) / classes
        return float(beta_quantile(auc + shift, variance + shift**2, level))

    return end(0, TAIL), end(1, 1 - TAIL)
