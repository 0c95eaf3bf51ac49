"""Stated probabilities against what happened, in ten bins of equal width."""

import numpy as np

from reportgen.core.intervals import SEED, TAIL, Moments, Z, bounded
from reportgen.core.result import CalibrationBin, Estimate
from reportgen.core.table import ratio
from reportgen.core.tally import Floats, Mass

BINS = 10


class Calibration:
    def __init__(self) -> None:
        self._sums = np.zeros((9, BINS))

    def add(self, said: Floats, happened: Floats, mass: Mass) -> None:
        """Bins hold their upper edge, as scikit-learn's do."""
        bins = np.clip(np.ceil(said * BINS).astype(np.intp) - 1, 0, BINS - 1)
        weights, squares = mass.weights, mass.squares
        parts = (
            *(mass.counts, weights * said, squares * (happened - said) ** 2, squares * said * (1 - said)),
            *(weights, weights * happened, squares, squares * happened, squares * happened**2),
        )
        self._sums += [np.bincount(bins, part, BINS) for part in parts]

    def bins(self) -> list[CalibrationBin]:
        return [
            CalibrationBin(round(cases), said / moments[0], Moments(*moments).estimate(0, 1))
            for cases, said, _, _, *moments in self._sums.T.tolist()
            if cases
        ]

    def error(self) -> Estimate:
        """Noise in a bin that is clearly off may go either way. In any other bin it can only add to the error."""
        _, said, seen_scatter, stated_scatter, weights, happened, squares = self._sums[:7]
        gaps, total = np.abs(happened - said), weights.sum()
        spread = np.sqrt(np.maximum(seen_scatter - ratio(gaps**2 * squares, weights**2, 0.0), stated_scatter))
        noise = np.random.default_rng(SEED).standard_normal((4000, BINS)) * spread
        added = np.where(gaps > 3 * spread, noise, np.abs(noise)).sum(1)
        # Scores of exactly 0 and 1 that were all right show no scatter. One pseudo-case sets the least margin.
        least = -np.log(TAIL) * squares.sum() / total
        down, up = max(np.quantile(added, 1 - TAIL), least), max(Z * np.sqrt((spread**2).sum()), least)
        return bounded(gaps.sum() / total, max(gaps.sum() - down, 0) / total, min((gaps.sum() + up) / total, 1), 0.0)
