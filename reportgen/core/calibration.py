"""Stated probabilities against what happened, in ten bins of equal width."""

import numpy as np

from reportgen.core.intervals import SEED, Moments, bounded
from reportgen.core.result import CalibrationBin, Estimate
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
        """Noise alone makes the error positive, so the interval is the error plus or minus what noise could add."""
        _, said, seen_scatter, stated_scatter, weights, happened, squares = self._sums[:7]
        total = weights.sum()
        value = np.abs(happened - said).sum() / total
        spread = np.sqrt(np.maximum(seen_scatter, stated_scatter))
        noise = (np.abs(np.random.default_rng(SEED).standard_normal((4000, BINS))) * spread).sum(1)
        # Scores of exactly 0 and 1 that were all right show no scatter. One pseudo-case sets the least margin.
        margin = max(np.quantile(noise, 0.95), -np.log(0.025) * squares.sum() / total) / total
        return bounded(value, max(value - margin, 0), min(value + margin, 1), 0.0)
