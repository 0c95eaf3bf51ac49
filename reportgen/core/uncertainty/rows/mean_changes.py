"""The paired change in a mean over cases."""

from scipy import special

from reportgen.core.data.moments import Moments
from reportgen.core.metrics.definition import Metric
from reportgen.core.result import Change
from reportgen.core.uncertainty.changes import tested
from reportgen.core.uncertainty.intervals import mean_interval, padded_means


def mean_change(metric: Metric, new: float, old: float, differences: Moments, ceiling: float) -> Change:
    """The interval of the mean of each case's difference, which lies within ± the range of one case's value.

    The p-value is twice the chance beyond 0 in the Beta behind either end, whichever is less.
    """
    widest = ceiling - metric.least
    low, high = mean_interval(differences, -widest, widest)
    lower, upper = padded_means(differences, -widest, widest)
    # No difference is 0.5 on the padded means' scale.
    at_most_zero = _beta_below_half(lower.mean, 1 - lower.mean, lower.variance)
    at_least_zero = _beta_below_half(1 - upper.mean, upper.mean, upper.variance)
    low, high = min(low, differences.mean), max(high, differences.mean)
    return tested(metric, new, old, low, high, 2 * min(at_most_zero, at_least_zero), "paired_means")


def _beta_below_half(mean: float, complement: float, variance: float) -> float:
    size = mean * complement / variance if variance else 0.0
    return float(special.betainc(size * mean, size * complement, 0.5)) if size > 0 else 1.0
