"""A sparse confusion table, and the per-class totals that every label metric is a function of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from reportgen.core.data.cases import NO_ANSWER, Cases, LabelSets
from reportgen.core.data.tally import Bools, Codes, Floats, Mass, tally
from reportgen.core.result import Amount


def ratio(top: Floats | float, bottom: Floats | float, otherwise: float = np.nan) -> Floats:
    result = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), otherwise)
    np.divide(top, bottom, out=result, where=np.asarray(bottom) > 0)
    return result


def amount(value: float | Floats) -> Amount:
    number = float(value)
    return int(number) if number.is_integer() else number


_CELLS = ("tp", "fn", "fp", "tn", "right", "wrong")
_PER_CLASS = ("tp", "fn", "fp", "own_unanswered")
_PARTS = (*_PER_CLASS, "right", "wrong", "unanswered")


@dataclass(frozen=True)
class Totals:
    """tp, fn and fp are (..., classes); right and wrong are (..., 1). Leading axes hold draws or thresholds.

    A case without an answer is wrong. It is a miss for its own class, and for any other it is neither a false alarm
    nor rightly cleared. Where every case has an answer, the two parts that count such cases are a plain 0.
    """

    tp: Floats
    fn: Floats
    fp: Floats
    right: Floats
    wrong: Floats
    averaged: Bools
    """The classes of macro and weighted averages."""
    in_pool: Bools | bool = True
    """The classes of micro averages."""
    unanswered: Floats | float = 0.0
    own_unanswered: Floats | float = 0.0

    @cached_property
    def total(self) -> Floats:
        return self.right + self.wrong

    @cached_property
    def actual(self) -> Floats:
        return self.tp + self.fn

    @cached_property
    def predicted(self) -> Floats:
        return self.tp + self.fp

    @cached_property
    def unclaimed(self) -> Floats:
        """Cases of other classes that were not given this one."""
        return self._without_dust(self.total - self.actual - self.fp)

    @cached_property
    def tn(self) -> Floats:
        return self._less(self.unclaimed, self.others_unanswered)

    @property
    def others_unanswered(self) -> Floats | float:
        if not np.any(self.unanswered):
            return 0.0
        return self._without_dust(np.subtract(self.unanswered, self.own_unanswered))

    @property
    def answered(self) -> Floats:
        return self._less(self.total, self.unanswered)

    @property
    def answered_fn(self) -> Floats:
        return self._less(self.fn, self.own_unanswered)

    def _less(self, whole: Floats, part: Floats | float) -> Floats:
        return self._without_dust(whole - part) if np.any(part) else whole

    def _without_dust(self, difference: Floats) -> Floats:
        """Fractional weights leave rounding dust where a difference should be 0."""
        return np.where(difference > self.total * 1e-13, difference, 0.0)

    @staticmethod
    def of_class(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> "Totals":
        return Totals(tp, fn, fp, tp + tn, fn + fp, np.ones(1, bool))

    @staticmethod
    def stacked(blocks: Sequence["Totals"]) -> "Totals":
        return blocks[0]._changed(_PARTS, lambda part: np.concatenate([getattr(block, part) for block in blocks]))

    def only(self, label: int) -> "Totals":
        column = np.s_[..., label : label + 1]
        one = self._changed(_PER_CLASS, lambda part: getattr(self, part)[column])
        return replace(one, averaged=self.averaged[column], in_pool=True)

    def pooled(self) -> "Totals":
        tp, fn, fp = (part.sum(-1, keepdims=True, where=self.in_pool) for part in (self.tp, self.fn, self.fp))
        return Totals(tp, fn, fp, self.right, self.wrong, np.ones(1, bool))

    def row(self, index: int) -> "Totals":
        return self._changed(_PARTS, lambda part: getattr(self, part)[index])

    def plus(self, other: "Totals", times: Floats | float = 1.0) -> "Totals":
        """`other` holds pseudo-cases, which always get an answer."""
        return self._changed(_PARTS, lambda part: getattr(self, part) + times * getattr(other, part))

    def _changed(self, parts: Sequence[str], change: Callable[[str], Floats]) -> "Totals":
        arrays: dict[str, Any] = {part: change(part) for part in parts if np.ndim(getattr(self, part))}
        return replace(self, **arrays)


class _Adder:
    """Adds cells' weights into the classes that they belong to."""

    def __init__(self, cells: Codes, labels: Codes, classes: int) -> None:
        order = np.argsort(labels, kind="stable")
        self.cells, self.classes = cells[order], classes
        self.used, self.starts = np.unique(labels[order], return_index=True)

    def __call__(self, weights: Floats) -> Floats:
        sums = np.zeros((*weights.shape[:-1], self.classes))
        if len(self.cells):
            sums[..., self.used] = np.add.reduceat(weights.take(self.cells, axis=-1), self.starts, axis=-1)
        return sums


@dataclass(frozen=True)
class Table:
    """Cells of (truth, prediction). Cells may repeat: two releases' tables share theirs, and so share draws."""

    cases: Cases
    truth: Codes
    prediction: Codes
    mass: Mass

    @staticmethod
    def of(*releases: Cases) -> list["Table"]:
        first = releases[0]
        predictions = [cases.prediction for cases in releases if cases.prediction is not None]
        cells = tally([first.truth, *predictions], first.mass)
        return [Table(first, cells.keys[0], prediction, cells.mass) for prediction in cells.keys[1:]]

    @property
    def classes(self) -> int:
        return len(self.cases.classes)

    @cached_property
    def memberships(self) -> dict[str, tuple[Codes, Codes]]:
        """For tp, fn and fp: which cells count towards which class."""
        if self.cases.sets is None:
            right, wrong = np.flatnonzero(self.is_right), np.flatnonzero(~self.is_right)
            claims = np.flatnonzero(~self.is_right & ~self.is_unanswered)
            return {
                "tp": (right, self.truth[right]),
                "fn": (wrong, self.truth[wrong]),
                "fp": (claims, self.prediction[claims]),
            }
        true, said = (self.cases.sets.members(codes) for codes in (self.truth, self.prediction))
        true_keys, said_keys = (cells * self.classes + labels for cells, labels in (true, said))
        found = np.isin(true_keys, said_keys, assume_unique=True)
        added = ~np.isin(said_keys, true_keys, assume_unique=True)
        return {
            "tp": (true[0][found], true[1][found]),
            "fn": (true[0][~found], true[1][~found]),
            "fp": (said[0][added], said[1][added]),
        }

    @cached_property
    def is_right(self) -> Bools:
        right: Bools = self.truth == self.prediction
        return right

    @cached_property
    def _adders(self) -> list[_Adder]:
        return [_Adder(cells, labels, self.classes) for cells, labels in self.memberships.values()]

    @cached_property
    def is_unanswered(self) -> Bools:
        unanswered: Bools = self.prediction == NO_ANSWER
        return unanswered

    @cached_property
    def _in_foreground(self) -> Bools:
        in_foreground: Bools = np.arange(self.classes) != self.cases.background
        return in_foreground

    @cached_property
    def is_true_class(self) -> Bools:
        found, missed, _ = self._adders
        return np.isin(np.arange(self.classes), np.concatenate([found.used, missed.used]))

    @cached_property
    def averaged(self) -> Bools:
        """Averages run over the classes that occur in the truth, bar the background."""
        return self.is_true_class & self._in_foreground

    @cached_property
    def in_pool(self) -> Bools:
        """An answer outside the true classes is already a miss, unless its case may have nothing to find."""
        may_have_nothing = self.cases.sets is not None or self.cases.background is not None
        return self._in_foreground if may_have_nothing else self.is_true_class

    @cached_property
    def answers_only_true_classes(self) -> bool:
        """For one label a case."""
        return bool(np.isin(self.prediction, self.truth).all())

    @property
    def work(self) -> int:
        """Roughly the numbers touched by one draw."""
        return sum(len(adder.cells) for adder in self._adders) + len(self.truth) + 8 * self.classes

    def add_up(self, weights: Floats) -> Totals:
        tp, fn, fp = (adder(weights) for adder in self._adders)
        right, wrong = (weights.sum(-1, keepdims=True, where=cells) for cells in (self.is_right, ~self.is_right))
        totals = Totals(tp, fn, fp, right, wrong, self.averaged, self.in_pool)
        if not self.is_unanswered.any():
            return totals
        unanswered, add_misses = weights * self.is_unanswered, self._adders[1]
        return replace(totals, unanswered=unanswered.sum(-1, keepdims=True), own_unanswered=add_misses(unanswered))

    @cached_property
    def totals(self) -> Totals:
        return self.add_up(self.mass.weights)

    @cached_property
    def squares(self) -> Totals:
        return self.add_up(self.mass.squares) if self.mass.weighted else self.totals

    @cached_property
    def counts(self) -> Totals:
        return self.add_up(self.mass.counts) if self.mass.weighted else self.totals

    @cached_property
    def per_cell(self) -> Totals:
        """Multi-label: each cell's own numbers of labels found, missed, added and rightly left off."""
        tp, fn, fp = (np.bincount(c, minlength=len(self.truth)).astype(float) for c, _ in self.memberships.values())
        tn = np.where(self.is_unanswered, 0.0, self.classes - tp - fn - fp)
        return replace(Totals.of_class(tp, fn, fp, tn), wrong=self.classes - tp - tn)

    @cached_property
    def chance(self) -> Totals:
        """The totals expected of a model that gives the same answers as often, but at random."""
        seen = self.totals
        tp = seen.actual * seen.predicted / seen.total
        size = int(max(self.truth.max(), self.prediction.max())) + 1
        answered, weights = ~self.is_unanswered, self.mass.weights
        true, said = (
            np.bincount(self.truth, weights, size),
            np.bincount(self.prediction[answered], weights[answered], size),
        )
        right = true @ said / seen.total
        fn, fp, wrong = (np.maximum(rest, 0) for rest in (seen.actual - tp, seen.predicted - tp, seen.total - right))
        own_unanswered = seen.actual * seen.unanswered / seen.total
        return replace(seen, tp=tp, fn=fn, fp=fp, right=right, wrong=wrong, own_unanswered=own_unanswered)

    @cached_property
    def typical_weight(self) -> float:
        return float(self.mass.squares.sum() / self.mass.weights.sum())

    @cached_property
    def pseudo_weights(self) -> dict[str, Floats]:
        """What one more case would weigh in each kind of cell.

        Sampling may go by the truth or by the prediction, so an empty cell takes the heavier of its row and column.
        """
        weights = self._weights_by_cell() if self.mass.weighted else dict.fromkeys(_CELLS, np.ones(1))
        # A pseudo-case is no answer only for the rate of those.
        parts = {"answered_fn": weights["fn"], "others_unanswered": 0 * weights["tn"]}
        return weights | parts | {"answered": weights["right"], "unanswered": weights["wrong"]}

    def _weights_by_cell(self) -> dict[str, Floats]:
        seen, squares, typical = self.totals, self.squares, self.typical_weight

        def weight(*cells: str) -> Floats:
            return ratio(sum(getattr(squares, c) for c in cells), sum(getattr(seen, c) for c in cells), typical)

        weights = {cell: np.maximum(weight(cell), typical) for cell in ("right", "wrong")}
        for cell, beside, below in (("tp", "fn", "fp"), ("fn", "tp", "tn"), ("fp", "tn", "tp"), ("tn", "fp", "fn")):
            row, column = weight(cell, beside), weight(cell, below)
            filled = np.maximum(weight(cell), np.minimum(row, column))
            weights[cell] = np.where(getattr(seen, cell) > 0, filled, np.maximum(row, column))
        return weights

    @cached_property
    def pseudo_cases(self) -> "Table":
        """The single added cases that could move a metric most: those in and into the rarest and commonest classes."""
        seen, cases = self.totals, self.cases
        true, said = (
            [int(label) for label in np.argsort(sizes, kind="stable") if sizes[label] > 0]
            for sizes in (seen.actual, seen.predicted)
        )
        if cases.sets is None:
            silent = [label for label in true if not seen.predicted[label]]
            truths = sorted({*true[:2], *true[-1:], *said[:1], *silent[:1], cases.positive or 0} & set(true))
            # A class number beyond the last stands for any other answer, where the test holds one class only.
            answers = sorted({*truths, *said[:1], *range(max(2, min(self.classes, 3)))})
        else:
            most = max(int(cases.sets.sizes[codes].max()) for codes in (self.truth, self.prediction))
            rare = true + [label for label in range(self.classes) if not seen.actual[label]]
            sets = list(dict.fromkeys([(), tuple(rare[:1]), tuple(sorted(rare[: most or 1]))]))
            cases, truths, answers = replace(cases, sets=LabelSets(sets)), [*range(len(sets))], [*range(len(sets))]
        truth, prediction = np.array(list(product(truths, answers))).T
        return Table(cases, truth, prediction, Mass(len(truth)))

    @cached_property
    def pseudo_totals(self) -> Totals:
        """One row for each pseudo-case."""
        pseudo = self.pseudo_cases
        weights = np.full(len(pseudo.truth), self.typical_weight)
        if self.mass.weighted and self.cases.sets is None:
            kinds = self.pseudo_weights
            weights = np.where(pseudo.is_right, kinds["tp"][pseudo.truth], kinds["fn"][pseudo.truth])
        if self.classes > 1 or self.cases.sets:
            return pseudo.add_up(np.diag(weights))
        right, wrong = ((weights * cells)[:, None] for cells in (pseudo.is_right, ~pseudo.is_right))
        return Totals(right, wrong, 0 * wrong, right, wrong, self.averaged)
