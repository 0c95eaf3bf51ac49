"""All the figures of one set of cases, and the same for each group of them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from reportgen.core.data.cases import Cases, Coded
from reportgen.core.data.table import Table, amount
from reportgen.core.data.tally import Mass
from reportgen.core.metrics.catalogue import GROUP_RATES, Metric, OfRanking, Share
from reportgen.core.metrics.label_metrics import class_counts, class_metrics, label_metrics, overall
from reportgen.core.metrics.score_metrics import Scored, class_weights, score_metrics
from reportgen.core.result import Counts, Folds, Group, Measured, Spread

GROUP_EFFORT = 0.1
"""Groups are many, so each gets fewer draws."""


@dataclass(frozen=True)
class Measurement:
    figures: Measured
    table: Table | None
    scored: Scored


def measure(cases: Cases, metrics: Iterable[Metric]) -> Measurement:
    wanted = list(metrics)
    scored = score_metrics(cases, wanted)
    if cases.prediction is None:
        return Measurement(
            Measured(cases.mass.cases, scored.metrics, scored.per_class, _sizes(cases), None), None, scored
        )
    (table,) = Table.of(cases)
    per_class = {name: own | scored.per_class.get(name, {}) for name, own in class_metrics(table, wanted).items()}
    estimates = label_metrics(table, wanted) | scored.metrics
    return Measurement(
        Measured(cases.mass.cases, estimates, per_class, class_counts(table), overall(table)), table, scored
    )


def _sizes(cases: Cases) -> dict[str, Counts]:
    """Without predictions nothing is flagged, so each class's size stands in its `fn`."""
    weights = class_weights(cases)
    counts = class_weights(Cases(cases.task, cases.classes, cases.truth, None, Mass(cases.mass.size, cases.mass.count)))
    return {
        name: Counts(0, amount(weight), 0, amount(weights.sum() - weight), round(count))
        for name, weight, count in zip(cases.classes, weights.tolist(), counts.tolist(), strict=True)
    }


def group_metrics(cases: Cases, metrics: Iterable[Metric], named: Collection[str]) -> list[Metric]:
    """The cheap metrics and the usual ones, and any other that the report or a gate names."""
    usual = {"balanced_accuracy", "macro_f1", "micro_f1", "micro_precision", "micro_recall", "hamming_loss", *named}
    few_scores = cases.scores is not None and len(cases.scores.values) <= 20
    chosen = [m for m in metrics if isinstance(m, Share) or m.id in usual or (few_scores and isinstance(m, OfRanking))]
    return [*chosen, *GROUP_RATES]


def groups(
    cases: Cases, column: Coded, metrics: list[Metric], min_group: int, by_class: bool = False
) -> dict[str, Group]:
    measured = {}
    for value, part in cases.by(column):
        scored = score_metrics(part, metrics)
        estimates, per_class = scored.metrics, scored.per_class if by_class else {}
        for table in Table.of(part):
            estimates = label_metrics(table, metrics, GROUP_EFFORT) | estimates
            if by_class:
                per_class = {name: own | per_class.get(name, {}) for name, own in class_metrics(table, metrics).items()}
        measured[value] = Group(part.mass.cases, estimates, part.mass.cases < min_group, per_class)
    return measured


def folds(by_fold: dict[str, Group], shown: Iterable[str]) -> Folds:
    spread = {}
    for metric in shown:
        estimates = (group.metrics.get(metric) for group in by_fold.values())
        values = [estimate.value for estimate in estimates if estimate and estimate.value is not None]
        if len(values) > 1:
            spread[metric] = Spread(
                len(values), float(np.mean(values)), float(np.std(values, ddof=1)), min(values), max(values)
            )
    return Folds(by_fold, spread)
