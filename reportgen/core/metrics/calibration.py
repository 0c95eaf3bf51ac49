"""Stated probabilities against what happened, in ten bins of equal width."""

import numpy as np

from reportgen.core.data.table import ratio
from reportgen.core.data.tally import Floats, Mass
from reportgen.core.result import CalibrationBin, Estimate
from reportgen.core.uncertainty.intervals import SEED, TAIL, Moments, Z, bounded

BINS = 10


class Calibration:
    def __init__(self) -> None:
        # By bin, with p stated and y seen: the cases; w, wp and wy; then w² times 1, p, y, p², py and y².
        self._sums = np.zeros((10, BINS))

    def add(self, said: Floats, happened: Floats, mass: Mass) -> None:
        """Bins hold their upper edge, as scikit-learn's do."""
        bins = np.maximum(np.ceil(said * BINS).astype(np.intp) - 1, 0)
        products = (None, said, happened, said * said, said * happened, happened * happened)

        def sums(weights: Floats | None, number: int) -> list[Floats]:
            parts = (own if weights is None else weights if own is None else own * weights for own in products[:number])
            return [np.bincount(bins, part, BINS).astype(float) for part in parts]

        squared = sums(mass.square if mass.weighted else mass.count, 6)
        self._sums += (
            [*sums(mass.count, 1), *sums(mass.weight, 3), *squared]
            if mass.weighted
            else [squared[0], *squared[:3], *squared]
        )

    def bins(self) -> list[CalibrationBin]:
        return [
            CalibrationBin(round(cases), said / weight, Moments(weight, happened, square, y, yy).estimate(0, 1))
            for cases, weight, said, happened, square, _, y, _, _, yy in self._sums.T.tolist()
            if cases
        ]

    def error(self) -> Estimate:
        """Noise in a bin that is clearly off may go either way. In any other bin it can only add to the error."""
        _, weights, said, happened, squares, p, _, pp, py, yy = self._sums
        seen_scatter, stated_scatter = yy - 2 * py + pp, np.maximum(p - pp, 0)
        gaps, total = np.abs(happened - said), weights.sum()
        spread = np.sqrt(np.maximum(seen_scatter - ratio(gaps**2 * squares, weights**2, 0.0), stated_scatter))
        noise = np.random.default_rng(SEED).standard_normal((4000, BINS)) * spread
        added = np.where(gaps > 3 * spread, noise, np.abs(noise)).sum(1)
        # Scores of exactly 0 and 1 that were all right show no scatter. One pseudo-case sets the least margin.
        least = -np.log(TAIL) * squares.sum() / total
        down, up = max(np.quantile(added, 1 - TAIL), least), max(Z * np.sqrt((spread**2).sum()), least)
        return bounded(gaps.sum() / total, max(gaps.sum() - down, 0) / total, min((gaps.sum() + up) / total, 1), 0.0)
