"""A sparse confusion table, and how its cells add up to each class's totals."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data import partial_truths
from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.cases import NO_ANSWER, Cases, LabelSets, Pair
from reportgen.core.data.grades import grade_terms
from reportgen.core.data.tally import Bools, Codes, Floats, Mass, tally
from reportgen.core.data.totals import Totals


class _Links:
    """Says that the cell cells[i] counts towards the class labels[i]."""

    def __init__(self, cells: Codes, labels: Codes) -> None:
        order = np.argsort(labels, kind="stable")
        self.cells = cells[order]
        self.labels, self._starts = np.unique(labels[order], return_index=True)

    def sum_by_class(self, weights: Floats, classes: int) -> Floats:
        sums = np.zeros((*weights.shape[:-1], classes))
        if len(self.cells):
            sums[..., self.labels] = np.add.reduceat(weights.take(self.cells, axis=-1), self._starts, axis=-1)
        return sums


class _LinksByKind(NamedTuple):
    tp: _Links
    fn: _Links
    fp: _Links


def _sums(terms: Mapping[str, Floats | Bools], weights: Floats) -> dict[str, Any]:
    return {name: (weights * term).sum(-1, keepdims=True) for name, term in terms.items()}


class Table(Struct, frozen=True, dict=True):
    """The cells of a confusion matrix that hold any case: cell i is mass[i] cases of truth[i], given prediction[i].

    With several labels a case, truth and prediction are codes of sets of labels, and one cell counts towards several
    classes. `totals` is the table as metrics see it.
    """

    cases: Cases
    """What was tallied. Both tables of a pair hold the new release's."""
    truth: Codes
    prediction: Codes
    mass: Mass

    @staticmethod
    def of(cases: Cases) -> "Table | None":
        """None where there are no predictions."""
        if cases.prediction is None:
            return None
        cells = tally([cases.truth, cases.prediction], cases.mass)
        truth, prediction = cells.keys
        return Table(cases, truth, prediction, cells.mass)

    @staticmethod
    def of_pair(pair: Pair) -> "TablePair | None":
        """None unless both releases have predictions."""
        if pair.new.prediction is None or pair.old.prediction is None:
            return None
        cells = tally([pair.new.truth, pair.new.prediction, pair.old.prediction], pair.new.mass)
        truth, new, old = cells.keys
        return TablePair(Table(pair.new, truth, new, cells.mass), Table(pair.new, truth, old, cells.mass))

    @property
    def classes(self) -> int:
        return len(self.cases.classes)

    @cached_property
    def is_right(self) -> Bools:
        """A truth with unknown labels is matched on the rest."""
        right: Bools = self.truth == self.prediction if self.cases.unknown is None else self.per_cell.wrong == 0
        return right

    @cached_property
    def is_unanswered(self) -> Bools:
        unanswered: Bools = self.prediction == NO_ANSWER
        return unanswered

    @cached_property
    def is_true_class(self) -> Bools:
        return np.isin(np.arange(self.classes), np.concatenate([self._links.tp.labels, self._links.fn.labels]))

    @cached_property
    def averaged(self) -> Bools:
        """Averages run over the classes that occur in the truth, bar the background."""
        return self.is_true_class & self._in_foreground

    @cached_property
    def in_pool(self) -> Bools:
        """A stray answer is already a miss, unless its case may have nothing to find. Two classes have no stray."""
        may_have_nothing = self.cases.sets is not None or self.cases.background is not None
        return self._in_foreground if may_have_nothing or self.classes == 2 else self.is_true_class

    @cached_property
    def answers_only_pooled_classes(self) -> bool:
        """For one label a case."""
        return bool(np.isin(self.prediction, np.flatnonzero(self.in_pool)).all())

    @property
    def work(self) -> int:
        """Roughly the numbers that `add_up` touches for one version of the test."""
        return sum(len(links.cells) for links in self._links) + len(self.truth) + 8 * self.classes

    def add_up(self, weights: Floats) -> Totals:
        """The totals if the cells had these weights, whose last axis is the cell."""
        tp, fn, fp = (links.sum_by_class(weights, self.classes) for links in self._links)
        sums = _sums({"right": self.is_right, "wrong": ~self.is_right} | self._grade_terms, weights)
        totals = Totals(tp, fn, fp, averaged=self.averaged, in_pool=self.in_pool, **sums)
        if self._unknown_links:
            totals = replace(totals, unknown=self._unknown_links.sum_by_class(weights, self.classes))
        if not self.is_unanswered.any():
            return totals
        unanswered = weights * self.is_unanswered
        if self._unknown_links:
            totals = replace(totals, unknown_unanswered=self._unknown_links.sum_by_class(unanswered, self.classes))
        by_class = self._links.fn.sum_by_class(unanswered, self.classes)
        return replace(totals, unanswered=unanswered.sum(-1, keepdims=True), own_unanswered=by_class)

    @cached_property
    def totals(self) -> Totals:
        return self.add_up(self.mass.weights)

    @cached_property
    def squares(self) -> Totals:
        """The totals of the squared weights."""
        return self.add_up(self.mass.squares) if self.mass.weighted else self.totals

    @cached_property
    def counts(self) -> Totals:
        """The totals without weights."""
        return self.add_up(self.mass.counts) if self.mass.weighted else self.totals

    @cached_property
    def per_cell(self) -> Totals:
        """Multi-label: the numbers of labels found, missed, added and rightly left off, in one case of each cell."""
        tp, fn, fp = (np.bincount(links.cells, minlength=len(self.truth)).astype(float) for links in self._links)
        known = self.classes - self.cases.unknown.sizes[self.truth] if self.cases.unknown else self.classes
        tn = np.where(self.is_unanswered, 0.0, known - tp - fn - fp)
        return replace(Totals.of_class(tp, fn, fp, tn), wrong=known - tp - tn)

    @cached_property
    def chance(self) -> Totals:
        """The totals expected of the same answers in a random order: a cell holds its row * its column / n."""
        seen = self.totals
        tp = ratio(seen.actual * seen.predicted, seen.known, 0.0)
        right = self._rows_times_columns() / seen.total
        return replace(
            seen,
            **self._grade_sums_by_chance(),
            tp=tp,
            fn=np.maximum(seen.actual - tp, 0),
            fp=np.maximum(seen.predicted - tp, 0),
            right=right,
            wrong=np.maximum(seen.total - right, 0),
            own_unanswered=ratio(seen.actual * (seen.unanswered - seen.unknown_unanswered), seen.known, 0.0),
        )

    @cached_property
    def typical_weight(self) -> float:
        """Σw² / Σw: the mean weight of a case, where cases count by their weight."""
        return float(self.mass.squares.sum() / self.mass.weights.sum())

    @property
    def right_with_commonest_answer(self) -> float:
        """The weight of the cases that one answer for all would get right."""
        by_truth = np.bincount(self.truth, self.mass.weights).astype(float)
        if self.cases.sets and self.cases.unknown:
            return partial_truths.right_with_best_fixed_answer(self.cases.sets, self.classes, by_truth)
        return float(by_truth.max())

    @cached_property
    def _grade_terms(self) -> dict[str, Floats]:
        return grade_terms(self.cases, self.truth, self.prediction) if self.cases.grades else {}

    def _grade_sums_by_chance(self) -> dict[str, Any]:
        if not self.cases.grades:
            return {}
        truths, answers = (tally([codes], self.mass) for codes in (self.truth, self.prediction))
        truth, prediction = (grid.ravel() for grid in np.meshgrid(*truths.keys, *answers.keys, indexing="ij"))
        weights = np.outer(truths.mass.weights, answers.mass.weights).ravel() / self.totals.total
        return _sums(grade_terms(self.cases, truth, prediction), weights)

    def _rows_times_columns(self) -> float:
        codes = int(max(self.truth.max(), self.prediction.max())) + 1
        answered = ~self.is_unanswered
        rows = np.bincount(self.truth, self.mass.weights, codes)
        columns = np.bincount(self.prediction[answered], self.mass.weights[answered], codes)
        if self.cases.sets and self.cases.unknown:
            return partial_truths.matches_of_all_pairs(
                self.cases.sets, self.classes, rows.astype(float), columns.astype(float)
            )
        return float(rows @ columns)

    @cached_property
    def _unknown_links(self) -> _Links | None:
        return _Links(*self.cases.unknown.members(self.truth)) if self.cases.unknown else None

    @cached_property
    def _in_foreground(self) -> Bools:
        in_foreground: Bools = np.arange(self.classes) != self.cases.background
        return in_foreground

    @cached_property
    def _links(self) -> _LinksByKind:
        if self.cases.sets:
            return self._links_of_sets(self.cases.sets)
        right = np.flatnonzero(self.is_right)
        wrong = np.flatnonzero(~self.is_right)
        claims = np.flatnonzero(~self.is_right & ~self.is_unanswered)
        return _LinksByKind(
            tp=_Links(right, self.truth[right]),
            fn=_Links(wrong, self.truth[wrong]),
            fp=_Links(claims, self.prediction[claims]),
        )

    def _links_of_sets(self, sets: LabelSets) -> _LinksByKind:
        true_cells, true_labels = sets.members(self.truth)
        given_cells, given_labels = sets.members(self.prediction)
        true_keys = true_cells * self.classes + true_labels
        given_keys = given_cells * self.classes + given_labels
        is_hit = np.isin(true_keys, given_keys, assume_unique=True)
        is_added = ~np.isin(given_keys, true_keys, assume_unique=True)
        if sets.unknown:
            unknown_cells, unknown_labels = sets.unknown.members(self.truth)
            is_added &= ~np.isin(given_keys, unknown_cells * self.classes + unknown_labels, assume_unique=True)
        return _LinksByKind(
            tp=_Links(true_cells[is_hit], true_labels[is_hit]),
            fn=_Links(true_cells[~is_hit], true_labels[~is_hit]),
            fp=_Links(given_cells[is_added], given_labels[is_added]),
        )


def wrong_rows(cases: Cases) -> Bools:
    """Whether each row's answer is wrong."""
    assert cases.prediction is not None
    return ~Table(cases, cases.truth, cases.prediction, cases.mass).is_right


class TablePair(NamedTuple):
    """Two releases' tables over the same cells, one for each (truth, new answer, old answer)."""

    new: Table
    old: Table

    def fixed_and_broken(self) -> tuple[int, int]:
        """The cases that only the new release gets right, and those that only the old one does."""
        counts = self.new.mass.counts
        fixed = counts[self.new.is_right & ~self.old.is_right].sum()
        broken = counts[self.old.is_right & ~self.new.is_right].sum()
        return round(fixed), round(broken)
