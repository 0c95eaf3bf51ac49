"""The one reduction: count, weight and squared weight for each distinct key."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[Any]
"""Integers, of the narrowest type that holds them."""
Bools = NDArray[np.bool_]
Rows = Codes | Bools | slice

CHUNK = 1 << 20
"""Long arrays are worked through in pieces of this size, so that temporaries stay small."""
FEW_SLOTS = 9
"""A pass for each of so few values is faster than `bincount`, which must wait on each addition to the same slot."""


def chunks(size: int, step: int | None = None) -> Iterator[slice]:
    step = step or CHUNK
    return (slice(start, min(start + step, size)) for start in range(0, size, step))


def narrow(codes: Sequence[int] | Codes, distinct: int) -> Codes:
    """Signed, since -1 stands for a missing value."""
    return np.asarray(codes, dtype=np.min_scalar_type(-distinct - 1))


def recode(codes: Codes, lookup: Codes) -> Codes:
    """lookup[codes], without numpy's 64-bit copy of the codes."""
    recoded = np.empty(len(codes), lookup.dtype)
    for rows in chunks(len(codes), CHUNK // 16):
        recoded[rows] = lookup.take(codes[rows])
    return recoded


class Mass(Struct, frozen=True):
    """How many cases each row stands for, and how much they weigh.

    A row may be one case, or a cell of a matrix that holds thousands. Three cases of weight 2 in one row have a count
    of 3, a weight of 6 and a square of 12. Figures are computed from the weights, and their variances from the squares.

    An array is None where it would say nothing: `count` if every row is one case, and the other two without weights.
    `counts`, `weights` and `squares` give each in full.
    """

    size: int
    """The number of rows."""
    count: Floats | None = None
    weight: Floats | None = None
    """The sum of the weights of a row's cases."""
    square: Floats | None = None
    """The sum of their squared weights."""

    @property
    def weighted(self) -> bool:
        return self.weight is not None

    @property
    def is_plain(self) -> bool:
        """Every row is one case of weight 1."""
        return self.count is None and self.weight is None

    @property
    def counts(self) -> Floats:
        return np.ones(self.size) if self.count is None else self.count

    @property
    def weights(self) -> Floats:
        return self.counts if self.weight is None else self.weight

    @property
    def squares(self) -> Floats:
        return self.counts if self.square is None else self.square

    @property
    def cases(self) -> int:
        return self.size if self.count is None else round(float(self.count.sum()))

    @property
    def arrays(self) -> tuple[Floats | None, Floats | None, Floats | None]:
        return self.count, self.weight, self.square

    def take(self, rows: Rows) -> "Mass":
        if isinstance(rows, slice):
            size = len(range(self.size)[rows])
        else:
            size = int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows)
        return Mass(size, *(None if array is None else array[rows] for array in self.arrays))

    def scaled(self, shares: Floats) -> "Mass":
        """This share of each row's cases."""
        return Mass(self.size, *(None if array is None else array * shares for array in self.arrays))

    def summed(self, index: Codes, size: int) -> "Mass":
        """`size` rows, each the sum of those that `index` sends to it."""
        if self.is_plain and size <= FEW_SLOTS:
            return Mass(size, np.array([np.count_nonzero(index == slot) for slot in range(size)], float))
        count = np.bincount(index, self.count, size).astype(float)
        if not self.weighted:
            return Mass(size, count)
        return Mass(size, count, *(np.bincount(index, part, size).astype(float) for part in (self.weight, self.square)))

    @staticmethod
    def joined(parts: Sequence["Mass"]) -> "Mass":
        size = sum(part.size for part in parts)
        if all(part.is_plain for part in parts):
            return Mass(size)
        count = np.concatenate([part.counts for part in parts])
        if not parts[0].weighted:
            return Mass(size, count)
        weight = np.concatenate([part.weights for part in parts])
        square = np.concatenate([part.squares for part in parts])
        return Mass(size, count, weight, square)


class Tally(Struct, frozen=True):
    """Distinct keys in sorted order, so that nothing computed from it depends on the order of rows."""

    keys: list[Codes]
    mass: Mass


def tally(keys: Sequence[Codes], mass: Mass) -> Tally:
    """Like SQL's GROUP BY over the columns `keys`. Keys that hold no case are left out."""
    if mass.size <= CHUNK:
        return _reduce(keys, mass)
    return add([_reduce([key[rows] for key in keys], mass.take(rows)) for rows in chunks(mass.size)])


def add(tallies: Sequence[Tally]) -> Tally:
    keys = [np.concatenate(parts) for parts in zip(*(part.keys for part in tallies), strict=True)]
    return _reduce(keys, Mass.joined([part.mass for part in tallies]))


def _reduce(keys: Sequence[Codes], mass: Mass) -> Tally:
    if not mass.size:
        return Tally(list(keys), mass)
    lows = [int(key.min()) for key in keys]
    spans = [int(key.max()) - low + 1 for key, low in zip(keys, lows, strict=True)]
    packed = _packed(keys, lows, spans)
    if math.prod(spans) > 4 * mass.size:
        return _reduce_by_sorting(keys, packed, mass)
    # Few keys are possible, so each gets a slot and nothing needs sorting.
    slots = mass.summed(packed, math.prod(spans))
    used = np.flatnonzero(slots.counts)
    offsets = np.unravel_index(used, spans)
    distinct = [(offset + low).astype(key.dtype) for offset, low, key in zip(offsets, lows, keys, strict=True)]
    return Tally(distinct, slots.take(used))


def _packed(keys: Sequence[Codes], lows: list[int], spans: list[int]) -> Codes:
    """One number for each row, which sorts as its keys do."""
    packed = np.zeros(len(keys[0]), np.min_scalar_type(-min(math.prod(spans), 1 << 62)))
    room = 1
    for key, low, span in zip(keys, lows, spans, strict=True):
        if room * span >= 1 << 62:
            # Renumbering the values that occur keeps the product within 64 bits.
            packed = np.unique(packed, return_inverse=True)[1]
            room = len(packed)
        # In a narrow type these may wrap around, and the sum is right all the same.
        packed *= np.array(span).astype(packed.dtype)
        packed += key.astype(packed.dtype, copy=False)
        packed -= np.array(low).astype(packed.dtype)
        room *= span
    return packed


def _reduce_by_sorting(keys: Sequence[Codes], packed: Codes, mass: Mass) -> Tally:
    _, first_rows, index = np.unique(packed, return_index=True, return_inverse=True)
    sums = mass.summed(index, len(first_rows))
    used = np.flatnonzero(sums.counts)
    return Tally([key[first_rows[used]] for key in keys], sums.take(used))
