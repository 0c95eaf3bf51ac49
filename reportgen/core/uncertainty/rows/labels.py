"""Intervals for the metrics of predictions, by their kind."""

import math
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from msgspec import Struct

from reportgen.core.data.moments import Moments
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import LabelMetric, OfLabelSets, OfTotals, Share, whole_test_value
from reportgen.core.metrics.shares import ACCURACY
from reportgen.core.result import Estimate, Metrics, undefined
from reportgen.core.uncertainty.intervals import MOST_LEANING, SMALL_CLASS, TAIL, bounded, mean_estimate
from reportgen.core.uncertainty.rows.draws import Draws, draw_quantile, draws_of
from reportgen.core.uncertainty.rows.pseudo_cases import CELLS, PseudoCases
from reportgen.core.uncertainty.rows.shares import share_bounds


def why_no_interval(metric: Share | OfTotals, table: Table) -> str | None:
    if isinstance(metric, Share):
        return None
    has_one_class = table.cases.sets is None and np.count_nonzero(table.counts.actual) < 2
    # Against a background, one class is enough to miss or to mark wrongly: a tagger may know one type of entity.
    is_pooled_over_foreground = metric.average == "micro" and table.cases.background is not None
    if has_one_class and (metric.needs_two_classes or metric.average) and not is_pooled_over_foreground:
        return "one_class"
    return "small_classes" if metric.is_mean_over_classes and _leans_on_small_classes(metric, table) else None


def _leans_on_small_classes(metric: OfTotals, table: Table) -> bool:
    """The bias of such a mean is unknown. That of a yes-or-no task's two recalls is known: they have none."""
    if metric.averages_every_true_class and table.cases.task.is_yes_or_no:
        return False
    sizes = table.counts.actual
    included = sizes > 0 if metric.averages_every_true_class else table.averaged
    weights = included * (table.totals.actual if metric.average == "weighted" else 1.0)
    return bool(weights[sizes < SMALL_CLASS].sum() > MOST_LEANING * weights.sum())


def bias_of_draws(metric: Share | OfTotals, value: float, draws: Draws, positive: int | None) -> float:
    """An average of many small ratios is biased, and draws around it are biased once more: 2 (their mean - value)."""
    if isinstance(metric, Share) or not metric.is_mean_over_classes:
        return 0.0
    return 2 * (float(draws.values(partial(whole_test_value, metric, positive=positive)).mean()) - value)


class LabelIntervals(Struct, frozen=True, dict=True):
    """One table's estimates. They share its draws, which are made only if a metric needs them."""

    table: Table
    effort: float

    def of_whole_test(self, metrics: Sequence[Metric]) -> Metrics:
        return {
            metric.id: self._estimate(metric)
            for metric in metrics
            if isinstance(metric, LabelMetric) and metric.applies_to(self.table.cases)
        }

    def by_class(self, metrics: Sequence[Metric]) -> dict[str, Metrics]:
        cases = self.table.cases
        columns = {
            metric.id: self._of_each_class(metric)
            for metric in metrics
            if isinstance(metric, Share | OfTotals) and metric.has_per_class_form
            if metric.family in cases.task.families
        }
        return {
            name: {metric_id: column[label] for metric_id, column in columns.items()}
            for label, name in enumerate(cases.classes)
        }

    @cached_property
    def _pseudo(self) -> PseudoCases:
        return PseudoCases(self.table)

    @cached_property
    def _draws(self) -> Draws:
        return draws_of([self.table], self.effort)[0]

    def _estimate(self, metric: LabelMetric) -> Estimate:
        if isinstance(metric, OfLabelSets):
            return self._mean_over_cases(metric)
        if metric.has_per_class_form:
            return self._of_each_class(metric)[self.table.cases.positive or 0]
        if isinstance(metric, Share):
            return self._exact(metric, metric.no_skill(self.table))[0]
        if metric.is_accuracy_in([self.table]):
            return self._exact(ACCURACY, ACCURACY.compute(self.table.chance))[0]
        return self._drawn(metric)

    def _of_each_class(self, metric: Share | OfTotals) -> list[Estimate]:
        if isinstance(metric, Share):
            return self._exact(metric, metric.no_skill(self.table))
        return self._drawn_for_each_class(metric)

    def _exact(self, metric: Share, no_skill: Floats) -> list[Estimate]:
        low, high = share_bounds(metric, self.table, self._pseudo)
        return _estimates(metric, metric.compute(self.table.totals), low, high, no_skill)

    def _mean_over_cases(self, metric: OfLabelSets) -> Estimate:
        moments = Moments.of(metric.case_values(self.table), metric.case_mass(self.table))
        no_skill = metric.no_skill(self.table) if metric.no_skill else None
        return mean_estimate(moments, metric.least, metric.ceiling([self.table]), no_skill)

    def _drawn(self, metric: OfTotals) -> Estimate:
        """Each end is a quantile of the metric over the draws, with the pseudo-case that moves it most that way."""
        table = self.table
        positive = table.cases.positive
        value = float(whole_test_value(metric, table.totals, positive))
        no_skill = float(whole_test_value(metric, table.chance, positive))
        if math.isnan(value):
            lacks_a_class = metric.of_class and not 0 < table.totals.actual[positive] < table.totals.total[0]
            return undefined("one_class" if lacks_a_class else metric.why_undefined)
        if why := why_no_interval(metric, table):
            return Estimate(value, None, None, why, None if math.isnan(no_skill) else no_skill)
        moved = whole_test_value(metric, table.totals.plus(self._pseudo.totals), positive)
        bias = bias_of_draws(metric, value, self._draws, positive)

        def end(candidate: np.intp, level: float) -> float:
            case = self._pseudo.totals.version(int(candidate))
            drawn = self._draws.values(partial(whole_test_value, metric, positive=positive), case)
            bound = draw_quantile(drawn, level) - bias
            return float(np.clip(bound, metric.least, metric.most))

        return bounded(value, end(np.nanargmin(moved), TAIL), end(np.nanargmax(moved), 1 - TAIL), no_skill)

    def _drawn_for_each_class(self, metric: OfTotals) -> list[Estimate]:
        """As `_drawn`, but each class tries a pseudo-case in the four cells of its own two-by-two table."""
        seen = self.table.totals
        candidates = [self._pseudo.in_each_class(cell) for cell in CELLS]
        moved = np.array([metric.compute(seen.plus(case)) for case in candidates])
        drawn = [self._draws.values(metric.compute, case) for case in candidates]
        low = draw_quantile(np.choose(moved.argmin(0), drawn), TAIL).clip(metric.least, metric.most)
        high = draw_quantile(np.choose(moved.argmax(0), drawn), 1 - TAIL).clip(metric.least, metric.most)
        return _estimates(metric, metric.compute(seen), low, high, metric.compute(self.table.chance))


def _estimates(metric: Metric, values: Floats, lows: Floats, highs: Floats, no_skills: Floats) -> list[Estimate]:
    rows = zip(values.tolist(), lows.tolist(), highs.tolist(), no_skills.tolist(), strict=True)
    return [
        undefined(metric.why_undefined) if math.isnan(value) else bounded(value, low, high, no_skill)
        for value, low, high, no_skill in rows
    ]
