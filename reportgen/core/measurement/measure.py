"""All the figures of one set of cases."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from reportgen.core.data.cases import Cases
from reportgen.core.data.table import Table
from reportgen.core.measurement.counts import class_counts, class_sizes, entity_counts, overall
from reportgen.core.measurement.handled import handled_estimates
from reportgen.core.measurement.validation.separation import score_estimates
from reportgen.core.metrics.averages import averages_classes_of_a_share
from reportgen.core.metrics.definition import Metric
from reportgen.core.result import Measured, Metrics
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import Estimates, ScoreEstimates


class Measurement(Struct, frozen=True):
    """The figures, and the work behind them that other sections use again."""

    figures: Measured
    table: Table | None
    of_scores: ScoreEstimates


def measure(cases: Cases, metrics: Iterable[Metric]) -> Measurement:
    wanted = list(metrics)
    uncertainty = uncertainty_of(cases)
    of_scores = score_estimates(cases, wanted)
    table = Table.of(cases)
    if table is None:
        figures = Measured(cases.mass.cases, of_scores.metrics, of_scores.per_class, class_sizes(cases), None)
    else:
        estimates = merged(uncertainty.label_estimates(table, wanted, by_class=True, effort=1.0), of_scores)
        entities = entity_counts(cases) if cases.spans else None
        counts = class_counts(table)
        whole = estimates.metrics | handled_estimates(cases, wanted)
        figures = Measured(cases.mass.cases, whole, estimates.per_class, counts, overall(table), entities)
    return Measurement(figures, table, of_scores)


def merged(of_labels: Estimates, of_scores: Estimates) -> Estimates:
    per_class = {name: metrics | of_scores.per_class.get(name, {}) for name, metrics in of_labels.per_class.items()}
    return Estimates(of_labels.metrics | of_scores.metrics, per_class)


def averages_over_every_answer(table: Table | None, estimates: Metrics, metrics: Iterable[Metric]) -> dict[str, float]:
    """scikit-learn's default macro averages, where they differ: each class that is never true adds a 0."""
    if table is None or table.cases.background is not None:
        return {}
    strays = _classes_never_true(table)
    if not strays:
        return {}
    dilution = table.averaged.sum() / (table.averaged.sum() + strays)
    macro = [metric.id for metric in metrics if averages_classes_of_a_share(metric) and metric.average == "macro"]
    values = {metric_id: estimates[metric_id].value for metric_id in macro}
    return {metric_id: float(value * dilution) for metric_id, value in values.items() if value is not None}


def _classes_never_true(table: Table) -> int:
    if table.cases.sets:
        return int(np.count_nonzero(~table.is_true_class))
    return len(np.setdiff1d(table.prediction, table.truth))
