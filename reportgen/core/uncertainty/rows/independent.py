"""Answers each question of interface.py for independent cases, by the method in this folder that suits it."""

from collections.abc import Sequence

from reportgen.core.data.cases import Cases, Pair
from reportgen.core.data.moments import Moments
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.result import Change, Estimate
from reportgen.core.uncertainty.interface import Estimates, GroupTests, PairedTests, ScoreEstimates, Uncertainty
from reportgen.core.uncertainty.intervals import mean_estimate, wilson
from reportgen.core.uncertainty.rows.groups import MistakeCells
from reportgen.core.uncertainty.rows.label_changes import LabelChanges
from reportgen.core.uncertainty.rows.labels import LabelIntervals
from reportgen.core.uncertainty.rows.pseudo_cases import PseudoCases
from reportgen.core.uncertainty.rows.score_changes import score_changes
from reportgen.core.uncertainty.rows.scores import score_estimates
from reportgen.core.uncertainty.rows.shares import cases_for_margin, share_bounds


class IndependentRows(Uncertainty):
    """Every case was drawn by itself. Weights are sampling weights, and enter variances through their squares."""

    def label_estimates(self, table: Table, metrics: Sequence[Metric], by_class: bool, effort: float) -> Estimates:
        intervals = LabelIntervals(table, effort)
        return Estimates(intervals.of_whole_test(metrics), intervals.by_class(metrics) if by_class else {})

    def score_estimates(self, metrics: Sequence[Metric]) -> ScoreEstimates:
        return score_estimates(self.cases.scored(), metrics)

    def mean_estimate(self, table: Table, cell_values: Floats, most: float) -> Estimate:
        return mean_estimate(Moments.of(cell_values, table.mass), 0, most)

    def upper_bounds(self, table: Table, metric: Share, tail: float) -> Floats:
        _, high = share_bounds(metric, table, PseudoCases(table), tail)
        return high

    def least_share_of_mistakes(self, table: Table, share: float) -> float:
        """Wilson's, on the effective number of mistakes, (Σw)² / Σw²."""
        low, _ = wilson(share, float(table.totals.wrong[0] ** 2 / table.squares.wrong[0]))
        return low

    def cases_needed(self, table: Table | None, metric: Metric, estimate: Estimate, margin: float) -> float:
        """An interval narrows with the root of the number of cases."""
        assert estimate.low is not None and estimate.high is not None
        half_width = (estimate.high - estimate.low) / 2
        if table and isinstance(metric, Share) and metric.boost == 1:
            # A small test's interval is too lopsided to scale from, so go by the binomial at its middle.
            return cases_for_margin(metric, table, estimate.low + half_width, margin)
        return self.cases.mass.cases * (half_width / margin) ** 2

    def against(self, old: Cases, effort: float = 1.0) -> PairedTests:
        return _PairedRows(Pair(self.cases, old), effort)

    def group_tests(self) -> GroupTests:
        return MistakeCells.of(self.cases)


class _PairedRows(PairedTests):
    def __init__(self, pair: Pair, effort: float) -> None:
        self._pair = pair
        tables = Table.of_pair(pair)
        self._labels = LabelChanges(tables, effort) if tables else None

    def changes(self, metrics: Sequence[Metric]) -> dict[str, Change]:
        of_labels = self._labels.of_whole_test(metrics) if self._labels else {}
        return score_changes(self._pair, metrics) | of_labels

    def class_changes(self, metric: Metric) -> dict[str, Change]:
        return self._labels.by_class(metric) if self._labels else {}

    def fixed_and_broken(self) -> tuple[int, int] | None:
        return self._labels.tables.fixed_and_broken() if self._labels else None
