"""The metrics that need scores, with their intervals and no-skill references."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy import special

from reportgen.core.data.cases import Cases, Scores
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import ratio
from reportgen.core.data.tally import CHUNK, Bools, Floats, Mass, chunks, tally, together
from reportgen.core.metrics.calibration import Calibration
from reportgen.core.metrics.catalogue import EVERY_METRIC, Metric, OfRanking, OfScores, top_k
from reportgen.core.metrics.label_metrics import MOST_LEANING, SMALL_CLASS
from reportgen.core.result import Estimate, Metrics, undefined
from reportgen.core.uncertainty.intervals import TAIL, Moments, beta_quantile, bounded, wilson

RANKING_METRICS = [metric for metric in EVERY_METRIC.values() if isinstance(metric, OfRanking)]


@dataclass(frozen=True)
class Ranked:
    """One class's ranking metrics as means over its positives, and DeLong's placements of its negatives."""

    means: dict[str, Moments]
    negatives: Moments
    base_rate: float
    precision_size: float
    """The number of plain cases whose proportion would be as uncertain as the average precision is."""

    @staticmethod
    def of(ranking: Ranking) -> "Ranked":
        means = {metric.id: Moments() for metric in RANKING_METRICS}
        first = second = pulled = pull_variance = 0.0
        for steps in ranking.steps():
            for metric in RANKING_METRICS:
                means[metric.id] += Moments.of(metric.compute(steps), steps.mass)
            # A negative's placement is a sum over the steps above it, so its moments are sums over steps too.
            through, rise = (part / ranking.positives.weight for part in (steps.totals.tp, steps.mass.weights))
            above, below, tied = through - rise, steps.negative_squares_below, steps.negative_squares_tied
            first += float((rise * (below + tied / 2)).sum())
            second += float((below * (through**2 - above**2) + tied * ((above + rise / 2) ** 2 - above**2)).sum())
            # Each negative lowers the precision at every step that it reaches.
            totals = steps.totals
            pull = steps.mass.weights / ranking.positives.weight * ratio(totals.tp, totals.predicted**2, 0.0)
            reach = pulled + np.cumsum(pull)
            pull_variance += float(((ranking.negatives.square - below) * pull * (2 * reach - pull)).sum())
            pulled = float(reach[-1])
        rest = ranking.negatives
        negatives = Moments(rest.weight, means["roc_auc"].mean * rest.weight, rest.square, first, second)
        precision = means["average_precision"]
        size = min(precision.effective_size, negatives.effective_size)
        if (extra := 1 - precision.square / precision.weight / (rest.square / rest.weight)) > 0:
            # Negatives that weigh more than positives add noise that the number of positives does not show.
            spread = max(precision.mean * (1 - precision.mean), 1e-12)
            size = 1 / (
                1 / size + extra * max(pull_variance / spread, rest.square / rest.weight / precision.weight / 4)
            )
        return Ranked(means, negatives, ranking.base_rate, size)

    @property
    def sides(self) -> list[Moments]:
        """The smaller class first."""
        return sorted([self.means["roc_auc"], self.negatives], key=lambda side: side.effective_size)

    def estimates(self) -> Metrics:
        smaller, larger = self.sides
        low, high = (
            float(beta_quantile(mean, variance + larger.variance, share))
            for (mean, variance), share in zip(smaller.ends(0, 1), (TAIL, 1 - TAIL), strict=True)
        )
        precision = self.means["average_precision"]
        value = min(precision.mean, 1.0)
        return {
            "roc_auc": bounded(min(smaller.mean, 1.0), low, high, 0.5),
            "average_precision": bounded(value, *wilson(value, self.precision_size), self.base_rate),
        }


def influence(cases: Cases, scores: Floats, label: int, ranking: Ranking, auc: float) -> Floats:
    """What a unit of weight on each row adds to the class's AUC."""
    truly = cases.truly(label)
    sizes = np.where(truly, ranking.positives.weight, ranking.negatives.weight)
    return np.asarray((ranking.placements(scores, truly) - auc) / sizes)


def _mean_over_classes(ranked: list[Ranked], auc_variance: float) -> Metrics:
    classes = len(ranked)
    auc, precision = (
        min(float(np.mean([r.means[m].mean for r in ranked])), 1.0) for m in ("roc_auc", "average_precision")
    )
    base_rate = float(np.mean([one.base_rate for one in ranked]))
    sizes = np.array([one.sides[0].effective_size for one in ranked])
    if np.mean(sizes < SMALL_CLASS) > MOST_LEANING:
        return {
            "roc_auc": Estimate(auc, None, None, "small_classes", 0.5),
            "average_precision": Estimate(precision, None, None, "small_classes", base_rate),
        }
    rarest = ranked[int(sizes.argmin())].sides[0]
    shifts = [(rarest.with_pseudo_case(value).mean - rarest.mean) / classes for value in (0, 1)]
    low, high = (
        float(beta_quantile(auc + shift, auc_variance + shift**2, share))
        for shift, share in zip(shifts, (TAIL, 1 - TAIL), strict=True)
    )
    least, most = wilson(precision, classes**2 / sum(1 / one.precision_size for one in ranked))
    # Each positive counts itself among the flagged. That lifts average precision, and averaging does not cancel it.
    lift = float(
        np.mean([(1 - r.means["average_precision"].mean) / size for r, size in zip(ranked, sizes, strict=True)])
    )
    return {
        "roc_auc": bounded(auc, low, high, 0.5),
        "average_precision": bounded(precision, max(least - lift, 0), most, base_rate),
    }


def _blocks(cases: Cases, scores: Scores) -> Iterator[tuple[Floats, Bools, Mass]]:
    for rows in chunks(cases.mass.size, max(1, CHUNK // 8 // len(scores.values))):
        values, truth = scores.values[:, rows], cases.truth[rows]
        if scores.scale == "confidence" and cases.prediction is not None:
            truly = (truth == cases.prediction[rows])[None]
        else:
            truly = truth == np.array(scores.of)[:, None]
        yield special.expit(values) if scores.scale == "logit" else values, truly, cases.mass.take(rows)


def averaged_metrics(cases: Cases, metrics: Iterable[Metric]) -> list[OfScores]:
    scores = cases.scores
    return [
        metric
        for metric in metrics
        if isinstance(metric, OfScores) and scores and scores.of and cases.task.name in metric.tasks
        if len(scores.of) >= metric.fewest_classes and not (metric.needs_probabilities and scores.scale == "other")
    ]


def case_values(metric: OfScores, cases: Cases) -> Iterator[tuple[Floats, Mass]]:
    assert cases.scores
    return ((metric.compute(values, truly), mass) for values, truly, mass in _blocks(cases, cases.scores))


def worst_value(metric: OfScores, cases: Cases, largest_seen: float) -> float:
    """Log loss has no bound. An honest model's worst loss in n cases is about log n, so allow for that or worse."""
    if metric.most == np.inf:
        return max(largest_seen, float(np.log(cases.mass.cases + 1)))
    return 1.0 if cases.task.is_yes_or_no else metric.most


def _mean_estimate(metric: OfScores, cases: Cases, scores: Scores, shares: Floats) -> Estimate:
    moments, largest = Moments(), 0.0
    for values, mass in case_values(metric, cases):
        moments, largest = moments + Moments.of(values, mass), max(largest, float(values.max()))
    # The reference gives every case the classes' shares of the test as its scores.
    labels, columns = np.flatnonzero(shares), np.array(scores.of)[:, None]
    constant = np.broadcast_to(shares[columns], (len(columns), len(labels)))
    no_skill = float((metric.compute(constant, labels == columns) * shares[labels]).sum())
    return moments.estimate(0, worst_value(metric, cases, largest), no_skill)


def _calibration(cases: Cases, scores: Scores) -> Calibration:
    calibration = Calibration()
    for values, truly, mass in _blocks(cases, scores):
        if len(values) == 1:
            calibration.add(values[0], truly[0].astype(float), mass)
        else:
            calibration.add(values.max(0), top_k(1, values, truly), mass)
    return calibration


def class_weights(cases: Cases) -> Floats:
    cells = tally([cases.truth], cases.mass)
    codes, weights = cells.keys[0], cells.mass.weights
    if cases.sets:
        rows, codes = cases.sets.members(codes)
        weights = weights[rows]
    return np.bincount(codes, weights, len(cases.classes)).astype(float)


@dataclass
class Scored:
    """`ranking` is kept for a lone score only, so that its curves need no second sort."""

    metrics: Metrics = field(default_factory=dict)
    per_class: dict[str, Metrics] = field(default_factory=dict)
    ranking: Ranking | None = None
    calibration: Calibration | None = None


def _rank_classes(cases: Cases, scores: Scores) -> Scored:
    scored, ranked = Scored(), []
    is_lone = cases.task.is_yes_or_no
    # Classes share their cases, so the variance of the mean AUC comes from each row's summed influence.
    influences = np.zeros(0 if is_lone else cases.mass.size)
    nothing = {metric.id: undefined(metric.why) for metric in RANKING_METRICS}
    for label, values in zip(scores.of, scores.values, strict=True):
        ranking = Ranking(values, partial(cases.truly, label), cases.mass)
        one = Ranked.of(ranking) if ranking.has_both_classes else None
        scored.per_class[cases.classes[label]] = one.estimates() if one else nothing
        if is_lone:
            scored.metrics, scored.ranking = dict(scored.per_class[cases.classes[label]]), ranking
        elif one and label != cases.background:
            ranked.append(one)
            influences += influence(cases, values, label, ranking, one.negatives.mean)
    if ranked:
        variance = float((cases.mass.squares * influences**2).sum()) / len(ranked) ** 2
        scored.metrics = _mean_over_classes(ranked, variance)
    scored.metrics = scored.metrics or dict(nothing)
    return scored


def _average_cases(cases: Cases, scores: Scores, wanted: list[Metric]) -> Scored:
    scored = Scored()
    if means := averaged_metrics(cases, wanted):
        weights = class_weights(cases)
        scored.metrics = {metric.id: _mean_estimate(metric, cases, scores, weights / weights.sum()) for metric in means}
    if scores.scale != "other" and any(metric.id == "ece" and cases.task.name in metric.tasks for metric in wanted):
        scored.calibration = _calibration(cases, scores)
        scored.metrics["ece"] = scored.calibration.error()
    return scored


def score_metrics(cases: Cases, metrics: Iterable[Metric]) -> Scored:
    cases, wanted = cases.scored(), list(metrics)
    scores = cases.scores
    if scores is None or not cases.mass.size:
        return Scored()
    is_ranked = scores.of and any(isinstance(metric, OfRanking) for metric in wanted)
    ranked, averaged = together(
        scores.values.size,
        partial(_rank_classes, cases, scores) if is_ranked else Scored,
        partial(_average_cases, cases, scores, wanted),
    )
    return Scored(ranked.metrics | averaged.metrics, ranked.per_class, ranked.ranking, averaged.calibration)
