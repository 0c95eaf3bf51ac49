"""Division that may be undefined, and numbers of cases that may be fractional."""

import numpy as np

from reportgen.core.data.tally import Bools, Codes, Floats
from reportgen.core.result import Amount

ROUNDING = 1e-12
"""Figures that differ by less are equal but for floating point."""


def ratio(top: Floats | float, bottom: Floats | float, otherwise: float = np.nan) -> Floats:
    """top / bottom, and `otherwise` wherever the bottom is not above 0."""
    result = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), otherwise)
    np.divide(top, bottom, out=result, where=np.asarray(bottom) > 0)
    return result


def summed_by(index: Codes, values: Floats | Bools, size: int = 0) -> Floats:
    """The sum of the values that `index` sends to each place."""
    return np.bincount(index, values, size).astype(float, copy=False)


def amount(value: float | Floats) -> Amount:
    number = float(value)
    return int(number) if number.is_integer() else number
