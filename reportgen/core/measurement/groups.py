"""The figures of each group of a slice column, and of each fold."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from reportgen.core.data.arithmetic import amount
from reportgen.core.data.cases import Cases, Coded
from reportgen.core.data.table import Table
from reportgen.core.measurement.measure import merged
from reportgen.core.measurement.mistake_kinds import KINDS
from reportgen.core.metrics.catalogue import metric_named, metrics_only_in_groups
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.metrics.score_kinds import OfRanking
from reportgen.core.result import Folds, Group, Mistakes, Spread
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import GROUP_EFFORT, Estimates

MOST_SCORES_TO_SORT = 20


def group_metrics(cases: Cases, metrics: Collection[Metric], named: Collection[str]) -> list[Metric]:
    """The metrics that every group gets, and any other that the report or a gate names."""
    has_few_scores = cases.scores is not None and len(cases.scores.values) <= MOST_SCORES_TO_SORT
    # Ranking needs a sort for each class in each group. Once one metric has paid for that, the others are cheap.
    is_ranked = has_few_scores or any(isinstance(metric, OfRanking) and metric.id in named for metric in metrics)

    def is_usual(metric: Metric) -> bool:
        return metric.in_groups and (is_ranked or not isinstance(metric, OfRanking))

    return [*(metric for metric in metrics if metric.id in named or is_usual(metric)), *metrics_only_in_groups()]


def groups(
    cases: Cases, column: Coded, metrics: Sequence[Metric], min_group: int, by_class: bool = False
) -> dict[str, Group]:
    measured = {}
    for value, members in cases.by(column):
        table = Table.of(members)
        estimates = _estimates(members, table, metrics, by_class)
        size = members.mass.cases
        per_class = estimates.per_class if by_class else {}
        measured[value] = Group(size, estimates.metrics, size < min_group, per_class, _mistakes(table) if table else {})
    return measured


def _mistakes(table: Table) -> dict[str, Mistakes]:
    cases = table.cases
    totals = table.totals.only(cases.positive or 0)
    by_kind: dict[str, Mistakes] = {}
    for kind in cases.task.group_mistakes:
        share = metric_named(KINDS[kind].metric)
        assert isinstance(share, Share)
        right, wrong = (part.item() for part in share.parts(totals))
        by_kind[kind] = Mistakes(amount(wrong), amount(right + wrong))
    return by_kind


def _estimates(cases: Cases, table: Table | None, metrics: Sequence[Metric], by_class: bool) -> Estimates:
    uncertainty = uncertainty_of(cases)
    of_scores = uncertainty.score_estimates(metrics)
    if table is None:
        return of_scores
    return merged(uncertainty.label_estimates(table, metrics, by_class, GROUP_EFFORT), of_scores)


def folds(by_fold: dict[str, Group], shown: Iterable[str]) -> Folds:
    """Each figure's mean and standard deviation, over the folds where it is defined."""
    spread = {}
    for metric in shown:
        estimates = (group.metrics.get(metric) for group in by_fold.values())
        values = [estimate.value for estimate in estimates if estimate and estimate.value is not None]
        if len(values) > 1:
            deviation = float(np.std(values, ddof=1))
            spread[metric] = Spread(len(values), float(np.mean(values)), deviation, min(values), max(values))
    return Folds(by_fold, spread)
