"""A weighted mean and its variance, as sums that add across chunks."""

import numpy as np
from msgspec import Struct

from reportgen.core.data.tally import Floats, Mass


class Moments(Struct, frozen=True):
    """Sums over cases with a value x and a weight w."""

    weight: float = 0.0
    """Σw"""
    total: float = 0.0
    """Σwx"""
    square: float = 0.0
    """Σw²"""
    square_first: float = 0.0
    """Σw²x"""
    square_second: float = 0.0
    """Σw²x²"""

    @staticmethod
    def of(values: Floats, mass: Mass) -> "Moments":
        if mass.is_plain:
            total = float(values.sum())
            return Moments(mass.size, total, mass.size, total, float(np.square(values).sum()))
        weights, squares = mass.weights, mass.squares
        # Sums of products, not dot products: BLAS would start threads and add in an order of its own.
        scaled = squares * values
        terms = (weights, weights * values, squares, scaled, scaled * values)
        return Moments(*(float(term.sum()) for term in terms))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.weight + other.weight,
            self.total + other.total,
            self.square + other.square,
            self.square_first + other.square_first,
            self.square_second + other.square_second,
        )

    @property
    def mean(self) -> float:
        return self.total / self.weight

    @property
    def variance(self) -> float:
        """Of the mean, if cases are independent: Σw²(x - mean)² / (Σw)²."""
        scatter = self.square_second - 2 * self.mean * self.square_first + self.mean**2 * self.square
        return max(scatter, 0.0) / self.weight**2

    @property
    def effective_size(self) -> float:
        """Kish's (Σw)² / Σw²: the number of equally weighted cases that would say as much."""
        return self.weight**2 / self.square
