"""Paired changes in the metrics of predictions."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import product

import numpy as np
from msgspec import Struct
from scipy import special

from reportgen.core.data.moments import Moments
from reportgen.core.data.table import TablePair
from reportgen.core.data.tally import Floats
from reportgen.core.data.totals import Totals
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import LabelMetric, OfLabelSets, OfTotals, Share, whole_test_value
from reportgen.core.metrics.shares import ACCURACY
from reportgen.core.result import Change
from reportgen.core.uncertainty.changes import Changes, tested, untested
from reportgen.core.uncertainty.intervals import TAIL
from reportgen.core.uncertainty.rows.draws import Draws, draw_quantile, draws_of, share_at_most_zero
from reportgen.core.uncertainty.rows.labels import bias_of_draws, why_no_interval
from reportgen.core.uncertainty.rows.mean_changes import mean_change
from reportgen.core.uncertainty.rows.pseudo_cases import PseudoCases

_DISAGREEMENTS = (("tp", "fn"), ("fn", "tp"), ("fp", "tn"), ("tn", "fp"))
"""The cells, new and old, of a case that one release gets right and the other wrong."""


def _mcnemar(fixed: int, broken: int) -> float:
    """The exact test: twice the chance that a fair coin splits the disagreements at least so unevenly."""
    if not fixed and not broken:
        return 1.0
    return float(2 * special.betainc(max(fixed, broken), min(fixed, broken) + 1, 0.5))


def _ends_and_p(lower: Floats, upper: Floats) -> tuple[Floats, Floats, Floats]:
    """From drawn changes with the least, and the most, favourable pseudo-case. p is twice the share beyond 0."""
    p = 2 * np.minimum(share_at_most_zero(lower), share_at_most_zero(-upper))
    return draw_quantile(lower, TAIL), draw_quantile(upper, 1 - TAIL), p


def _within_range(metric: Metric, new: float, old: float, low: float, high: float, p: float, method: str) -> Change:
    widest = metric.most - metric.least
    return tested(metric, new, old, max(low, -widest), min(high, widest), p, method)


class LabelChanges(Struct, frozen=True, dict=True):
    """Both releases are measured on the same draws of the joint cells, so what they share cancels."""

    tables: TablePair
    effort: float

    def of_whole_test(self, metrics: Sequence[Metric]) -> Changes:
        """The rate of no answers is left out: no pseudo-case moves it, so it keeps the cautious unpaired method."""
        return {
            metric.id: self._change(metric)
            for metric in metrics
            if isinstance(metric, LabelMetric) and metric.applies_to(self.tables.new.cases)
            if not metric.counts_unanswered
        }

    def by_class(self, metric: Metric) -> Changes:
        """Every class at once, each with a pseudo-case of its own that one release gets right and the other wrong."""
        if not isinstance(metric, Share | OfTotals) or not metric.has_per_class_form:
            return {}
        new_values, old_values = (metric.compute(table.totals).tolist() for table in self.tables)
        lows, highs, ps = (column.tolist() for column in _ends_and_p(*self._drawn_class_changes(metric)))
        changes = {}
        for label, name in enumerate(self.tables.new.cases.classes):
            new, old = new_values[label], old_values[label]
            if math.isnan(new - old):
                changes[name] = untested(new, old, None)
            else:
                changes[name] = _within_range(metric, new, old, lows[label], highs[label], ps[label], "draws")
        return changes

    @cached_property
    def _pseudo(self) -> PseudoCases:
        return PseudoCases(self.tables.new, self.tables.old)

    @cached_property
    def _draws(self) -> list[Draws]:
        return draws_of(self.tables, self.effort)

    def _change(self, metric: LabelMetric) -> Change:
        if isinstance(metric, OfLabelSets):
            return self._of_means(metric)
        if isinstance(metric, OfTotals) and metric.is_accuracy_in(self.tables):
            return self._drawn(ACCURACY)
        return self._drawn(metric)

    def _of_means(self, metric: OfLabelSets) -> Change:
        mass = metric.case_mass(self.tables.new)
        new_values, old_values = (metric.case_values(table) for table in self.tables)
        new, old = Moments.of(new_values, mass).mean, Moments.of(old_values, mass).mean
        return mean_change(metric, new, old, Moments.of(new_values - old_values, mass), metric.ceiling(self.tables))

    def _drawn(self, metric: Share | OfTotals) -> Change:
        new, old = (float(self._value(metric, table.totals)) for table in self.tables)
        why = why_no_interval(metric, self.tables.new) or why_no_interval(metric, self.tables.old)
        if math.isnan(new - old) or why:
            return untested(new, old, why)
        low, high, p = map(float, _ends_and_p(*self._drawn_changes(metric, new, old)))
        if isinstance(metric, Share) and metric.is_share_right and not self.tables.new.mass.weighted:
            return _within_range(metric, new, old, low, high, _mcnemar(*self.tables.fixed_and_broken()), "mcnemar")
        return _within_range(metric, new, old, low, high, p, "draws")

    def _value(self, metric: Share | OfTotals, totals: Totals) -> Floats:
        return whole_test_value(metric, totals, self.tables.new.cases.positive)

    def _drawn_changes(self, metric: Share | OfTotals, new: float, old: float) -> tuple[Floats, Floats]:
        """With the pseudo-case that lowers the change most, and with the one that raises it most."""
        candidates = self._pseudo.totals
        truth = self._pseudo.candidates.truth
        # A pseudo-case has one truth and gets an answer from each release, so it is two of the candidates.
        options = [(i, j) for i, j in product(range(len(truth)), repeat=2) if truth[i] == truth[j]]
        new_moved, old_moved = (self._value(metric, table.totals.plus(candidates)) for table in self.tables)
        effects = [new_moved[i] - old_moved[j] for i, j in options]
        new_draws, old_draws = self._draws
        new_bias = bias_of_draws(metric, new, new_draws, self.tables.new.cases.positive)
        old_bias = bias_of_draws(metric, old, old_draws, self.tables.new.cases.positive)

        def drawn(new_case: int, old_case: int) -> Floats:
            new_values = new_draws.values(partial(self._value, metric), candidates.version(new_case)) - new_bias
            old_values = old_draws.values(partial(self._value, metric), candidates.version(old_case)) - old_bias
            return new_values - old_values

        return drawn(*options[np.nanargmin(effects)]), drawn(*options[np.nanargmax(effects)])

    def _drawn_class_changes(self, metric: Share | OfTotals) -> tuple[Floats, Floats]:
        """As `_drawn_changes`, by (draw, class)."""

        def values(totals: Totals) -> Floats:
            return metric.compute(totals, 0.0) if isinstance(metric, Share) else metric.compute(totals)

        new, old = self.tables
        new_draws, old_draws = self._draws
        effects, drawn = [], []
        for cells in _DISAGREEMENTS:
            new_case, old_case = map(self._pseudo.in_each_class, cells)
            effects.append(values(new.totals.plus(new_case)) - values(old.totals.plus(old_case)))
            drawn.append(new_draws.values(values, new_case) - old_draws.values(values, old_case))
        return np.choose(np.argmin(effects, axis=0), drawn), np.choose(np.argmax(effects, axis=0), drawn)
