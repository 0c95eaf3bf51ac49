"""Stated probabilities against what happened, in ten bins of equal width."""

import numpy as np
from msgspec import Struct

from reportgen.core.data.cases import Cases
from reportgen.core.data.score_blocks import ScoreBlock, score_blocks
from reportgen.core.data.tally import Codes, Floats
from reportgen.core.metrics.of_scores import in_top

BINS = 10


class Calibration(Struct, frozen=True):
    """Sums for each bin, over cases of weight w that were given the probability p of an outcome y, 0 or 1."""

    cases: Floats
    w: Floats
    wp: Floats
    wy: Floats
    ww: Floats
    wwp: Floats
    wwy: Floats
    wwpp: Floats
    wwpy: Floats
    wwyy: Floats

    @staticmethod
    def of(cases: Cases) -> "Calibration":
        sums = np.zeros((10, BINS))
        for block in score_blocks(cases):
            sums += _sums_by_bin(block)
        return Calibration(*sums)

    @property
    def gaps(self) -> Floats:
        """|Σwy - Σwp| in each bin. The expected calibration error is their sum over Σw."""
        return np.abs(self.wy - self.wp)


def stated_and_happened(block: ScoreBlock) -> tuple[Floats, Floats]:
    """A lone score and whether its class is true; of several, the top one and whether that is right."""
    if len(block.scores) == 1:
        return block.scores[0], block.truly[0].astype(float)
    return block.scores.max(0), in_top(1, block.scores, block.truly)


def bin_of(stated: Floats) -> Codes:
    """Bins hold their upper edge, as scikit-learn's do."""
    return np.maximum(np.ceil(stated * BINS).astype(np.intp) - 1, 0)


def _sums_by_bin(block: ScoreBlock) -> list[Floats]:
    """In the order of Calibration's fields."""
    p, y = stated_and_happened(block)
    mass = block.mass
    bins = bin_of(p)
    terms = [p, y, p * p, p * y, y * y]
    if not mass.weighted:
        sums = _weighted_sums(bins, mass.count, terms)
        return [sums[0], *sums[:3], *sums]
    return [
        *_weighted_sums(bins, mass.count, []),
        *_weighted_sums(bins, mass.weight, [p, y]),
        *_weighted_sums(bins, mass.square, terms),
    ]


def _weighted_sums(bins: Codes, weights: Floats | None, terms: list[Floats]) -> list[Floats]:
    """Of the weights alone, and then of each term times them."""
    products = (term if weights is None else term * weights for term in terms)
    alone = np.bincount(bins, weights, BINS).astype(float)
    return [alone, *(np.bincount(bins, product, BINS).astype(float) for product in products)]
