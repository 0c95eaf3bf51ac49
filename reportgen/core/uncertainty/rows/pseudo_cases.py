"""The single cases that might be added to a confusion table, and what each would weigh."""

from functools import cached_property
from itertools import product

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.cases import Cases, LabelSets
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats, Mass
from reportgen.core.data.totals import Totals

CELLS = ("tp", "fn", "fp", "tn")
_SAME_TRUTH = {"tp": "fn", "fn": "tp", "fp": "tn", "tn": "fp"}
_SAME_ANSWER = {"tp": "fp", "fn": "tn", "fp": "tp", "tn": "fn"}


class PseudoCases(Struct, frozen=True, dict=True):
    table: Table
    other_release: Table | None = None
    """Its answers to the same cases, where the pseudo-cases are for a change."""

    @cached_property
    def weights(self) -> dict[str, Floats]:
        """What one more case would weigh in each sum of Totals, by class."""
        if self.table.mass.weighted:
            weights = {cell: self._weight_in(cell) for cell in CELLS}
            for name in ("right", "wrong"):
                weights[name] = np.maximum(self._typical_weight(name), self.table.typical_weight)
        else:
            weights = dict.fromkeys([*CELLS, "right", "wrong"], np.ones(1))
        # A pseudo-case is no answer only for the rate of those.
        return weights | {
            "answered_fn": weights["fn"],
            "others_unanswered": 0 * weights["tn"],
            "answered": weights["right"],
            "unanswered": weights["wrong"],
            **dict.fromkeys(("near", "not_too_high", "not_too_low"), weights["right"]),
            **dict.fromkeys(("far", "too_high", "too_low"), weights["wrong"]),
        }

    def in_each_class(self, cell: str) -> Totals:
        """One case in this cell of every class's own two-by-two table."""
        tp, fn, fp, tn = (self.weights[cell] if name == cell else np.zeros(1) for name in CELLS)
        return Totals.of_class(tp, fn, fp, tn)

    @cached_property
    def candidates(self) -> Table:
        """The cases that could move a metric of the whole table most, one a cell."""
        cases = self.table.cases
        if cases.sets:
            sets = self._telling_sets(cases.sets)
            return _every_cell(replace(cases, sets=LabelSets(sets)), [*range(len(sets))], [*range(len(sets))])
        return _every_cell(cases, *self._telling_classes())

    @cached_property
    def totals(self) -> Totals:
        """One version for each of the candidates."""
        table, candidates = self.table, self.candidates
        truth = candidates.truth
        weights = np.full(len(truth), table.typical_weight)
        if table.mass.weighted and table.cases.sets is None:
            weights = np.where(candidates.is_right, self.weights["tp"][truth], self.weights["fn"][truth])
        if table.classes > 1 or table.cases.sets:
            return candidates.add_up(np.diag(weights))
        # The only class has no other to take a wrong answer's false alarm.
        right = (weights * candidates.is_right)[:, None]
        wrong = (weights * ~candidates.is_right)[:, None]
        return Totals(right, wrong, 0 * wrong, right, wrong, table.averaged)

    @property
    def _releases(self) -> list[Table]:
        return [self.table, self.other_release] if self.other_release else [self.table]

    def _typical_weight(self, *names: str) -> Floats:
        """Σw² / Σw over these sums."""
        squares = sum(getattr(self.table.squares, name) for name in names)
        weights = sum(getattr(self.table.totals, name) for name in names)
        return ratio(squares, weights, self.table.typical_weight)

    def _weight_in(self, cell: str) -> Floats:
        """Sampling may go by the truth or the prediction, so an empty cell takes the heavier of its row and column."""
        row = self._typical_weight(cell, _SAME_TRUTH[cell])
        column = self._typical_weight(cell, _SAME_ANSWER[cell])
        if_filled = np.maximum(self._typical_weight(cell), np.minimum(row, column))
        return np.where(getattr(self.table.totals, cell) > 0, if_filled, np.maximum(row, column))

    def _telling_classes(self) -> tuple[list[int], list[int]]:
        """The truths and the answers to try: the rarest classes, the commonest, the positive one and the end grades."""
        true = _rarest_first(self.table.totals.actual)
        telling = {*true[:2], *true[-1:], self.table.cases.positive or 0}
        if grades := self.table.cases.grades:
            places = [grades[name] for name in self.table.cases.classes]
            telling |= {min(true, key=places.__getitem__), max(true, key=places.__getitem__)}
        rarest_answer: list[int] = []
        for table in self._releases:
            predicted = table.totals.predicted
            never_predicted = [label for label in true if not predicted[label]]
            rarest_answer += _rarest_first(predicted)[:1]
            telling.update(rarest_answer, never_predicted[:1])
        truths = sorted(telling & set(true))
        if len(true) == 1 and self.table.cases.background is not None:
            truths = sorted({*truths, self.table.cases.background})  # No other truth could make a false alarm.
        # A class number beyond the last stands for any other answer, where the test holds one class only.
        other_answers = range(max(2, min(self.table.classes, 3)))
        return truths, sorted({*truths, *rarest_answer, *other_answers})

    def _telling_sets(self, sets: LabelSets) -> list[tuple[int, ...]]:
        """No label, the rarest one, and as many of the rarest as any case has."""
        table = self.table
        columns = [table.truth, *(release.prediction for release in self._releases)]
        largest = max(int(sets.sizes[codes].max()) for codes in columns)
        never_true = [label for label in range(table.classes) if not table.totals.actual[label]]
        rare = _rarest_first(table.totals.actual) + never_true
        return list(dict.fromkeys([(), tuple(rare[:1]), tuple(sorted(rare[: largest or 1]))]))


def _rarest_first(sizes: Floats) -> list[int]:
    return [int(label) for label in np.argsort(sizes, kind="stable") if sizes[label] > 0]


def _every_cell(cases: Cases, truths: list[int], answers: list[int]) -> Table:
    truth, prediction = np.array(list(product(truths, answers))).T
    return Table(cases, truth, prediction, Mass(len(truth)))
