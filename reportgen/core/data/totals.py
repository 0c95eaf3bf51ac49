"""Each class's hits, misses and false alarms, which every metric of predictions is a function of."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.grades import GRADE_SUMS
from reportgen.core.data.tally import Bools, Floats

_PER_CLASS = ("tp", "fn", "fp", "own_unanswered", "unknown", "unknown_unanswered")
_SUMS = (*_PER_CLASS, "right", "wrong", "unanswered", *GRADE_SUMS)


class Totals(Struct, frozen=True, dict=True):
    """A confusion table summed for each class against the rest, in weights of cases.

    The last axis is the class, and has length 1 in a sum over the whole test. So the matrix [[5, 1], [2, 4]], with the
    truth in its rows, has tp [5, 4], fn [1, 2], fp [2, 1], right [9] and wrong [3]. Any axis before that holds
    versions of the test, such as random draws or thresholds, and a metric is computed for all of them at once.

    A case without an answer is wrong. It is a miss for its own class, and for any other it is neither a false alarm
    nor rightly cleared. Where every case has an answer, the two sums that count such cases are a plain 0.
    """

    tp: Floats
    fn: Floats
    fp: Floats
    right: Floats
    """The cases whose whole answer is right."""
    wrong: Floats
    averaged: Bools
    """The classes of macro and weighted averages."""
    in_pool: Bools | bool = True
    """The classes of micro averages."""
    unanswered: Floats | float = 0.0
    """All the cases without an answer."""
    own_unanswered: Floats | float = 0.0
    """Those of each class."""
    unknown: Floats | float = 0.0
    """The cases whose truth says nothing of each class. They are in none of its other sums."""
    unknown_unanswered: Floats | float = 0.0
    """Those among them without an answer."""
    near: Floats | float = 0.0
    """From here on, for ordered classes alone: the cases within one grade, and the other sums of grades.py."""
    too_high: Floats | float = 0.0
    too_low: Floats | float = 0.0
    distance: Floats | float = 0.0
    squared_distance: Floats | float = 0.0
    truth_sum: Floats | float = 0.0
    truth_square: Floats | float = 0.0
    answer_sum: Floats | float = 0.0
    answer_square: Floats | float = 0.0

    @staticmethod
    def of_class(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> "Totals":
        """Each entry is a two-by-two table of its own."""
        return Totals(tp, fn, fp, tp + tn, fn + fp, np.ones(1, bool))

    @staticmethod
    def stacked(blocks: Sequence["Totals"]) -> "Totals":
        """The versions of all the blocks, one after another."""
        return blocks[0]._with(_SUMS, lambda name: np.concatenate([getattr(block, name) for block in blocks]))

    @cached_property
    def total(self) -> Floats:
        return self.right + self.wrong

    @property
    def known(self) -> Floats:
        """The cases that each class is judged on."""
        return self._less(self.total, self.unknown)

    @cached_property
    def actual(self) -> Floats:
        return self.tp + self.fn

    @cached_property
    def predicted(self) -> Floats:
        return self.tp + self.fp

    @cached_property
    def unclaimed(self) -> Floats:
        """Cases of other classes that were not given this one: tn, and those without an answer."""
        return self._without_dust(self.known - self.actual - self.fp)

    @cached_property
    def tn(self) -> Floats:
        return self._less(self.unclaimed, self.others_unanswered)

    @property
    def others_unanswered(self) -> Floats | float:
        if not np.any(self.unanswered):
            return 0.0
        return self._without_dust(np.subtract(self.unanswered, self.own_unanswered) - self.unknown_unanswered)

    @property
    def answered(self) -> Floats:
        return self._less(self.total, self.unanswered)

    @property
    def answered_fn(self) -> Floats:
        """The misses that were given another class."""
        return self._less(self.fn, self.own_unanswered)

    @property
    def far(self) -> Floats:
        return self._less(self.total, self.near)

    @property
    def not_too_high(self) -> Floats:
        return self._less(self.total, self.too_high)

    @property
    def not_too_low(self) -> Floats:
        return self._less(self.total, self.too_low)

    def only(self, label: int) -> "Totals":
        """One class, on an axis of length 1."""
        column = np.s_[..., label : label + 1]
        narrowed = self._with(_PER_CLASS, lambda name: getattr(self, name)[column])
        return replace(narrowed, averaged=self.averaged[column], in_pool=True)

    def pooled(self) -> "Totals":
        """The classes of micro averages, added up as if they were one."""
        tp, fn, fp = ((sums * self.in_pool).sum(-1, keepdims=True) for sums in (self.tp, self.fn, self.fp))
        return Totals(tp, fn, fp, self.right, self.wrong, np.ones(1, bool))

    def version(self, index: int | slice) -> "Totals":
        return self._with(_SUMS, lambda name: getattr(self, name)[index])

    def plus(self, added: "Totals", times: Floats | float = 1.0) -> "Totals":
        """The added cases must all have an answer."""
        return self._with(_SUMS, lambda name: getattr(self, name) + times * getattr(added, name))

    def _with(self, names: Sequence[str], new_sum: Callable[[str], Floats]) -> "Totals":
        """A sum that is a plain 0 stays so."""
        sums: dict[str, Any] = {name: new_sum(name) for name in names if np.ndim(getattr(self, name))}
        return replace(self, **sums)

    def _less(self, whole: Floats, part: Floats | float) -> Floats:
        return self._without_dust(whole - part) if np.any(part) else whole

    def _without_dust(self, difference: Floats) -> Floats:
        """Fractional weights leave rounding dust where a difference should be 0."""
        return np.where(difference > self.total * 1e-13, difference, 0.0)
