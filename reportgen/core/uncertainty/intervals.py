"""Formulas for 95% intervals.

Textbook intervals cover too seldom in small or nearly perfect tests. So most ends are computed with a pseudo-case:
one added case, the least favourable for that end.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.moments import Moments
from reportgen.core.data.tally import Floats
from reportgen.core.result import Estimate

TAIL = 0.025
Z = 1.959963984540054
SEED = 20270102
SMALL_CLASS = 10
MOST_LEANING = 0.1
"""An average gets no interval when more than this share of it comes from small classes."""


def bounded(value: float, low: float, high: float, no_skill: float | None = None) -> Estimate:
    """An interval always holds its estimate."""
    reference = None if no_skill is None or not math.isfinite(no_skill) else float(no_skill)
    return Estimate(float(value), float(min(low, value)), float(max(high, value)), no_skill=reference)


def beta_quantile(mean: Floats | float, variance: Floats | float, level: float) -> Floats:
    """A quantile of Beta(n m, n (1 - m)), where n = m (1 - m) / variance is the size of as uncertain a proportion."""
    mean = np.clip(mean, 0.0, 1.0)
    size = ratio(mean * (1 - mean), variance, 0.0)
    return np.where(size > 0, special.betaincinv(size * mean, size * (1 - mean), level), mean)


def proportion_quantile(top: Floats, rest: Floats, top_square: Floats, rest_square: Floats, level: float) -> Floats:
    """For m = top / (top + rest), whose variance is ((1 - m)² top_square + m² rest_square) / (top + rest)².

    With unit weights this is Beta(top, rest). With a pseudo-case added by the caller, that is exactly Clopper-Pearson.
    """
    total = top + rest
    mean = ratio(top, total)
    return beta_quantile(mean, ratio((1 - mean) ** 2 * top_square + mean**2 * rest_square, total**2), level)


def wilson(share: float, size: float) -> tuple[float, float]:
    """Wilson's score interval: (p + z²/2n ± z √(p (1 - p)/n + z²/4n²)) / (1 + z²/n)."""
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    half = Z * (max(share * (1 - share), 0) / size + (Z / (2 * size)) ** 2) ** 0.5 / (1 + Z**2 / size)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def with_pseudo_case(moments: Moments, value: float) -> Moments:
    """The added case has the typical weight, Σw² / Σw."""
    w = moments.square / moments.weight
    return moments + Moments(w, w * value, w * w, w * w * value, (w * value) ** 2)


class Padded(NamedTuple):
    """A mean with one pseudo-case, on a scale where values run from 0 to 1."""

    mean: float
    variance: float


def padded_means(moments: Moments, least: float, most: float) -> tuple[Padded, Padded]:
    """What lies behind each end of a mean's interval: it with one more case of the least value, and of the most."""

    def padded(value: float) -> Padded:
        sums = with_pseudo_case(moments, value)
        return Padded((sums.mean - least) / (most - least), sums.variance / (most - least) ** 2)

    return padded(least), padded(most)


def mean_interval(moments: Moments, least: float, most: float) -> tuple[float, float]:
    """Each end is a quantile of the Beta matched to its padded mean. For 0s and 1s that is Clopper-Pearson."""
    lower, upper = padded_means(moments, least, most)
    low = float(beta_quantile(lower.mean, lower.variance, TAIL))
    high = float(beta_quantile(upper.mean, upper.variance, 1 - TAIL))
    return least + (most - least) * low, least + (most - least) * high


def mean_estimate(moments: Moments, least: float, most: float, no_skill: float | None = None) -> Estimate:
    return bounded(moments.mean, *mean_interval(moments, least, most), no_skill)
