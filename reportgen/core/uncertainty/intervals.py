"""95% intervals. Each end is computed with one added pseudo-case, the least favourable for that end."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.core.data.table import Table, Totals, ratio
from reportgen.core.data.tally import Floats, Mass, chunks
from reportgen.core.result import Estimate

TAIL = 0.025
Z = 1.959963984540054
SEED = 20270102
ENOUGH_FOR_PERCENTILES = 1000


def bounded(value: float, low: float, high: float, no_skill: float | None = None) -> Estimate:
    """An interval always holds its estimate."""
    reference = None if no_skill is None or not np.isfinite(no_skill) else float(no_skill)
    return Estimate(float(value), float(min(low, value)), float(max(high, value)), no_skill=reference)


def beta_quantile(mean: Floats | float, variance: Floats | float, share: float) -> Floats:
    """A quantile of the Beta with this mean whose variance is that of a proportion of mean(1-mean)/variance cases."""
    mean = np.clip(mean, 0.0, 1.0)
    size = ratio(mean * (1 - mean), variance, 0.0)
    return np.where(size > 0, special.betaincinv(size * mean, size * (1 - mean), share), mean)


def share_end(top: Floats, rest: Floats, top_square: Floats, rest_square: Floats, share: float) -> Floats:
    """With unit weights and the pseudo-case added by the caller, this is exactly Clopper-Pearson."""
    total = top + rest
    mean = ratio(top, total)
    return beta_quantile(mean, ratio((1 - mean) ** 2 * top_square + mean**2 * rest_square, total**2), share)


def wilson(share: float, size: float) -> tuple[float, float]:
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    half = Z * (max(share * (1 - share), 0) / size + (Z / (2 * size)) ** 2) ** 0.5 / (1 + Z**2 / size)
    return max(centre - half, 0.0), min(centre + half, 1.0)


@dataclass(frozen=True)
class Moments:
    """Sums of w, wx, w², w²x and w²x²: enough for a weighted mean and its variance, and they add across chunks."""

    weight: float = 0.0
    first: float = 0.0
    square: float = 0.0
    square_first: float = 0.0
    square_second: float = 0.0

    @staticmethod
    def of(values: Floats, mass: Mass) -> "Moments":
        if mass.is_plain:
            total = float(values.sum())
            return Moments(mass.size, total, mass.size, total, float(np.square(values).sum()))
        weights, squares = mass.weights, mass.squares
        # Sums of products, not dot products: BLAS would start threads and add in an order of its own.
        scaled = squares * values
        parts = (weights, weights * values, squares, scaled, scaled * values)
        return Moments(*(float(part.sum()) for part in parts))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def mean(self) -> float:
        return self.first / self.weight

    @property
    def variance(self) -> float:
        """Of the mean."""
        scatter = self.square_second - 2 * self.mean * self.square_first + self.mean**2 * self.square
        return max(scatter, 0.0) / self.weight**2

    @property
    def effective_size(self) -> float:
        return self.weight**2 / self.square

    def with_pseudo_case(self, value: float) -> "Moments":
        w = self.square / self.weight
        return self + Moments(w, w * value, w * w, w * w * value, (w * value) ** 2)

    def ends(self, least: float, most: float) -> Iterator[tuple[float, float]]:
        """The mean and variance behind each end, on a scale where the values run from 0 to 1."""
        for value in (least, most):
            padded = self.with_pseudo_case(value)
            yield (padded.mean - least) / (most - least), padded.variance / (most - least) ** 2

    def estimate(self, least: float, most: float, no_skill: float | None = None) -> Estimate:
        low, high = (
            least + (most - least) * float(beta_quantile(mean, variance, share))
            for (mean, variance), share in zip(self.ends(least, most), (TAIL, 1 - TAIL), strict=True)
        )
        return bounded(self.mean, low, high, no_skill)


@dataclass(frozen=True)
class Draws:
    """Plausible other tests: each cell's weight drawn from a Gamma, once for all the tables that share the cells."""

    totals: list[Totals]
    pseudo: Floats

    @staticmethod
    def of(*tables: Table, effort: float = 1.0) -> "Draws":
        mass, work = tables[0].mass, tables[0].work
        number = int(np.clip(4e6 * effort / work, 200, 10_000 * max(effort, 0.2)))
        random = np.random.default_rng(SEED)
        shape, scale = mass.weights**2 / mass.squares, mass.squares / mass.weights
        blocks = []
        for rows in chunks(number, max(1, 2_000_000 // work)):
            weights = random.standard_gamma(shape, (rows.stop - rows.start, mass.size)) * scale
            blocks.append([table.add_up(weights) for table in tables])
        stacked = [Totals.stacked(parts) for parts in zip(*blocks, strict=True)]
        return Draws(stacked, random.standard_exponential((number, 1)))


def draw_quantile(draws: Floats, share: float) -> Floats:
    """Along the first axis. Only large tables get few draws, and there mean and spread give steadier ends."""
    if len(draws) >= ENOUGH_FOR_PERCENTILES:
        return np.asarray(np.quantile(draws, share, axis=0))
    return np.asarray(draws.mean(0) + special.stdtrit(len(draws) - 1, share) * draws.std(0, ddof=1))


def share_at_most_zero(draws: Floats) -> Floats:
    """Along the first axis. Where too few draws reach zero to count them, the normal tail stands in."""
    normal: Floats = special.ndtr(-ratio(draws.mean(0), draws.std(0), 0.0))
    if len(draws) < ENOUGH_FOR_PERCENTILES:
        return np.asarray(np.where(draws.std(0) > 0, normal, draws[0] <= 0))
    reached = (draws <= 0).sum(0)
    return np.asarray(np.where(reached >= 10, reached / len(draws), np.minimum(normal, 10 / len(draws))))
