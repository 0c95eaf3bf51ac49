"""How much a figure owes to each cluster, and the interval or test that follows.

The variance v of a figure p is the sum of the squares of its moves as each cluster is left out in turn. Its interval is
Clopper-Pearson's for p on n = p (1 - p) / v cases, with n shrunk by (1.96 / t)² because v is itself an estimate (Korn
and Graubard, Survey Methodology 24, 1998).

A few clusters often hold none of the rare, large values that a mean owes much to, and v is then far too small. So the
interval also allows for a pseudo-cluster, as one for rows does for a pseudo-case.
"""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy import special

from reportgen.core.data.arithmetic import ratio, summed_by
from reportgen.core.data.tally import Codes, Floats
from reportgen.core.metrics.definition import Metric
from reportgen.core.result import Change, Estimate
from reportgen.core.uncertainty.changes import tested
from reportgen.core.uncertainty.intervals import TAIL, Z, beta_quantile
from reportgen.core.uncertainty.rows.score_changes import MILD_PSEUDO_CASE

NO_VARIANCE = 1e-20
FEWEST_DEGREES = 0.5


class Spread(Struct, frozen=True):
    """The first axis of `moves` is the cluster. Any other is that of several figures, such as one for each class."""

    moves: Floats
    """The figure less its value without that cluster. NaN where it has none then."""
    clusters: Floats
    """The number of equal clusters that would say as much as those that the figure rests on."""
    unseen: float = 0.0
    """The weight of the pseudo-cluster over that of the test. Counts need none: Clopper-Pearson has its own."""
    ceiling: float = math.inf
    """For a mean, the most that a cluster could plausibly get."""

    @property
    def variance(self) -> Floats:
        return np.asarray(np.square(self.moves).sum(0))

    @property
    def degrees(self) -> Floats:
        """Satterthwaite's degrees of freedom for the variance: about twice the clusters that make most of it."""
        unevenness = np.square(np.square(self.moves)).sum(0) - self.variance**2 / len(self.moves)
        by_moves = ratio(2 * self.variance**2, unevenness, np.inf)
        return np.maximum(np.minimum(by_moves, self.clusters - 1), FEWEST_DEGREES)

    def of_change_from(self, old: "Spread") -> "Spread":
        clusters = np.minimum(self.clusters, old.clusters)
        return Spread(self.moves - old.moves, clusters, max(self.unseen, old.unseen), max(self.ceiling, old.ceiling))

    def only(self, index: int) -> "Spread":
        return Spread(self.moves[:, index], np.asarray(self.clusters[index]))

    def as_column(self) -> "Spread":
        return replace(self, moves=self.moves[:, None])


class ClusteredValues(Struct, frozen=True):
    """One entry for each row, or for each set of like rows in a cluster."""

    clusters: Codes
    values: Floats
    weights: Floats
    squares: Floats
    """Of the weights of its cases, summed."""

    @property
    def alikeness(self) -> float:
        """The intraclass correlation, from 0 to 1. Where nothing shows that a cluster's rows differ, 1."""
        within = self._scatter_within(self.clusters)
        overall = self._scatter_within(np.zeros_like(self.clusters))
        return max(1 - within / overall, 0.0) if overall > NO_VARIANCE else 1.0

    @property
    def unseen(self) -> float:
        """The pseudo-cluster grows from one typical case to one typical cluster as the rows of each grow alike."""
        of_cases = self.squares.sum()
        of_clusters = np.square(summed_by(self.clusters, self.weights)).sum()
        return float(ratio(of_cases + self.alikeness * (of_clusters - of_cases), self.weights.sum() ** 2, 0.0))

    def _scatter_within(self, sets: Codes) -> float:
        """An unbiased variance about the mean of each set."""
        sizes = summed_by(sets, self.weights)
        means = ratio(summed_by(sets, self.weights * self.values), sizes, 0.0)
        freedom = (sizes - ratio(summed_by(sets, self.squares), sizes, 0.0)).sum()
        scatter = (self.weights * np.square(self.values - means[sets])).sum()
        return float(scatter / freedom) if freedom > sizes.sum() * 1e-12 else 0.0


def effective_clusters(sizes: Floats) -> Floats:
    """Kish's (Σ size)² / Σ size², along the first axis."""
    return ratio(sizes.sum(0) ** 2, np.square(sizes).sum(0), 0.0)


def of_a_mean(totals: Floats, sizes: Floats) -> Spread:
    """From each cluster's sum of weighted values, and its sum of weights."""
    mean = ratio(totals.sum(0), sizes.sum(0))
    return Spread(ratio(totals - mean * sizes, without(sizes.sum(0), sizes)), effective_clusters(sizes))


def without(whole: Floats, parts: Floats) -> Floats:
    """Fractional weights would leave rounding dust where one cluster holds the whole."""
    return np.where(whole - parts > whole * 1e-12, whole - parts, 0.0)


def _shrinkage(degrees: Floats, tail: float) -> Floats:
    return np.asarray((special.ndtri(tail) / special.stdtrit(np.maximum(degrees, FEWEST_DEGREES), tail)) ** 2)


def _effective_size(share: Floats, variance: Floats, spread: Spread, tail: float) -> Floats:
    """However doubtful the variance, a cluster says as much as one case. Without any variance, it says no more."""
    seen = np.where(variance > NO_VARIANCE, ratio(share * (1 - share), variance, 0.0), spread.clusters)
    at_least = np.minimum(seen, spread.clusters) * _shrinkage(spread.clusters - 1, tail)
    size = np.maximum(seen * _shrinkage(spread.degrees, tail), at_least)
    return np.where(np.isnan(variance), 0.0, size)


def _clopper_pearson(share: Floats, size: Floats, tail: float) -> tuple[Floats, Floats]:
    hits, others = share * size, (1 - share) * size
    low = np.where(hits > 0, special.betaincinv(hits, others + 1, tail), 0.0)
    return low, np.where(others > 0, special.betaincinv(hits + 1, others, 1 - tail), 1.0)


def _with_pseudo_cluster(share: Floats, variance: Floats, unseen: float, value: float, level: float) -> Floats:
    """A quantile of the Beta matched to the mean and variance, with one more cluster of that value."""
    mean = (share + unseen * value) / (1 + unseen)
    return beta_quantile(mean, (variance + (unseen * (value - mean)) ** 2) / (1 + unseen) ** 2, level)


def _share_bounds(share: Floats, variance: Floats, spread: Spread, tail: float) -> tuple[Floats, Floats]:
    low, high = _clopper_pearson(share, _effective_size(share, variance, spread, tail), tail)
    if not spread.unseen:
        return low, high
    padded_low = _with_pseudo_cluster(share, variance, spread.unseen, 0, tail)
    padded_high = _with_pseudo_cluster(share, variance, spread.unseen, 1, 1 - tail)
    return np.fmin(low, padded_low), np.fmax(high, padded_high)


def bounds(values: Floats, spread: Spread, least: float, most: float, tail: float = TAIL) -> tuple[Floats, Floats]:
    """A figure is first put on a scale from 0 to 1: as x / (1 + x), if it has no upper bound."""
    above = np.maximum(values - least, 0)
    if math.isfinite(most):
        share, slope = np.minimum(above / (most - least), 1), np.asarray(1 / (most - least))
    else:
        share, slope = above / (1 + above), 1 / (1 + above) ** 2
    low, high = _share_bounds(share, spread.variance * slope**2, spread, tail)
    if math.isfinite(most):
        return least + low * (most - least), least + high * (most - least)
    return least + ratio(low, 1 - low), least + ratio(high, 1 - high, np.inf)


def widened(estimates: list[Estimate], spread: Spread, least: float, most: float) -> list[Estimate]:
    """Each also keeps the interval that it has for independent rows, so clusters never narrow one."""
    values = np.array([estimate.value for estimate in estimates], float)
    lows, highs = (ends.tolist() for ends in bounds(values, spread, least, most))
    return list(map(_covering, estimates, lows, highs))


def _covering(estimate: Estimate, low: float, high: float) -> Estimate:
    if estimate.low is None or estimate.high is None:
        return estimate
    if not math.isfinite(high):
        return replace(estimate, low=None, high=None, why="few_clusters")
    return replace(estimate, low=min(estimate.low, low), high=max(estimate.high, high))


def _margin_of_change(error: float, degrees: float, shift: float) -> float:
    """Student's, or that with a pseudo-cluster which shifts the change. Both guard against too small an error."""
    return max(-float(special.stdtrit(degrees, TAIL)) * error, Z * math.hypot(error, shift) + shift)


def widened_change(metric: Metric, change: Change, spread: Spread) -> Change:
    """A t test on the moves. Where no cluster moves the change, one more that did could lie beyond the test."""
    if change.value is None or change.low is None or change.high is None or change.p is None:
        return change
    assert change.new is not None and change.old is not None
    most = min(metric.most, spread.ceiling)
    widest = most - metric.least if math.isfinite(most) else max(change.new, change.old)
    variance, degrees = float(spread.variance), float(spread.degrees)
    if math.isnan(variance):
        return replace(change, low=None, high=None, p=None, outcome="unclear", method="none", why="few_clusters")
    if variance > NO_VARIANCE:
        margin = _margin_of_change(variance**0.5, degrees, MILD_PSEUDO_CASE * widest * spread.unseen)
        p = 2 * float(special.stdtr(degrees, -abs(change.value) / variance**0.5))
    else:
        margin = widest * (1 - TAIL ** (1 / float(spread.clusters)))
        p = 2 * 0.5 ** float(spread.clusters) if change.value else 1.0  # A sign test: all clusters moved alike.
    reach = metric.most - metric.least
    low, high = max(min(change.low, change.value - margin), -reach), min(max(change.high, change.value + margin), reach)
    return tested(metric, change.new, change.old, low, high, max(change.p, p), "clusters")
