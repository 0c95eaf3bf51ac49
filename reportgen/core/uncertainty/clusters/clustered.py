"""Answers each question of interface.py for clusters: as for independent rows, and then widened by spread.py."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Pair
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import LabelMetric, OfTotals, Share
from reportgen.core.metrics.score_kinds import CalibrationError, OfRanking, OfScores
from reportgen.core.result import CalibrationBin, Change, Estimate, Metrics
from reportgen.core.uncertainty.clusters.groups import ClusteredGroups
from reportgen.core.uncertainty.clusters.labels import LabelSpreads, bundled
from reportgen.core.uncertainty.clusters.scores import ScoreSpreads, of_mean_over_classes
from reportgen.core.uncertainty.clusters.spread import Spread, bounds, widened, widened_change
from reportgen.core.uncertainty.interface import Estimates, GroupTests, PairedTests, ScoreEstimates
from reportgen.core.uncertainty.intervals import wilson
from reportgen.core.uncertainty.rows.independent import IndependentRows
from reportgen.core.uncertainty.rows.score_changes import scored_by_both

SCORE_WORK = 20
"""Roughly the numbers that are kept for each cluster and each column of scores."""


def _label_spreads(*tables: Table) -> list[LabelSpreads]:
    """For tables of the same rows, which must leave out the same clusters."""
    clusters = tables[0].cases.clusters
    assert clusters is not None
    bundles = bundled(clusters, max(table.work for table in tables))
    return [LabelSpreads(table, bundles) for table in tables]


def _score_spreads(cases: Cases) -> ScoreSpreads:
    assert cases.clusters is not None and cases.scores
    return ScoreSpreads(cases, bundled(cases.clusters, SCORE_WORK + len(cases.scores.values)))


def _one(metric: Metric, estimate: Estimate, spread: Spread) -> Estimate:
    return widened([estimate], spread.as_column(), metric.least, min(metric.most, spread.ceiling))[0]


def _of_scores(
    spreads: ScoreSpreads, metrics: Sequence[Metric]
) -> tuple[dict[str, Spread], dict[str, dict[str, Spread]]]:
    """By metric; and by class, then metric."""
    cases = spreads.cases
    whole = {metric.id: spreads.of_mean(metric) for metric in metrics if isinstance(metric, OfScores)}
    ranked = [metric for metric in metrics if isinstance(metric, OfRanking)]
    by_class = spreads.of_rankings(ranked) if ranked else {}
    averaged = [own for label, own in by_class.items() if label != cases.background or cases.task.is_yes_or_no]
    if averaged:
        whole |= {metric.id: of_mean_over_classes([own[metric.id] for own in averaged]) for metric in ranked}
    return whole, {cases.classes[label]: own for label, own in by_class.items()}


class ClusteredRows(IndependentRows):
    """Clusters were drawn by themselves, and the rows of one may be as alike as they like."""

    def label_estimates(self, table: Table, metrics: Sequence[Metric], by_class: bool, effort: float) -> Estimates:
        rows = super().label_estimates(table, metrics, by_class, effort)
        (spreads,) = _label_spreads(table)
        whole = {
            metric.id: _one(metric, rows.metrics[metric.id], spreads.of_whole_test(metric))
            for metric in metrics
            if isinstance(metric, LabelMetric) and metric.id in rows.metrics
        }
        per_class = {name: dict(estimates) for name, estimates in rows.per_class.items()}
        for metric in metrics:
            column = [estimates[metric.id] for estimates in per_class.values() if metric.id in estimates]
            if column and isinstance(metric, Share | OfTotals):
                wider = widened(column, spreads.of_each(metric), metric.least, metric.most)
                for estimates, estimate in zip(per_class.values(), wider, strict=True):
                    estimates[metric.id] = estimate
        return Estimates(whole, per_class)

    def score_estimates(self, metrics: Sequence[Metric]) -> ScoreEstimates:
        rows = super().score_estimates(metrics)
        measured = {metric.id: metric for metric in metrics if metric.id in rows.metrics}
        if not measured:
            return rows
        spreads = _score_spreads(self.cases.scored())
        whole, by_class = _of_scores(spreads, list(measured.values()))

        def wider(estimates: Metrics, known: dict[str, Spread]) -> Metrics:
            return estimates | {name: _one(measured[name], estimates[name], known[name]) for name in known}

        errors = {
            name: _calibration_error(metric, rows.metrics[name], spreads)
            for name, metric in measured.items()
            if isinstance(metric, CalibrationError)
        }
        per_class = {name: wider(estimates, by_class.get(name, {})) for name, estimates in rows.per_class.items()}
        bins = _bins(rows.calibration, spreads) if rows.calibration else []
        return ScoreEstimates(wider(rows.metrics, whole) | errors, per_class, rows.ranking, bins)

    def mean_estimate(self, table: Table, cell_values: Floats, most: float) -> Estimate:
        rows = super().mean_estimate(table, cell_values, most)
        (spreads,) = _label_spreads(table)
        spread = replace(spreads.of_cell_values(cell_values), unseen=spreads.unseen(cell_values))
        return widened([rows], spread.as_column(), 0, most)[0] if most else rows

    def upper_bounds(self, table: Table, metric: Share, tail: float) -> Floats:
        _, high = bounds(metric.compute(table.totals), _label_spreads(table)[0].of_each(metric), 0, 1, tail)
        return np.fmax(high, super().upper_bounds(table, metric, tail))

    def least_share_of_mistakes(self, table: Table, share: float) -> float:
        """As if all the mistakes of a cluster were one."""
        low, _ = wilson(share, _label_spreads(table)[0].clusters_with_mistakes)
        return low

    def cases_needed(self, table: Table | None, metric: Metric, estimate: Estimate, margin: float) -> float:
        """In new clusters. The binomial does not hold here, so the interval is scaled."""
        return super().cases_needed(None, metric, estimate, margin)

    def against(self, old: Cases, effort: float = 1.0) -> PairedTests:
        return _PairedClusters(Pair(self.cases, old), super().against(old, effort))

    def group_tests(self) -> GroupTests:
        return ClusteredGroups(self.cases)


def _calibration_error(metric: Metric, rows: Estimate, spreads: ScoreSpreads) -> Estimate:
    spread, added_by_noise = spreads.of_calibration_error()
    estimate = _one(metric, rows, spread)
    return replace(estimate, low=max((estimate.low or 0) - added_by_noise, 0))


def _bins(rows: list[CalibrationBin], spreads: ScoreSpreads) -> list[CalibrationBin]:
    spread = spreads.of_bins()
    is_filled = spread.clusters > 0
    filled = Spread(spread.moves[:, is_filled], spread.clusters[is_filled])
    wider = widened([band.happened for band in rows], filled, 0, 1)
    return [replace(band, happened=happened) for band, happened in zip(rows, wider, strict=True)]


class _PairedClusters(PairedTests):
    def __init__(self, pair: Pair, of_rows: PairedTests) -> None:
        self._pair = pair
        self._of_rows = of_rows

    @cached_property
    def _labels(self) -> list[LabelSpreads]:
        return _label_spreads(*filter(None, map(Table.of, (self._pair.new, self._pair.old))))

    def changes(self, metrics: Sequence[Metric]) -> dict[str, Change]:
        rows = self._of_rows.changes(metrics)
        tested = [metric for metric in metrics if metric.id in rows]
        new, old = (self._spreads(side, tested) for side in (0, 1))
        return {
            metric.id: widened_change(metric, rows[metric.id], new[metric.id].of_change_from(old[metric.id]))
            for metric in tested
        }

    def _spreads(self, side: int, metrics: list[Metric]) -> dict[str, Spread]:
        of_labels = [metric for metric in metrics if isinstance(metric, LabelMetric)]
        spreads = {metric.id: self._labels[side].of_whole_test(metric) for metric in of_labels}
        scored = scored_by_both(self._pair) if len(of_labels) < len(metrics) else None
        return spreads | _of_scores(_score_spreads((scored.new, scored.old)[side]), metrics)[0] if scored else spreads

    def class_changes(self, metric: Metric) -> dict[str, Change]:
        rows = self._of_rows.class_changes(metric)
        if not rows or not isinstance(metric, Share | OfTotals):
            return rows
        new, old = (spreads.of_each(metric) for spreads in self._labels)
        spread = new.of_change_from(old)
        return {name: widened_change(metric, rows[name], spread.only(label)) for label, name in enumerate(rows)}

    def fixed_and_broken(self) -> tuple[int, int] | None:
        return self._of_rows.fixed_and_broken()
