"""Intervals for the metrics of scores: means over cases and calibration here, and rankings beside them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.cases import Cases
from reportgen.core.data.moments import Moments
from reportgen.core.data.tally import Floats
from reportgen.core.data.threads import in_parallel
from reportgen.core.metrics.calibration import BINS, Calibration
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.score_kinds import CalibrationError, OfRanking, OfScores
from reportgen.core.result import CalibrationBin, Estimate, Metrics
from reportgen.core.uncertainty.interface import ScoreEstimates
from reportgen.core.uncertainty.intervals import SEED, TAIL, Z, bounded, mean_estimate
from reportgen.core.uncertainty.rows.rankings import ranking_estimates

NOISE_DRAWS = 4000
CLEARLY_OFF = 3
"""In standard deviations of a bin's gap."""


def score_estimates(cases: Cases, metrics: Sequence[Metric]) -> ScoreEstimates:
    if cases.scores is None or not cases.mass.size:
        return ScoreEstimates()
    wanted = [metric for metric in metrics if metric.applies_to(cases)]
    ranked, unranked = in_parallel(
        cases.scores.values.size,
        partial(ranking_estimates, cases, [metric for metric in wanted if isinstance(metric, OfRanking)]),
        partial(_without_sorting, cases, wanted),
    )
    return ScoreEstimates(ranked.metrics | unranked.metrics, ranked.per_class, ranked.ranking, unranked.calibration)


def _without_sorting(cases: Cases, metrics: Sequence[Metric]) -> ScoreEstimates:
    means = _means(cases, [metric for metric in metrics if isinstance(metric, OfScores)])
    error = next((metric for metric in metrics if isinstance(metric, CalibrationError)), None)
    if error is None:
        return ScoreEstimates(means)
    calibration = Calibration.of(cases)
    return ScoreEstimates(means | {error.id: _calibration_error(calibration)}, calibration=_bins(calibration))


def _means(cases: Cases, metrics: Sequence[OfScores]) -> Metrics:
    if not metrics:
        return {}
    weights = cases.class_weights()
    return {metric.id: _mean(metric, cases, weights / weights.sum()) for metric in metrics}


def _mean(metric: OfScores, cases: Cases, class_shares: Floats) -> Estimate:
    moments = Moments()
    largest = 0.0
    for values, mass in metric.case_values(cases):
        moments += Moments.of(values, mass)
        largest = max(largest, float(values.max()))
    return mean_estimate(moments, metric.least, metric.ceiling(cases, largest), metric.no_skill(cases, class_shares))


def _bins(sums: Calibration) -> list[CalibrationBin]:
    """What happened in a bin is a mean over its cases."""
    bins = []
    for index in np.flatnonzero(sums.cases):
        outcomes = Moments(*(float(column[index]) for column in (sums.w, sums.wy, sums.ww, sums.wwy, sums.wwyy)))
        stated = float(sums.wp[index] / sums.w[index])
        bins.append(CalibrationBin(round(sums.cases[index]), stated, mean_estimate(outcomes, 0, 1)))
    return bins


def _calibration_error(sums: Calibration) -> Estimate:
    """ECE = Σ |a bin's gap| / Σw, where each gap has normal noise.

    A gap's variance is the scatter of w (y - p) in its bin, or Σw² p (1 - p) if that is more. Noise in a bin that is
    clearly off may go either way. In any other it can only add to the error, so the low end takes off a simulated
    quantile of what it adds. The high end adds 1.96 standard deviations of the sum.
    """
    gaps = sums.gaps
    total = sums.w.sum()
    seen_scatter = sums.wwyy - 2 * sums.wwpy + sums.wwpp - ratio(gaps**2 * sums.ww, sums.w**2, 0.0)
    stated_scatter = np.maximum(sums.wwp - sums.wwpp, 0)
    deviations = np.sqrt(np.maximum(seen_scatter, stated_scatter))
    noise = np.random.default_rng(SEED).standard_normal((NOISE_DRAWS, BINS)) * deviations
    added = np.where(gaps > CLEARLY_OFF * deviations, noise, np.abs(noise)).sum(1)
    # Scores of exactly 0 and 1 that were all right show no scatter. One pseudo-case sets the least margin.
    least_margin = -np.log(TAIL) * sums.ww.sum() / total
    down = max(np.quantile(added, 1 - TAIL), least_margin)
    up = max(Z * np.sqrt((deviations**2).sum()), least_margin)
    return bounded(gaps.sum() / total, max(gaps.sum() - down, 0) / total, min((gaps.sum() + up) / total, 1), 0.0)
